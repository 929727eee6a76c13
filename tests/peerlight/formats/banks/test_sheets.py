"""Keys, cells and layouts in rows and columns."""

import io
from datetime import datetime, time

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.spreadsheets import write_xlsx
from tests.banks import outline, read

LETTERED, NUMBERED = "Question,A,B,C,Correct", "Question,Option 1,Option 2,Option 3,Correct"
KAHOOT = "Question - max 120 characters," + "".join(f"Answer {n} - max 75 characters," for n in (1, 2, 3))
KAHOOT += "Correct answer(s) - choose at least one"


def keys(header, *rows):
    """Each row's key as a letter, or why it was skipped. A row of one cell has the choices x, y and z."""
    bank = read("\n".join([header, *(f"Q{at},{'x,y,z,' * (',' not in row)}{row}" for at, row in enumerate(rows))]))
    found = {each.stem: "ABC"[[choice.is_correct for choice in each.choices].index(True)] for each in bank.questions}
    found |= {each.where[-3:-1]: each.reason for each in bank.skipped}
    return [found[f"Q{at}"] for at in range(len(rows))]


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        (LETTERED, ["1", "2"], [reasons.ZERO_OR_ONE] * 2),
        (LETTERED, ["1", "3"], "AC"),
        (LETTERED, ["0", "2", "1", "0"], "ACBA"),
        (LETTERED, ["0", "3", "1", "2"], [reasons.ZERO_OR_ONE] * 4),
        (LETTERED, ["1,2,3,1", "0,1,2,1"], ["A", reasons.NUMBER_OR_TEXT]),
        (NUMBERED, ["1", "2"], "AB"),
        (NUMBERED, ["0", "1"], [reasons.ZERO_OR_ONE] * 2),
        (NUMBERED, ["2,3,4,2"], [reasons.NUMBER_OR_TEXT]),
        (NUMBERED, ["1,2,3,2", "10,20,30,30", "2,3,4,Option 2"], "BCB"),
        ("Question,Option 0,Option 1,Option 2,Correct", ["0", "2"], "AC"),
        (KAHOOT, ["2,3,4,2", 'x,y,z,"1,2"'], ["B", reasons.SEVERAL_CORRECT]),
        (LETTERED, ["C,D,A,C", "A,B,C,C", "C,D,A,Choice C"], [reasons.AMBIGUOUS_KEY, "C", "C"]),
        (LETTERED, ["C,D,A,C", "x", "y", "x"], "AABA"),
        (LETTERED, ["C,D,A,C", "A", "B", "A"], "CABA"),
        (LETTERED, ["C,D,A,C", "A", "B", "A", "x"], [reasons.AMBIGUOUS_KEY, *"ABAA"]),
        (LETTERED, ["Co,CO,C2,CO", "#NAME?,y,z,B"], ["B", reasons.CELL_ERROR]),
    ],
)
def test_a_key_is_read_only_where_the_file_settles_it(header, rows, expected):
    assert keys(header, *rows) == list(expected)


def first_choice(value, **style):
    book = Workbook()
    book.active.append(["Question", "A", "B", "Correct"])
    book.active.append(["Which?", value, "Other", "A"])
    for name, setting in style.items():
        setattr(book.active["B2"], name, setting)
    book.save(output := io.BytesIO())
    return read(output.getvalue()).questions[0].choices[0].text


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1 / 3, "# ?/?", "1/3"),
        (-2.75, "# ??/??", "-2 3/4"),
        (1.25, "?/?", "5/4"),
        (0.5, "# ?/8", "4/8"),
        (0.125, "0.0%", "12.5%"),
        (0.125, "0%", "13%"),
        (0.5, r"0\ %", "50 %"),
        (2.5, "0.00", "2.50"),
        (2.5, "0.0##", "2.5"),
        (7, "000", "007"),
        (1234567.5, "#,##0.00", "1,234,567.50"),
        (6.022e23, "0.00E+00", "6.02E+23"),
        (0.0009999, "0.0E+00", "1.0E-03"),
        (47000, "##0.0E+0", "47.0E+3"),
        (9.8, '0.00" m/s 0%"', "9.80 m/s 0%"),
        (-5, "#,##0.00_);[Red](#,##0.00)", "(5.00)"),
        (5, r"#,##0.00\ [$€-40C]", "5.00 €"),
        (0.1 + 0.2, "General", "0.3"),
        (1.6e-19, "General", "1.6E-19"),
        (0, "General", "0"),
        (datetime(2026, 1, 2), "d-mmm", "2-Jan"),
        (time(3, 1), "h:mm", "3:01"),
    ],
)
def test_a_number_arrives_as_displayed(value, code, shown):
    assert first_choice(value, number_format=code) == shown


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        (["H", ("2", {"vertAlign": "subscript"}), "O"], "H₂O"),
        (["e", ("-kt", {"vertAlign": "superscript"})], "e<sup>-kt</sup>"),
        (["is ", ("not", {"u": "single"}), " <b>"], r"is <u>not</u> \<b>"),
        (["5 ", ("W", {"rFont": "Symbol"})], "5 Ω"),
    ],
)
def test_formatting_within_a_cell_is_kept(parts, shown):
    runs = [part if isinstance(part, str) else TextBlock(InlineFont(**part[1]), part[0]) for part in parts]
    assert first_choice(CellRichText(runs)) == shown


def test_a_cell_in_the_symbol_font_is_greek():
    assert first_choice("p", font=Font(name="Symbol")) == "π"


def test_every_sheet_is_read_and_names_its_questions():
    sheets = {name: [["Question", "A", "B", "Correct"], [f"{name}?", "x", "y", "A"]] for name in ("Optics", "Sheet2")}
    bank = read(write_xlsx({"Notes": [["Read me"]]} | sheets))
    assert [(each.stem, each.tags) for each in bank.questions] == [("Optics?", ["optics"]), ("Sheet2?", [])]


D2L = """//Don't edit the "first column,,,,
NewQuestion,MC,,,
Title,Water,,,
QuestionText,<p>Is H<sub>2</sub>O wet?</p>,HTML,,
Option,0,No,,Touch it.
Option,100,a<b,,
Feedback,It is.,,,
,,,,
NewQuestion,TF
QuestionText,Ice sinks.
TRUE,0
FALSE,100
NewQuestion,MS
QuestionText,Tick some.
NewQuestion,WR
QuestionText,Discuss.
"""


@pytest.mark.parametrize(
    "source", [D2L, D2L.replace(",", ";"), write_xlsx({"Q": [line.split(",") for line in D2L.splitlines()]})], ids=len
)
def test_d2l(source):
    bank = read(source)
    assert list(map(outline, bank.questions)) == [["Is H_2O wet?", "No", "*a<b"], ["Ice sinks.", "True", "*False"]]
    assert to_text(bank.questions[0].expert_explanation) == "It is.\nA. Touch it."
    assert [each.reason for each in bank.skipped] == [reasons.SELECT_ALL, reasons.OTHER_TYPE]


def test_d2l_lists_a_row_that_it_does_not_know_and_passes_over_a_column_of_notes():
    bank = read("NewQuestion,MC\nQuestionText,Which?,,,seen\nOption,100,x\nOption,0,y\nOptoin,0,z")
    assert outline(bank.questions[0]) == ["Which?", "*x", "y"]
    assert [(each.reason, each.detail) for each in bank.warnings] == [(reasons.ROW_LEFT_OUT, "Optoin, 0, z")]


def test_blackboards_rows():
    bank = read(
        'MC\t"Which, then?"\t"hi"\tCorrect\t{=x}\tINCORRECT\t\t\n\nMA\tTick.\tx\tcorrect\ty\tcorrect\n'
        "ESS\tDiscuss.\nMC\tLost?\tx\ty\tcorrect\nTF\tIce <b>sinks</b>.\tFALSE"
    )
    assert list(map(outline, bank.questions)) == [["Which, then?", '*"hi"', "{=x}"], ["Ice sinks.", "True", "*False"]]
    assert [(each.where, each.reason) for each in bank.skipped] == [
        ("line 3, “Tick.”", reasons.SELECT_ALL),
        ("line 4, “Discuss.”", reasons.OTHER_TYPE),
        ("line 5, “Lost?”", reasons.NO_VERDICT),
    ]
