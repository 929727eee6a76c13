"""The gradebook and the answers as rows, and as files to download."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import TypeVar

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.extensions import ANSWER_COLUMNS
from peerlight.courses.gradebook import Gradebook
from peerlight.courses.mail import account_email
from peerlight.courses.models import Attempt, Course, Member, QuestionVersion
from peerlight.formats.spreadsheets import CSV_TYPE, XLSX_TYPE, Rows, write_csv, write_xlsx

FILE_TYPES = ("csv", "xlsx")
STUDENTS_AT_ONCE = 200
# A workbook is built whole before it is sent, and slowly. CSV is streamed, and has no limit.
MAX_WORKBOOK_ANSWERS = 60_000

Item = TypeVar("Item")


def gradebook_file(book: Gradebook, students: QuerySet[Member], file_type: str) -> HttpResponseBase:
    return download(book.course, _("Grades"), gradebook_rows(book, students), file_type)


def answers_file(book: Gradebook, students: QuerySet[Member], file_type: str) -> HttpResponseBase:
    if file_type == "xlsx" and _attempts(book).filter(member__in=students).count() > MAX_WORKBOOK_ANSWERS:
        raise Refusal(_("That is too many answers for a workbook. Choose CSV, one section or one assignment."))
    return download(book.course, _("Answers"), answer_rows(book, students), file_type)


def download(course: Course, title: str, rows: Rows, file_type: str) -> HttpResponseBase:
    name = f"{slugify(f'{course.title[:80]} {title}', allow_unicode=True)}.{file_type}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    if file_type == "xlsx":
        return HttpResponse(write_xlsx({title: rows}), content_type=XLSX_TYPE, headers=headers)
    chunks = (write_csv(batch).removeprefix(BOM_UTF8 if n else b"") for n, batch in enumerate(_batches(rows, 2000)))
    return StreamingHttpResponse(chunks, content_type=CSV_TYPE, headers=headers)


def gradebook_rows(book: Gradebook, students: QuerySet[Member]) -> Iterator[list[object]]:
    """In per cent. A cell is empty while the student has done nothing and still has time."""
    yield [*_student_headings(), _("Course grade"), *(assignment.title for assignment in book.assignments)]
    excused = _("Excused")
    for batch in _batches(students.select_related("user"), STUDENTS_AT_ONCE):
        for student, grades, total in book.lines(batch):
            cells = [
                excused if grade.is_excused else round(grade.percent, 2) if grade.is_worth_showing(window) else None
                for grade, window in grades
            ]
            yield [*_student_cells(student), None if total.percent is None else round(total.percent, 2), *cells]


def answer_rows(book: Gradebook, students: QuerySet[Member]) -> Iterator[list[object]]:
    """One row for each activity that a student has answered or finished. Letters are those that the student saw."""
    extra = {heading: cells for columns in ANSWER_COLUMNS for heading, cells in columns(book.course).items()}
    yield [
        *_student_headings(),
        *(_("Assignment"), _("Activity"), _("Version"), _("First answer"), _("First answer right"), _("Confidence")),
        *(_("Final answer"), _("Final answer right"), _("Points"), _("Days late"), _("After the key")),
        *(_("Started"), _("Answered"), _("Finished")),
        *extra,
    ]
    titles = {activity.pk: str(activity) for own in book.activities.values() for activity in own}
    versions = list(QuestionVersion.objects.filter(question__activities__in=titles).only("number", "wording"))
    numbers = {version.pk: version.number for version in versions}
    letters = {(v.pk, option.id): option.letter for v in versions if not v.is_open for option in v.option_list}
    words = {True: _("Yes"), False: _("No"), None: None}
    confidences, zone = {value: str(label) for value, label in Attempt.Confidence.choices}, book.course.zone

    def local(moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(zone)

    fields = ("pk", "version", "first_choice", "final_choice", "confidence", "started_at", "answered_at", "finished_at")
    for batch in _batches(students.select_related("user"), STUDENTS_AT_ONCE):
        # Grades first, so that an answer sent in between is in the later query and not the other way round.
        lines = list(book.lines(batch))
        attempts = {row[0]: row[1:] for row in _attempts(book).filter(member__in=batch).values_list(*fields)}
        for student, grades, _total in lines:
            who = _student_cells(student)
            for grade, window in grades:
                for activity_id, outcome in grade.outcomes.items():
                    version, first, final, confidence, *times = attempts[outcome.attempt_id]
                    yield [
                        *(*who, window.assignment.title, titles[activity_id], numbers.get(version)),
                        *(letters.get((version, first)), words[outcome.first_is_right], confidences.get(confidence)),
                        *(letters.get((version, final)), words[outcome.final_is_right], round(outcome.points, 4)),
                        *(outcome.days_late, words[outcome.follows_key], *map(local, times)),
                        *(cells.get(outcome.attempt_id) for cells in extra.values()),
                    ]


def _attempts(book: Gradebook) -> QuerySet[Attempt]:
    return Attempt.objects.filter(activity__in=[activity for own in book.activities.values() for activity in own])


def _student_headings() -> list[str]:
    return [_("Name"), _("Student ID"), _("Email"), _("Section")]


def _student_cells(student: Member) -> list[object]:
    section = student.section.name if student.section else ""
    return [student.name, student.student_number, student.email or account_email(student.user), section]


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
