from pathlib import Path

import pytest

from peerlight.courses.people.class_list_files import read_class_list

CASES = Path(__file__).parent / "cases"
MIRA, WEN = ("Osei, Mira", "mosei@example.edu"), ("Harper, Wen", "wharper@example.edu")


def read(data):
    entries, skipped = read_class_list("class", data)
    return entries, [row.name for row in skipped]


@pytest.mark.parametrize(
    ("name", "entries", "skipped"),
    [
        ("banner_summary.xlsx", [("Osei, Mira A.", "", "A00481001", "")], ["Harper, Wen"]),
        (
            "canvas_gradebook.csv",
            [(*MIRA, "20481001", "PHYS 101 A"), (*WEN, "20481003", "PHYS 101 A")],
            ["Student, Test"],
        ),
        ("canvas_gradebook_empty_sis.csv", [(*MIRA, "501", "A"), (*WEN, "502", "A")], []),
        ("canvas_gradebook_no_sis.csv", [(*MIRA, "501", "A")], ["Student, Test"]),
        ("d2l.csv", [("Mira Osei", "mira@example.edu", "20481001", "")], []),
        (
            "moodle_participants.csv",
            [("Mira Osei", "mira@example.edu", "", "Lab A"), ("Wen Harper", "wen@example.edu", "2", "Lab A")],
            [],
        ),
    ],
)
def test_exports(name, entries, skipped):
    assert read((CASES / name).read_bytes()) == (entries, skipped)


def test_blackboards_grade_centre_with_only_user_names():
    text = (
        "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tAvailability\nOsei\tMira\tmosei\t\t\tYes\n"
        "Harper\tWen\twharper\t\t\tNo\nLee_PreviewUser\tAl\talee_previewuser\t\t\tYes\n"
    )
    assert read(text.encode("utf-16")) == ([("Mira Osei", "", "mosei", "")], ["Wen Harper", "Al Lee_PreviewUser"])


@pytest.mark.parametrize(
    ("cell", "section"),
    [
        ("Waves and Optics", "Waves and Optics"),
        ("Lab 1, Lab 2, and Lab 3", "Lab 1"),
        ("Lab 1, Monday", "Lab 1, Monday"),
    ],
)
def test_canvas_sections(cell, section):
    text = f'Student,ID,SIS Login ID,Section\n"Osei, Mira",501,mosei,"{cell}"'
    assert read(text.encode()) == ([("Osei, Mira", "", "501", section)], [])


@pytest.mark.parametrize(
    ("status", "kept"), [("**Web Registered**", 1), ("Audit", 1), ("Drop/Delete", 0), ("Waitlisted", 0), ("Abandon", 0)]
)
def test_only_those_who_are_registered_are_listed(status, kept):
    assert len(read(f"Student Name,ID,Reg Status\nMira,A1,{status}".encode())[0]) == kept


def test_a_spreadsheets_error_is_no_id():
    assert read(b"Name,ID\nMira,#N/A\nWen,#DIV/0!\nAl,#7") == ([("Al", "", "7", "")], ["Mira", "Wen"])
