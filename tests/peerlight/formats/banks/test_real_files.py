"""Files as teachers have them, one of each kind."""

from pathlib import Path

import pytest

from peerlight.formats.banks import reasons
from peerlight.formats.banks.recognition import read_path
from peerlight.formats.markup import render_markdown
from tests.banks import outline

CASES = Path(__file__).parent / "cases"
METAL = "Which is a metal?"
NUMBERS = [["Is 1 a number?", "*Yes", "No"], ["Is 2 a number?", "*Yes", "No"]]
EXPECTED = {
    "aiken_code_indent.txt": [["What does this print?\nfor i in range(2):\n    x = i\nprint(x)", "*1", "0 1"]],
    "sheet_french_prices.csv": [["Un café coûte 5$, puis 8$. Quelle est la hausse?", "*3$", "13$"]],
    "sheet_number_formats.xlsx": [["Which is least?", "*1/3", "1,250", "0.5 m"]],
    "aiken_explanation_line.txt": [[METAL, "*Iron", "Neon"], ["Which is a gas?", "Iron", "*Neon"]],
    "aiken_two_choices_per_line.txt": [[METAL, "Neon", "*Argon", "Iron", "Xenon"]],
    "blackboard_old_pool.zip": [[METAL, "*Iron", "Neon"]],
    "blackboard_tab.txt": [[METAL, "Neon", "*Iron"], ["Ice floats.", "*True", "False"]],
    "canvas_bank_names.zip": NUMBERS,
    "chamilo_style.xml": NUMBERS,
    "d2l.csv": [[METAL, "Neon", "*Iron"]],
    "gift_angle.gift": [["Which tag makes a link?", "*<a>", "<link>", "<href>"]],
    "gift_equals_in_feedback.gift": [
        ["A 2 kg cart is pushed with 6 N. Its acceleration?", "12 m/s²", "*3 m/s²", "4 m/s²"]
    ],
    "gift_frac_unescaped.gift": [["Which is a third?", "none", r"*$\frac{1}{3}$", r"$\frac{1}{2}$"]],
    "gift_tilde_approx.gift": [["How long does sunlight take to reach us?", "*About 8 minutes", "About 8 hours"]],
    "kahoot_template.xlsx": [[METAL, "Neon", "*Iron", "Argon", "Xenon"]],
    "moodle_empty_formula.xml": [[r"What is \(2^3\)?", "*Eight", "Six"]],
    "moodle_multilang.xml": [[METAL, "*Iron", "Neon"]],
    "moodle_tex_filter.xml": [[r"What is \(\frac{1}{2}\) of 8?", "*4", "2"]],
    "qti21_bank_name.zip": NUMBERS,
    "respondus_asterisk.txt": [[METAL, "Neon", "*Iron", "Argon"], ["Which is a gas?", "*Neon", "Iron"]],
    "sheet_superscript.xlsx": [["How many metres are in a kilometre?", "*10³", "10²", "10⁻³"]],
    "text2qti.txt": [[r"What is \(2^{3}\)?", "6", "*8"], [r"What is \(\sqrt{}\) for?", "*roots", "sums"]],
    "word_with_answer_lines.docx": [[METAL, "Neon", "*Iron"]],
}


def questions(name):
    return read_path(CASES / name).questions


@pytest.mark.parametrize("name", EXPECTED)
def test_it_arrives_as_its_author_saw_it(name):
    bank = read_path(CASES / name)
    assert (list(map(outline, bank.questions)), bank.skipped) == (EXPECTED[name], [])


def test_code_is_shown_indented():
    (question,) = questions("aiken_code_indent.txt")
    assert "<pre>for i in range(2):\n    x = i\nprint(x)</pre>" in render_markdown(question.stem)


def test_prices_are_not_maths():
    assert render_markdown(questions("sheet_french_prices.csv")[0].stem).count("$") == 2


def test_explanations_stay_with_their_questions():
    assert [each.expert_explanation for each in questions("aiken_explanation_line.txt")] == ["Iron conducts.", ""]
    assert questions("gift_tilde_approx.gift")[0].expert_explanation == "It is ~500 s."
    assert questions("gift_equals_in_feedback.gift")[0].expert_explanation == "**A.** No: use F=ma."


def test_the_names_of_banks_become_tags():
    assert [each.tags for each in questions("canvas_bank_names.zip")] == [["optics"], ["waves"]]
    assert [each.tags for each in questions("qti21_bank_name.zip")] == [["lenses", "optics"]] * 2
    assert questions("blackboard_old_pool.zip")[0].tags == ["metals"]


def test_a_key_that_is_a_letter_and_a_text_is_not_guessed():
    bank = read_path(CASES / "sheet_key_is_text_letter.csv")
    assert [(each.where, each.reason) for each in bank.skipped] == [
        ("line 2, “Which vitamin prevents scurvy?”", reasons.AMBIGUOUS_KEY)
    ]
