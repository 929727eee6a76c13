"""The text of a PDF, and its text view."""

import pytest

from highlights.anchoring import segment
from peerlight.formats.documents.recognition import read_path, read_upload
from tests.pdfs import SAMPLES, Picture, Text, lines, pdf

FULL = "The sea rises twice a day on most of the coasts of the world, and"


def sentences(section):
    return segment(section.html)[1].readable_sentences()


def only(*pages):
    [section] = read_upload("a.pdf", pdf(*pages)).sections
    return section


def sample(name):
    [section] = read_path(SAMPLES / f"{name}.pdf").sections
    return section


def test_a_handout_keeps_its_exponents_equations_and_table():
    section = sample("handout_with_equations")
    found = sentences(section)
    assert "3 × 10⁸ m/s" in found[3] and "5 × 10⁻⁷ m" in found[3]
    assert {"v = √(T/μ)", "E = (1/2)kA²", "Air 343 At 20 °C", "Water 1480", "Steel 5960 Longitudinal"} <= set(found)
    for description in ("An equation", "A figure", "A table"):
        assert f'<img alt="{description} on page 1" src=' in section.html
    assert len(section.images) == 4


def test_hebrew():
    assert sentences(sample("pdf_hebrew")) == ["הקרח צף על המים כי הוא קל יותר.", "המים רותחים בחום גבוה."]


def test_right_to_left_text_with_numbers_brackets_points_and_english():
    section = sample("hebrew_and_arabic")
    text = " ".join(sentences(section))
    assert (section.title, section.html.count('<p dir="rtl">')) == ("חוקי ניוטון", 2)
    assert "המים רותחים ב-100 מעלות (בגובה פני הים). המולקולה H2O נקראת water molecule באנגלית, ומסתה 18.02" in text
    assert "\u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd לכולם" in text
    assert "الماء يغلي عند 100 درجة. لا يذوب الزيت في الماء (عادة). السلام عليكم." in text
    assert text.endswith("The word מים חיים means living water.")


def test_a_margin_stamp_is_neither_title_nor_text():
    section = sample("pdf_margin_stamp_title")
    assert section.title == "How Leaves Work"
    assert set(sentences(section)) == {"Leaves trap light and use it to build sugar from water and air."}


def test_a_footnote_follows_its_paragraph():
    assert sentences(sample("pdf_two_column_footnote")) == [
        "Leaves trap light and use it to build sugar from water and air, as is well known.¹",
        "The rate depends on light and on the first photosynthetic step, which we measured using a small lamp in a "
        "dark room over ten days.",
        "The second trial gave the same result as the first one did.",
        "¹ See any textbook.",
    ]


def test_double_spacing_underlines_a_tinted_box_and_a_watermark():
    section = sample("double_spaced_draft")
    assert section.title == "Étude des élèves"
    assert "L’œuf coûte 5 € à Noël : c’est fini." in section.html
    assert "The underlined words and a link here go on." in section.html
    assert "A half is (1/2) of it, SO<sub>4</sub><sup>2−</sup> and 6.02 × 10<sup>23</sup>" in section.html
    assert "<h2>Note</h2><p>Plants" in section.html and "DRAFT" not in section.html


def test_slides():
    section = sample("slides")
    assert (section.title, len(section.pages)) == ("Cell Biology", 4)
    assert "<li>fluid mosaic</li><li>proteins drift</li></ul><h2>Transport</h2><figure>" in section.html


def test_a_sentence_runs_past_a_footnote_a_footer_and_a_figure():
    footers = [[Text("Licensed under CC BY 4.0", y=742, size=9), Text(str(n), 300, 762, 9)] for n in (1, 2)]
    first = [Text("Tides", y=80, size=20), *lines(120, FULL, FULL), Text("* Not in lakes.", y=690, size=8)]
    second = [Picture(72, 90, 200, 100), Text("Figure 1. A bay.", y=205), Text("falls again.", y=260)]
    section = only(first + footers[0], second + footers[1])
    assert (section.title, section.licence) == ("Tides", "Licensed under CC BY 4.0")
    assert sentences(section) == [f"{FULL} {FULL} falls again.", "* Not in lakes.", "Figure 1. A bay."]


@pytest.mark.parametrize(
    ("head", "tail", "joined"),
    [
        ("concen-", "tration", "concentration"),
        ("well-", "known", "well-known"),
        ("non-", "Newtonian", "non-Newtonian"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("pre-", "and post-test", "pre- and post-test"),
        ("1914-", "1918", "1914-1918"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(head, tail, joined):
    assert sentences(only(lines(100, f"{FULL} {head}", f"{tail} too."))) == [f"{FULL} {joined} too."]


def test_accents_that_are_drawn_apart_from_their_letters():
    page = [Text("caf"), Text("´", 88.2), Text("e", 86.7), Text("Schr", 100), Text("¨", 123.8), Text("odinger", 122.6)]
    assert sentences(only(page)) == ["café Schrödinger"]


def test_a_dropped_capital_begins_its_word():
    page = [Text("T", 72, 128, 44), *lines(100, FULL[1:], FULL.lower(), "falls again.", x=100)]
    assert sentences(only(page)) == [f"{FULL} {FULL.lower()} falls again."]


def test_columns_that_the_file_gives_line_by_line():
    left = lines(
        100, "The sea rises twice a day on", "most of the coasts of the world,", "and it falls again in between,"
    )
    right = lines(
        100, "which sailors have known for", "as long as they have sailed on", "the open sea in small boats.", x=320
    )
    page = [line for pair in zip(left, right, strict=True) for line in pair]
    assert sentences(only(page)) == [" ".join(line.text for line in left + right)]


def test_small_print_in_the_margin_cuts_no_sentence():
    first, second = lines(100, FULL, "falls again.")
    assert sentences(only([first, Text("Library copy", 520, 300, 7), second])) == [
        f"{FULL} falls again.",
        "Library copy",
    ]


def test_lists_and_tables_without_rules():
    cells = [Text("Bay", 72, 400), Text("Height", 200, 400), Text("North", 72, 414), Text("2 m", 200, 414)]
    section = only([*lines(200, "• neap", "• spring"), *cells])
    assert section.html == (
        f'<ul><li>neap</li><li>spring</li></ul><figure><img alt="A table on page 1" src="{next(iter(section.images))}">'
        "<div><p>Bay Height</p><p>North 2 m</p></div></figure>"
    )


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.pdf")), ids=lambda path: path.stem)
def test_each_word_on_a_page_knows_its_place_in_the_text(path):
    [section] = read_path(path).sections
    letters = "".join(segment(section.html)[1].content.split())
    placed = sorted(
        (word.offset, word.text) for page in section.pages for word in page.words if word.offset is not None
    )
    assert "".join(text for _, text in placed).replace(" ", "") == letters
    assert all(letters.startswith(text.replace(" ", ""), offset) for offset, text in placed)
