"""Which pages a PDF gives, and what is on them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.documents.pdf_model import PdfChoice, format_pages, parse_pages
from peerlight.formats.documents.recognition import read_path, read_upload
from peerlight.formats.errors import InputError
from tests.pdfs import SAMPLES, Picture, Text, has_ink, lines, pdf, with_bookmarks

PROSE = "Water moves up the stem and leaves the plant as vapour."


def read(data, **choice):
    return read_upload("a.pdf", data, pdf_choice=PdfChoice(**choice))


def words_of(section):
    return " ".join(word.text for page in section.pages for word in page.words)


@pytest.mark.parametrize(
    "options", [{}, {"rotation": 90}, {"rotation": 180}, {"rotation": 270}, {"rotation": 90, "is_upright": False}]
)
def test_words_lie_on_their_ink_however_the_page_is_turned(options):
    [page] = read(pdf(lines(100, PROSE, PROSE, PROSE), **options)).sections[0].pages
    first, image = page.words[0], page.draw()[0]
    assert (page.width, page.height, first.text) == (612, 792, "Water")
    assert first.box == pytest.approx((72, 91, 101, 103), abs=1)
    assert has_ink(image, 612, first.box) and not has_ink(image, 612, (0, 140, 612, 792))


def test_what_is_cropped_off_or_invisible_is_not_in_the_text():
    page = [Text(PROSE, y=300), Text("Cropped off.", y=60), Text("White on white.", y=400, grey=255)]
    document = read(pdf(page, crop=(50, 100, 500, 600)))
    [section] = document.sections
    assert (section.html, words_of(section)) == (f"<p>{PROSE}</p>", PROSE)
    assert section.pages[0].words[0].box[:2] == pytest.approx((22, 99), abs=1)
    assert [note.reason for note in document.notes] == ["Text that cannot be seen on the page was left out."]


def test_only_the_chosen_pages_are_read():
    data = pdf(*([Text(f"{name} is here.", y=300)] for name in ("Ann", "Bob", "Cy", "Di")))
    [section] = read(data, pages="4, 2").sections
    assert [page.number for page in section.pages] == [2, 4]
    assert section.html == "<p>Bob is here.</p><p>Di is here.</p>"


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [("", [1, 2, 3, 4]), ("3 – 4; 1", [1, 3, 4]), ("3-", [3, 4]), ("-2", [1, 2]), ("2 à 3", [2, 3])],
)
def test_ranges(typed, numbers):
    assert parse_pages(typed, 4) == numbers


@pytest.mark.parametrize(
    ("typed", "problem"),
    [("0", "outside"), ("2-9", "outside"), ("3-2", "backwards"), ("iv", "not a page"), ("-", "not a page")],
)
def test_a_bad_range_is_named(typed, problem):
    with pytest.raises(InputError, match=problem):
        parse_pages(typed, 4)


@given(st.sets(st.integers(1, 30), min_size=1))
def test_ranges_are_written_as_they_are_read(numbers):
    assert parse_pages(format_pages(numbers), 30) == sorted(numbers)


def test_sections_that_share_a_page_each_show_only_their_own_part():
    first = [
        Text("Roots", y=100, size=16),
        Text(PROSE, y=130),
        Text("Stems", y=400, size=16),
        Text("Stems hold it up.", y=430),
    ]
    data = with_bookmarks(pdf(first, [Text("They carry sap.", y=200)]), [("1 Roots", 1), ("2 Stems", 1)])
    assert read(data).pdf.parts_by_depth == [1, 2, 2]
    roots, stems = read(data, depth=1).sections
    assert [(each.title, [page.number for page in each.pages]) for each in (roots, stems)] == [
        ("1 Roots", [1]),
        ("2 Stems", [1, 2]),
    ]
    halves = [(0, 0, 612, 300), (0, 300, 612, 792)]
    assert [[has_ink(each.pages[0].draw()[0], 612, half) for half in halves] for each in (roots, stems)] == [
        [True, False],
        [False, True],
    ]
    assert words_of(roots) == f"Roots {PROSE}"


def test_answers_are_erased_unless_the_teacher_keeps_them():
    path = SAMPLES / "handout_with_equations.pdf"
    document = read_path(path)
    [section], (_, second) = document.sections, document.pdf.answers
    assert [(note.where, note.reason[:13]) for note in document.notes[:2]] == [
        ("Page 2", "“Answer: B” s"),
        ("Page 2", "“Answer: 1 m”"),
    ]
    assert "Answer" not in section.html + words_of(section)
    assert [choice.text for choice in section.questions[0].choices if choice.correct] == ["Energy"]
    place = (90, 102, 170, 113)
    assert not any(has_ink(image, section.pages[1].width, place) for image in section.pages[1].draw())
    [kept] = read_path(path, pdf_choice=PdfChoice(removals={second.id: False})).sections
    assert "Answer: 1 m" in kept.html and "Answer: B" not in kept.html
    assert has_ink(kept.pages[1].draw()[0], kept.pages[1].width, place)


def test_answers_of_many_kinds():
    [section] = read_path(SAMPLES / "problem_set.pdf").sections
    served = section.html + words_of(section)
    for secret in ("secret", "Answer: 4", "neon", "*", "Lima", "Ndjamena", "Redacted", "Answer key", "four"):
        assert secret not in served
    for kept in ("Solution: 5 m/s.", "What is 2+2?", "Name a gas.", "B. ice", "Answer: ______"):
        assert kept in section.html
    assert [page.number for page in section.pages] == [1]


@pytest.mark.parametrize("answer", [Text("Answer: B", y=760), Text("Answer: B", 200, 760, is_upside_down=True)])
def test_an_answer_at_the_foot_of_every_page(answer):
    document = read(pdf(*[[Text(PROSE), answer]] * 3))
    assert [(each.page, each.quote) for each in document.pdf.answers] == [(n, "Answer: B") for n in (1, 2, 3)]
    assert not has_ink(document.sections[0].pages[2].draw()[0], 612, (0, 700, 612, 792))


def test_an_answer_in_a_typed_comment():
    comment = b"/Annots[<</Subtype/FreeText/Rect[72 500 200 520]/Contents(Answer: C)/DA(/Helv 12 Tf)>>]/MediaBox"
    assert [each.quote for each in read(pdf([Text(PROSE)]).replace(b"/MediaBox", comment)).pdf.answers] == ["Answer: C"]


@pytest.mark.parametrize("text", ["Solutions", "Solution: salt in water.", "We found the answer: it was the Moon."])
def test_what_only_resembles_an_answer(text):
    assert read(pdf([Text(PROSE), Text(text, y=200), Text(PROSE, y=300)])).pdf.answers == []


@pytest.mark.parametrize("page", [[Picture()], [Picture(), Text("Library copy", y=400)], [Picture(72, 72, 400, 600)]])
def test_a_scan_is_shown_as_pages_and_says_so(page):
    document = read(pdf(page, page))
    [section] = document.sections
    assert (section.html, [page.number for page in section.pages]) == ("", [1, 2])
    assert "cannot highlight it by sentence" in document.notes[0].reason


def test_one_scanned_page_is_noted_and_recognised_text_is_read():
    document = read(pdf([Picture(), *lines(100, PROSE, PROSE)], [Picture()]))
    assert document.sections[0].html.count(PROSE) == 2
    assert (len(document.sections[0].pages), document.notes[0].where) == (2, "Page 2")


@pytest.mark.parametrize("size", [(20_000, 20_000), (300, 9_000)])
def test_an_enormous_page_is_refused(size):
    with pytest.raises(InputError, match=r"Page 1 is \d+ by \d+ cm"):
        read(pdf([Text(PROSE)], size=size))


def test_a_password_is_named():
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)
    with pytest.raises(InputError, match="needs a password"):
        read(pdf([Text(PROSE)]).replace(b"/Root", lock + b"/Root"))
