"""What the nightly rebuild of a course's reports reads, so that a night can tell that nothing has changed."""

from collections.abc import Iterable, Iterator

from django.db.models import Count, Max
from django.utils import timezone

from peerlight.courses.availability.deadlines import Window, Windows
from peerlight.courses.models import (
    Activity,
    Adjustment,
    Assignment,
    Attempt,
    Choice,
    Course,
    Member,
    Question,
    QuestionVersion,
)
from tmpi_curation.models import ModelState, Pool


def of_course(scope: str) -> list[Iterable[object]]:
    course_id = int(scope)
    assignments = Assignment.objects.filter(course=course_id)
    finished = Attempt.objects.filter(activity__assignment__course=course_id, finished_at__isnull=False)
    return [
        Course.objects.filter(pk=course_id).values_list("time_zone"),
        Member.objects.filter(course=course_id).values_list("pk", "role", "is_active", "is_test", "section"),
        Question.objects.filter(course=course_id).values_list("pk", "latest"),
        Choice.objects.filter(question__course=course_id).values_list("pk", "is_correct"),
        QuestionVersion.objects.filter(question__course=course_id).values_list("pk", "marking"),
        assignments.values_list("pk", "due_at", "is_published", "is_archived"),
        Activity.objects.filter(assignment__course=course_id).values_list("pk", "assignment", "is_removed"),
        Adjustment.objects.filter(assignment__course=course_id).values_list("assignment", "member"),
        _deadlines_passed(list(assignments.order_by("pk"))),
        # A finished attempt never changes, so these two tell of every one that is added or erased.
        finished.aggregate(Count("pk"), Max("finished_at")).values(),
        # Every vote, decision and erasure refits its question's pool.
        Pool.objects.filter(question__course=course_id).values_list("pk", "as_of"),
        # An encoder that failed is tried again, and one that has come back has reasoning to group.
        ModelState.objects.filter(state=ModelState.State.FAILED).values_list("pk", "failures"),
    ]


def _deadlines_passed(assignments: list[Assignment]) -> Iterator[object]:
    """A student can come to have stopped through time alone."""
    windows, now = Windows(assignments), timezone.now()
    for assignment in assignments:
        own = {member: windows.of(assignment, member) for member in windows.with_more_time(assignment)}
        for member, window in {0: Window(assignment), **own}.items():
            if window.due_at and window.due_at <= now:
                yield assignment.pk, member, window.due_at
