"""Reading a class list as a registrar or an LMS exports it."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from peerlight.formats.errors import InputError
from peerlight.formats.tables import parse_table
from peerlight.formats.wording import grouped

MAX_BYTES = 5 * 1024 * 1024
MAX_STUDENTS = 20_000
# As in the models.
LONGEST = {"name": 200, "email": 254, "student_number": 50, "section": 100}
HEADINGS = {
    "name": ["full name", "student name", "student", "display name", "nom complet", "étudiant"],
    "first name": ["given name", "given names", "forename", "first", "prénom"],
    "last name": ["surname", "family name", "last", "nom de famille", "nom"],
    "email": ["email address", "student email", "mail", "courriel", "adresse de courriel", "adresse e-mail"],
    "student id": [
        *("student number", "id number", "sis user id", "sis id", "org defined id", "student no"),
        *("matricule", "numéro étudiant", "numéro d'étudiant", "numéro d'identification"),
    ],
    "section": ["sections", "section name", "group", "groups", "tutorial", "groupe", "groupes"],
    "id": [],
    "login": ["sis login id", "login id", "username", "user name", "nom d'utilisateur"],
    "registration status": ["reg status", "enrollment status", "enrolment status", "statut", "availability"],
}
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
D2L_MARK = re.compile(rf"^(?!{SPREADSHEET_ERROR.pattern})#")
TEST_NAME = re.compile(r"student, test|test student|étudiant,? test|test,? étudiant", re.IGNORECASE)
HAS_LEFT = re.compile(
    r"withdr[ae]w|\bdrop|wait ?list|cancel|deleted|suspend|inacti[fv]|abandon|désinscrit|annulé|^no$", re.IGNORECASE
)


class Entry(NamedTuple):
    name: str
    email: str = ""
    student_number: str = ""
    section: str = ""


class Skipped(NamedTuple):
    line: int
    name: str
    reason: str
    # Whom the row is about, who is then still listed.
    email: str = ""
    student_number: str = ""


def read_class_list(file_name: str, data: bytes) -> tuple[list[Entry], list[Skipped]]:
    if len(data) > MAX_BYTES:
        raise InputError(_("the file is over the limit of %(size)s MB.") % {"size": MAX_BYTES // 2**20}, file_name)
    table = parse_table(file_name, data, [], list(HEADINGS), HEADINGS)
    if len(table) > MAX_STUDENTS:
        raise InputError(
            _("the file has more than the limit of %(limit)s students.") % {"limit": grouped(MAX_STUDENTS)}, file_name
        )
    rows = [{column: table[column][row] for column in HEADINGS} for row in range(len(table))]
    # An LMS's own number or user name serves only in a file that has nothing better, so that IDs are of one kind.
    has_emails = any(map(_email, rows))
    id_column = next((name for name in ("student id", "id", *["login"] * (not has_emails)) if any(table[name])), "id")
    if not (has_emails or any(table[id_column])) or not any(table["name"] + table["first name"] + table["last name"]):
        raise InputError(
            _("it needs a header row, then each student's name, and their email or student ID."), file_name
        )
    is_canvas = "sis" in table.headings.get("login", "").casefold()
    has_groups = table.headings.get("section", "").strip().casefold() in ("groups", "groupes")
    sections = set(table["section"])
    listed, lines, left_out = [], [], []
    for row, line in zip(rows, table.lines, strict=True):
        name = _full_name(row["name"], row["first name"], row["last name"])
        if reason := _why_no_student(name, row):
            left_out.append(Skipped(line, name[: LONGEST["name"]], reason))
        # Canvas has rows for each column's points and posting policy.
        elif not is_canvas or row["id"] or row["student id"] or row["login"]:
            section = _first_section(row["section"], sections) if is_canvas else row["section"]
            section = section.split(", ")[0] if has_groups else section
            listed.append(Entry(name, _email(row), D2L_MARK.sub("", row[id_column]), section))
            lines.append(line)
    entries, skipped = sift(listed, lines)
    return entries, sorted(skipped + left_out)


def _first_section(cell: str, sections: set[str]) -> str:
    """Canvas joins a student's sections with "and", which can also be part of one's name, as in "Waves and Optics"."""
    first, *others = re.split(r",? and |, ", cell[: 2 * LONGEST["section"]])
    is_joined = " and " in cell and (first in sections or any(first.split()[:1] == each.split()[:1] for each in others))
    return first if first and is_joined else cell


def _email(row: dict[str, str]) -> str:
    return row["email"] or (row["login"].removeprefix("#") if "@" in row["login"] else "")


def _why_no_student(name: str, row: dict[str, str]) -> str:
    is_canvas_test = TEST_NAME.fullmatch(name) and not row["student id"] and not _email(row)
    if is_canvas_test or row["login"].endswith("_previewuser"):
        return _("This is the LMS's test student.")
    if HAS_LEFT.search(row["registration status"]):
        return _("Their status is “%(status)s”.") % {"status": row["registration status"][:100]}
    return ""


def _full_name(name: str, first: str, last: str) -> str:
    """Beside a first name alone, a column called "Name" holds the family name."""
    if name and not last and first not in name:
        return f"{first} {name}"
    return name or f"{first} {last}"


def sift(entries: list[Entry], lines: list[int]) -> tuple[list[Entry], list[Skipped]]:
    """Tidies the entries, and sets aside each that cannot be used, with the reason."""
    kept, skipped = [], []
    seen: dict[tuple[str, str], int] = {}
    for raw, line in zip(entries, lines, strict=True):
        entry = Entry(*(" ".join(cell.split()) for cell in raw))
        # Some programs save a column of IDs as numbers, and write 1007 as 1007.0.
        number = re.sub(r"^(\d+)[.,]0+$", r"\1", entry.student_number)
        entry = entry._replace(email=entry.email.lower(), student_number=number)
        keys = [key for key in (("email", entry.email), ("id", entry.student_number.casefold())) if key[1]]
        earlier = next((seen[key] for key in keys if key in seen), None)
        if reason := _fault(entry, earlier):
            skipped.append(Skipped(line, entry.name[: LONGEST["name"]], reason, entry.email, entry.student_number))
        else:
            kept.append(entry)
            seen.update(dict.fromkeys(keys, line))
    return kept, skipped


def _fault(entry: Entry, earlier_line: int | None) -> str:
    if not entry.name:
        return _("There is no name.")
    if not entry.email and not entry.student_number:
        return _("There is no email or student ID.")
    if any(len(getattr(entry, name)) > limit for name, limit in LONGEST.items()):
        return _("A cell is too long.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", entry.student_number):
        return _("A spreadsheet has rounded this student ID. Format the column as text.")
    if SPREADSHEET_ERROR.fullmatch(entry.student_number):
        return _("The student ID is a spreadsheet's error, %(error)s.") % {"error": entry.student_number}
    if earlier_line is not None:
        return _("The same email or student ID is on line %(line)d.") % {"line": earlier_line}
    try:
        if entry.email:
            validate_email(entry.email)
    except ValidationError:
        return _("“%(email)s” is not an email address.") % {"email": entry.email}
    return ""
