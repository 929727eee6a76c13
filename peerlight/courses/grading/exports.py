"""The gradebook and the answers as rows. Students are read a few at a time, so memory does not grow with the class."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from peerlight.courses.grading.gradebook import Gradebook
from peerlight.courses.mail.outbox import account_email
from peerlight.courses.models import Attempt, Member, QuestionVersion
from peerlight.courses.models.functions import UnixTime
from peerlight.courses.plugins import features
from peerlight.courses.web.downloads import download_table
from peerlight.formats.numbers import rounded

STUDENTS_AT_ONCE = 100


def gradebook_file(book: Gradebook, students: QuerySet[Member], file_type: str) -> HttpResponseBase:
    return download_table(book.course, _("Grades"), gradebook_rows(book, students), file_type)


def answers_file(book: Gradebook, students: QuerySet[Member], file_type: str) -> HttpResponseBase:
    return download_table(book.course, _("Answers"), answer_rows(book, students), file_type)


def gradebook_rows(book: Gradebook, students: QuerySet[Member]) -> Iterator[list[object]]:
    """In per cent. A cell is empty while the student has done nothing and still has time."""
    totals = [_("Course grade")] if book.is_whole_course else []
    yield [*_student_headings(), *totals, *(assignment.title for assignment in book.assignments)]
    excused = _("Excused")
    for batch in _batches(students):
        for student, grades, total in book.lines(batch):
            cells = [
                excused if grade.is_excused else rounded(grade.percent, 2) if grade.is_worth_showing(window) else None
                for grade, window in grades
            ]
            if book.is_whole_course:
                cells.insert(0, None if total.percent is None else rounded(total.percent, 2))
            yield [*_student_cells(student), *cells]


def answer_rows(book: Gradebook, students: QuerySet[Member]) -> Iterator[list[object]]:
    """One row for each activity that a student has answered or finished. Letters are those that the student saw."""
    yield [
        *_student_headings(),
        *(_("Assignment"), _("Activity"), _("Version"), _("First answer"), _("First answer right"), _("Confidence")),
        *(_("Final answer"), _("Final answer right"), _("Points"), _("Days late"), _("After the key")),
        *(_("Started"), _("Answered"), _("Finished")),
        *_extra_columns(Attempt.objects.none()),
    ]
    titles = {activity.pk: str(activity) for own in book.activities.values() for activity in own}
    versions = list(QuestionVersion.objects.filter(question__activities__in=titles).only("number", "wording"))
    numbers = {version.pk: version.number for version in versions}
    letters = {(v.pk, option.id): option.letter for v in versions if not v.is_open for option in v.option_list}
    words = {True: _("Yes"), False: _("No"), None: None}
    confidences, zone = {value: str(label) for value, label in Attempt.Confidence.choices}, book.course.zone

    def local(seconds: float | None) -> datetime | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, zone)

    fields: list[str | Coalesce] = [
        "pk",
        "version",
        "first_choice",
        Coalesce("final_choice", "first_choice"),
        "confidence",
    ]
    times = [UnixTime(name) for name in ("started_at", "answered_at", "finished_at")]
    for batch in _batches(students):
        # Grades first, so that an answer sent in between is in the later query and not the other way round.
        lines = list(book.lines(batch))
        made = Attempt.objects.filter(member__in=batch, activity__in=titles)
        attempts = {row[0]: row[1:] for row in made.values_list(*fields, *times)}
        extra = _extra_columns(made).values()
        for student, grades, _total in lines:
            who = _student_cells(student)
            for grade, window in grades:
                for activity_id, outcome in grade.outcomes.items():
                    if outcome.attempt_id not in attempts:  # erased in between
                        continue
                    version, first, final, confidence, *moments = attempts[outcome.attempt_id]
                    final = final if outcome.is_finished else None
                    yield [
                        *(*who, window.assignment.title, titles[activity_id], numbers.get(version)),
                        *(letters.get((version, first)), words[outcome.first_is_right], confidences.get(confidence)),
                        *(
                            final and letters.get((version, final)),
                            words[outcome.final_is_right],
                            rounded(outcome.points, 4),
                        ),
                        *(outcome.days_late, words[outcome.follows_key], *map(local, moments)),
                        *[cells.get(outcome.attempt_id) for cells in extra],
                    ]


def _extra_columns(attempts: QuerySet[Attempt]) -> dict[str, dict[int, object]]:
    added = (columns(attempts) for feature in features() for columns in feature.answer_columns)
    return {heading: cells for columns in added for heading, cells in columns.items()}


def _student_headings() -> list[str]:
    return [_("Name"), _("Student ID"), _("Email"), _("Section")]


def _student_cells(student: Member) -> list[object]:
    section = student.section.name if student.section else ""
    return [student.name, student.student_number, student.email or account_email(student.user), section]


def _batches(students: QuerySet[Member]) -> Iterator[list[Member]]:
    """No cursor stays open between batches, since a slow download would keep SQLite from tidying its log."""
    ids = list(students.values_list("pk", flat=True))
    for start in range(0, len(ids), STUDENTS_AT_ONCE):
        yield list(students.filter(pk__in=ids[start : start + STUDENTS_AT_ONCE]).select_related("user"))
