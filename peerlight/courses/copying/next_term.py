from datetime import date, datetime, timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import transaction
from django.utils.translation import gettext as _

from peerlight.courses.assignments.arranging import assignable_questions
from peerlight.courses.copying.content import Copies, copy_content, duplicate
from peerlight.courses.course.saving import start_course
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Course
from peerlight.courses.web.access import Caller, may_start_courses

# A mistyped year would otherwise push dates past what can be stored.
YEARS: list[Any] = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2200, 1, 1))]


def first_date(course: Course) -> date | None:
    """The day on which its earliest assignment opens or is due."""
    times = course.assignments.filter(is_archived=False).values_list("opens_at", "due_at")
    return min((moment.astimezone(course.zone).date() for pair in times for moment in pair if moment), default=None)


def require_account(teacher: Caller) -> None:
    """Someone who came from an LMS has no account that could own the new course."""
    if not may_start_courses(teacher):
        raise Refusal(_("Copy this course in your LMS instead. Its activities come along at the first launch."))


@transaction.atomic
def roll_over(
    course: Course, teacher: Caller, *, title: str, carries_explanations: bool, starts_on: date | None = None
) -> Course:
    require_account(teacher)
    target = start_course(duplicate(course, title=title, is_over=False), teacher).course
    copies = Copies(course, target, is_whole_course=True, carries_explanations=carries_explanations)
    questions = assignable_questions(course).only("course")
    copy_content(copies, course.assignments.filter(is_archived=False), questions)
    if starts_on and (began := first_date(course)):
        for assignment in copies.assignments.values():
            assignment.opens_at, assignment.due_at = (
                _shifted(t, starts_on - began, course) for t in (assignment.opens_at, assignment.due_at)
            )
            assignment.save(update_fields=["opens_at", "due_at"])
    return target


def _shifted(moment: datetime | None, days: timedelta, course: Course) -> datetime | None:
    """On the course's clock, so that 23:00 stays 23:00 across a daylight-saving change."""
    return moment.astimezone(course.zone) + days if moment else None
