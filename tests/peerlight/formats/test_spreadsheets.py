import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_csv, write_xlsx
from peerlight.formats.tables import parse_table

ROWS = [["Name", "=Score"], ["=mg sin(x)", -1.5], ["#N/A", 3], ["Zoé", None]]


def test_csv_guards_text_but_not_numbers():
    assert write_csv(ROWS).decode() == "\ufeffName,'=Score\r\n'=mg sin(x),-1.5\r\n#N/A,3\r\nZoé,\r\n"


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers():
    noon = datetime(2026, 3, 1, 12, tzinfo=UTC)
    workbook = openpyxl.load_workbook(io.BytesIO(write_xlsx({"Grades": ROWS, "Week 1/2": [["At"], [noon, "a\0"]]})))
    assert workbook.sheetnames == ["Grades", "Week 1 2"]
    assert [[cell.value for cell in row] for row in workbook["Grades"]] == ROWS
    assert {cell.data_type for row in workbook["Grades"] for cell in row} == {"s", "n"}
    assert workbook["Week 1 2"]["A2"].value == datetime(2026, 3, 1, 12)


@settings(max_examples=25)
@given(st.lists(st.text("=+-@' é,;\"\nx", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=8))
def test_written_text_reads_back_unchanged(texts):
    rows = [["text"], *([text] for text in texts)]
    for data in (write_csv(rows), write_xlsx({"Texts": rows})):
        assert parse_table("texts", data, ["text"])["text"] == texts


def test_a_workbook_is_read_as_the_user_saw_it():
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet()
    for row in (["My class"], [], ["Prénom", "E-mail", "Courriel", "ID"], ["Zoé", "z@x.org", "old", 42], [0.5, 2.5]):
        sheet.append(row)
    sheet["A5"].number_format, sheet["B5"].number_format, sheet["D4"].number_format = "0%", "0.00", "0000"
    workbook.save(output := io.BytesIO())
    aliases = {"name": ["prenom"], "email": ["courriel"]}
    table = parse_table("class.xlsx", output.getvalue(), ["email"], ["name", "id"], aliases)
    assert table.columns == {"email": ["z@x.org", "2.50"], "name": ["Zoé", "50%"], "id": ["0042", ""]}
    assert table.lines == [4, 5]


@pytest.mark.parametrize(("size", "message"), [(10, "not a workbook"), (51 * 2**20, "over the limit")])
def test_other_archives_are_refused(size, message):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(size))
    with pytest.raises(InputError, match=message):
        parse_table("class.xlsx", output.getvalue(), ["email"])
