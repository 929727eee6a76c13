"""Questions typed with lettered choices, in plain text, text2qti and Word."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.markup import render_markdown
from tests.banks import outline, png, read, zipped

METAL, GAS = ["Metal?", "Neon", "*Iron"], ["Gas?", "*Neon", "Iron"]
CHOICES = "a. Neon\nb. Iron\n"
NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def outlines(source):
    bank = read(source)
    assert bank.skipped == []
    return list(map(outline, bank.questions))


@pytest.mark.parametrize(
    "source",
    [
        *(
            f"1. Metal?\n{CHOICES}{line}"
            for line in (
                *("Answer: b", "Correct answer: B)", "ANS: B    PTS: 1    DIF: Easy", "Réponse : b", "Key: (b)"),
                *("Answer: Iron", "Answer: B. Iron", "The correct answer is B.", "Answer:\nB", "Answer - B"),
                *("Answer: B (Iron)", "\nAnswers:\n1. B", "\nAnswer key\n1-b", "\n1. B", "Answer: B\nPoints: 2"),
            )
        ),
        "Question 1: Metal?\n(a) Neon\n*(b) Iron",
        "Question 1\nMetal?\n\nA. Neon\n\nB. Iron (correct)",
        "Q1. Metal?\n  a) Neon\n  b) Iron ✓",
        "Metal?\na. Neon\nb. Iron*",
        "Metal?\na. Neon\nb. *Iron",
        "Metal?\nA. Neon B. Iron\nANSWER: B",
        "1. Metal? a) Neon *b) Iron",
        "1.Metal?\na.Neon\n*b.Iron",
        "1 - Metal?\nA - Neon\nB - Iron\nRéponse\xa0: B",
        "Metal?\nA: Neon\nB: Iron\nAnswer: B",
        "**1. Metal?**\n\n- A) Neon\n- B) **Iron**\n\n**Answer:** B\n\n---",
        "```text\n1. Metal?\na. Neon\n*b. Iron\n```",
        "1) Metal?\nAnswer: B\n" + CHOICES,
        "Title: Metals\n3) Metal?\na. Neon\n*b. Iron",
        "Chemistry quiz\nName: ____\n\n1. Metal?\na. Neon\n*b. Iron\n\nGood luck!",
    ],
)
def test_each_way_of_typing_gives_one_question(source):
    assert outlines(source) == [METAL]


@pytest.mark.parametrize(
    "source",
    [
        f"1. Metal?\n{CHOICES}2. Gas?\n{CHOICES}Answers: 1. B, 2. A",
        f"1. Metal?\n{CHOICES}\n2. Gas?\n{CHOICES}\nCorrigé\n1. Iron\n2. a) It floats.",
        f"1. Metal?\n{CHOICES}Answers:\n1. B\n\n1. Gas?\n{CHOICES}Answers:\n1. A",
        "Metal?\na. Neon\n*b. Iron\nGas?\n*a. Neon\nb. Iron",
        f"Metal?\n{CHOICES}ANSWER: B\nFeedback: It shines.\nGas?\n{CHOICES}ANSWER: A",
        f"Metal?\n{CHOICES}ANSWER: B\nFeedback: It shines\nand bends.\n\nGas?\n{CHOICES}ANSWER: A",
        f"Metal?\n{CHOICES}ANSWER: B\n\nExplanation:\nIt shines.\n\nGas?\n{CHOICES}ANSWER: A",
        f"Metal?\n{CHOICES}ANSWER: B\nIron shines, so it is B.\n\nGas?\n{CHOICES}ANSWER: A",
        f"Metal?\n{CHOICES}Explanation: It shines.\nANSWER: B\n\nGas?\n{CHOICES}ANSWER: A",
        f"1. Metal?\n{CHOICES}Answer: B\nIron shines.\nPart two\n2. Gas?\n{CHOICES}Answer: A",
        f"1. Metal?\n{CHOICES}Answer: B\nSolution:\n1. It shines.\n2. It bends.\n\n2. Gas?\n{CHOICES}Answer: A",
    ],
)
def test_nothing_of_one_question_reaches_the_next(source):
    assert outlines(source) == [METAL, GAS]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1. Ice floats.\nAnswer: True", ["Ice floats.", "*True", "False"]),
        ("1. Ice floats.\nTrue\nFalse\nAnswer: True", ["Ice floats.", "*True", "False"]),
        ("1. Ice burns.\nTrue\n*False", ["Ice burns.", "True", "*False"]),
        ("Who?\nA: Hi\nB: Bye\n*a. Al\nb. Bo", ["Who?\nA: Hi\nB: Bye", "*Al", "Bo"]),
        ("1. Ice sinks.\na. True\nb. False\nAnswer: F", ["Ice sinks.", "True", "*False"]),
        ("1. Which?\n1. Ice\n2. Air\na. 1 only\n*b. Both", ["Which?\n1. Ice\n2. Air", "1 only", "*Both"]),
        ("Which?\n1. Ice\n2. Air\na. 1 only\n*b. Both", ["Which?\n1. Ice\n2. Air", "1 only", "*Both"]),
        ("Who?\nA. John C. Calhoun\nB. Ann D. Lee\nANSWER: B", ["Who?", "John C. Calhoun", "*Ann D. Lee"]),
        ("Germ?\nA. E. coli\nB. Cod\nAnswer: E. coli", ["Germ?", "*E. coli", "Cod"]),
        ("Type?\na. int*\nb. int\nAnswer: b", ["Type?", "int*", "*int"]),
        ("1. 2*3*4?\n*a) 24\nb) 2*12*1", ["2*3*4?", "*24", "2*12*1"]),
        ("Which?\nA. C\nB. D\nC. A\nANSWER: C", ["Which?", "C", "D", "*A"]),
        (
            "A cart rolls. Questions 1-2 use it.\n1. Fast?\n*a. Yes\nb. No",
            ["A cart rolls. Questions 1-2 use it.\nFast?", "*Yes", "No"],
        ),
        ("1. Empty set?\n*a. {}\nb. {0}", ["Empty set?", "*{}", "{0}"]),
    ],
)
def test_what_only_looks_like_a_label_stays(source, expected):
    assert outlines(source) == [expected]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("Which?\nA. C\nB. D\nC. A\nAnswer: C", reasons.AMBIGUOUS_KEY),
        (f"Which?\n{CHOICES}Answer: A. Iron", reasons.AMBIGUOUS_KEY),
        (f"Which?\n{CHOICES}Answer: 1", reasons.ZERO_OR_ONE),
        (f"Which?\n{CHOICES}Answer: A metal", reasons.UNKNOWN_KEY),
        (f"Which?\n{CHOICES}Answer: A or B", reasons.SELECT_ALL),
        ("Which?\n*a. Neon\nb. Iron\nAnswer: B", reasons.KEYS_DISAGREE),
        ("Which?\n*a. Neon\n*b. Iron", reasons.SEVERAL_CORRECT),
        (f"1. Which?\n{CHOICES}", reasons.NO_ANSWER_LINE),
        (f"1. Which?\n{CHOICES}1. Other?\n{CHOICES}Answers:\n1. A", reasons.NUMBER_SHARED),
        ("Type: MA\n1. Which?\n*a. Neon\nb. Iron", reasons.SELECT_ALL),
        ("Type: F\n1. Which?\na. Neon\nb. neon", reasons.OTHER_TYPE),
        ("1. Which?\nAnswer: Paris", reasons.NO_CHOICES),
        ("Quiz title: A\n1.  Which?\n[*] x\n[ ] y", reasons.SELECT_ALL),
        ("Quiz title: A\n1.  Which?\n=   5", reasons.OTHER_TYPE),
    ],
)
def test_a_skip_quotes_the_stem_and_gives_the_cause(source, reason):
    bank = read(source)
    assert (bank.questions, bank.skipped[0].reason) == ([], reason)
    assert bank.skipped[0].where.endswith("“Which?”")


def test_respondus_feedback_stays_with_its_choice():
    (question,) = read("Title: Fe\n1) Metal?\n@ Think of shine.\na. Neon\n@ A gas.\n*b. Iron\n@ Yes.").questions
    assert (outline(question), question.label) == (METAL, "Fe")
    assert to_text(question.expert_explanation) == "✗ Think of shine.\nA. A gas.\nB. Yes."


CODE = "for i in x:\n    if i:\n\n        print(i < 2)\ny = 1"


@pytest.mark.parametrize(
    "source",
    [
        f"1. Consider this code:\n{CODE}\nWhat is printed?\n*a. 1\nb. 2",
        f"What is printed?\n```python\n{CODE}\n```\nA. 1\nB. 2\nANSWER: A",
        f'Question,A,B,Correct\n"What is printed?\n{CODE}",1,2,A',
        f'NewQuestion,TF\nQuestionText,"It prints.\n{CODE}"\nTRUE,100\nFALSE,0',
        "What is printed?\n" + CODE.replace("\n\n", "\n\\n").replace("=", "\\=") + "\n{=1 ~2}",
        "1.  What is printed?\n\n    ```\n    " + CODE.replace("\n", "\n    ") + "\n    ```\n*a) 1\nb) 2",
    ],
)
def test_code_keeps_its_indentation(source):
    (question,) = read(source).questions
    assert f"<pre>{escape(CODE)}" in render_markdown(question.stem)


def test_a_wrapped_sentence_is_not_code():
    assert outlines("1. A ball is thrown up, and\n   then it falls\n   down again\n*a. Yes\nb. No") == [
        ["A ball is thrown up, and\nthen it falls\ndown again", "*Yes", "No"]
    ]


def test_text2qti_keeps_markdown_titles_and_feedback():
    source = (
        "Quiz title: Metals\n% hidden\nGROUP\npick: 1\nTitle: Fe\nPoints: 2\n1.  Which is **a metal**?\n... Shine.\n"
        "-   Look again.\na)  Neon\n... A gas.\n*a) Iron\nEND_GROUP\nCOMMENT\n2.  Old?\n*a) x\nb) y\nEND_COMMENT\n"
    )
    (question,) = read(source).questions
    assert (question.stem, question.label, question.tags) == ("Which is **a metal**?", "Fe", ["metals"])
    assert to_text(question.expert_explanation) == "Shine.\n✗ Look again.\nA. A gas."


word_like = st.text("abcxyz12 ", min_size=1, max_size=8).map(lambda text: " ".join(f"Z{text}".split()))


@given(
    st.lists(
        st.tuples(word_like, st.lists(word_like, min_size=2, max_size=5), st.integers(0, 9)), min_size=1, max_size=4
    ),
    st.sampled_from(["\n", "\n\n"]),
    st.booleans(),
    st.booleans(),
)
def test_any_layout_gives_the_same_questions(questions, gap, is_numbered, is_starred):
    lines, expected = [], []
    for number, (stem, choices, drawn) in enumerate(questions, start=1):
        stars = ["*" * (at == drawn % len(choices)) for at in range(len(choices))]
        lines.append(f"{number}. " * is_numbered + stem)
        lines += [
            f"{star * is_starred}{letter}) {text}" for star, letter, text in zip(stars, "abcde", choices, strict=False)
        ]
        lines += [f"Answer: {'ABCDE'[stars.index('*')]}"] * (not is_starred)
        expected.append([stem, *map(str.__add__, stars, choices)])
    assert outlines(gap.join(lines)) == expected


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(content, level=None):
    numbered = "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    return f"<w:p><w:pPr>{numbered}</w:pPr>{content if content.startswith('<w:') else run(content)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word(*blocks, files=()):
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="%{at + 1}."/></w:lvl>'
        for at, kind in enumerate(["decimal", "lowerLetter"])
    )
    body = "".join(each if each.startswith(("<w:p>", "<w:tbl>")) else paragraph(each) for each in blocks)
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    return zipped(
        {
            "word/document.xml": f"<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {NAMESPACE}>{numbering}</w:numbering>",
            **dict(files),
        }
    )


@pytest.mark.parametrize(
    "blocks",
    [
        [paragraph("Metal?", 0), paragraph("Neon", 1), paragraph("Iron", 1), "Answer: B"],
        [paragraph("Metal?", 0), paragraph("Neon", 1), paragraph("*Iron", 1)],
        [run("Metal?") + "<w:r><w:br/></w:r>" + run("a. Neon") + "<w:r><w:tab/></w:r>" + run("*b. Iron")],
        ["1. Metal?", table(["a.", "Neon", "b.", "Iron"]), run("ANS:", "<w:b/>") + run(" B")],
        ["1. Metal?", "a. Neon", "b. Iron", "Answer key", table(["1", "B"])],
        ["1. Metal?", "a. Neon", "b. Iron", "Answer key", table(["Question", "Answer"], ["1.", "B"])],
    ],
)
def test_words_own_lists_breaks_and_tables_are_read(blocks):
    assert outlines(word(*blocks)) == outlines(zipped({"week 1.docx": word(*blocks)})) == [METAL]


def test_word_keeps_superscripts_symbols_tables_and_code():
    stem = run("1. Is 10") + run("3", '<w:vertAlign w:val="superscript"/>') + run(" ")
    stem += run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>') + run("g much?")
    bank = read(
        word(stem, table(["t", "x"], ["0", "2"]), "*a. Yes", "b. No", "2. Run it.", "if x:", "    y()", "*a. 1", "b. 2")
    )
    first, second = (question.stem for question in bank.questions)
    assert first.replace("µ", "μ").startswith("Is 10<sup>3</sup> μg much?\n\n<table>")
    assert second == "Run it.\n\n<pre>if x:&#10;    y()</pre>"


def illustrated(colour):
    schemas = "http://schemas.openxmlformats.org"
    links = f"{schemas}/officeDocument/2006/relationships"
    picture = f'<imagedata xmlns="urn:schemas-microsoft-com:vml" xmlns:r="{links}" r:id="p"/>'
    equation = f'<oMath xmlns="{schemas}/officeDocument/2006/math"><rad><e><r><t>7</t></r></e></rad></oMath>'
    link = f'<Relationship Id="p" Type="{links}/image" Target="media/image1.png"/>'
    listing = f'<Relationships xmlns="{schemas}/package/2006/relationships">{link}</Relationships>'
    files = {"word/_rels/document.xml.rels": listing, "word/media/image1.png": png(colour)}
    return word("1. Which?", f"<w:r><w:pict>{picture}</w:pict></w:r>", run("*a. ") + equation, "b. 2", files=files)


def test_each_word_document_keeps_its_own_pictures_and_equations():
    bank = read(zipped({"1.docx": illustrated("red"), "2.docx": illustrated("blue")}))
    assert [bank.images[question.images[0]] for question in bank.questions] == [png("red"), png("blue")]
    assert "<mn>7</mn>" in bank.questions[0].choices[0].text


@pytest.mark.parametrize("looks", ["<w:b/>", '<w:highlight w:val="yellow"/>', '<w:u w:val="single"/>'])
def test_a_choice_that_stands_out_is_no_key_and_gives_none_away(looks):
    blocks = ["1. Metal?", "a. Neon", run("b. Iron", looks)]
    assert [each.reason for each in read(word(*blocks)).skipped] == [reasons.KEY_BY_LOOKS]
    assert [choice.text for choice in read(word(*blocks, "Answer: B")).questions[0].choices] == ["Neon", "Iron"]


@pytest.mark.parametrize("key", ["B) 1", "(b) 1", "B (1)", "b 1."])
def test_a_key_may_repeat_its_choice_of_one_digit(key):
    assert outlines(f"1. How many?\nA) 0\nB) 1\nC) 2\nAnswer: {key}") == [["How many?", "0", "*1", "2"]]


@pytest.mark.parametrize("key", ["B) 2", "B, C", "B and 1"])
def test_a_letter_with_anything_but_its_own_digit_is_no_key(key):
    bank = read(f"1. How many?\nA) 0\nB) 1\nC) 2\nAnswer: {key}\n\n2. Metal?\n{CHOICES}Answer: B")
    assert (list(map(outline, bank.questions)), len(bank.skipped)) == ([METAL], 1)
