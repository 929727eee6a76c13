"""An assignment's settings, and arranging its activities."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.availability import held_keys
from peerlight.courses.availability.closing import note_verdicts
from peerlight.courses.availability.deadlines import Window, key_release_time
from peerlight.courses.availability.held_keys import announce_holds
from peerlight.courses.errors import Refusal
from peerlight.courses.events import grades_changed, marks_offered
from peerlight.courses.grading import audit
from peerlight.courses.models import Activity, Assignment, Attempt, Course, Question


def next_position(assignment: Assignment) -> int:
    return (assignment.activities.aggregate(last=Max("position"))["last"] or 0) + 1


def regrade(assignment: Assignment) -> None:
    """Grades are worked out from attempts when asked for, so this only tells those who keep a copy.

    Call it after changing which activities count, or a key. The audit trail works out what changed.
    """
    audit.record_activity_changes(assignment)
    grades_changed.send(assignment, None)
    announce_holds(assignment)


@transaction.atomic
def save_assignment(assignment: Assignment) -> Assignment:
    before = Assignment.objects.filter(pk=assignment.pk).first()
    if before:
        assignment.key_released_at = _key_release_time(before, assignment)
        if Window(before).closes_at != Window(assignment).closes_at:
            note_verdicts([before])
    assignment.predates_explanation_rule &= not assignment.requires_explanation
    assignment.save()
    if before and _answer_weights(before) != _answer_weights(assignment):
        marks_offered.send(assignment)
    if before and held_keys.holds_keys(assignment) and not held_keys.holds_keys(before):
        held_keys.note_start(assignment.live_activities())
    if before and audit.record_settings(before, assignment):
        regrade(assignment)
    return assignment


def _answer_weights(assignment: Assignment) -> tuple[int, int]:
    return assignment.first_answer_weight, assignment.final_answer_weight


def _key_release_time(before: Assignment, after: Assignment) -> datetime | None:
    if not Attempt.objects.filter(activity__assignment=before, answered_at__isnull=False).exists():
        return None  # only those who answer a question see its key
    is_released_now = held_keys.own_hold(Window(before)) and not held_keys.own_hold(Window(after))
    return key_release_time(before) or (timezone.now() if is_released_now else None)


def archive_assignment(assignment: Assignment) -> None:
    assignment.is_archived = True
    save_assignment(assignment)


def restore_assignment(assignment: Assignment) -> None:
    assignment.is_archived = False
    save_assignment(assignment)


def not_yet_in(assignment: Assignment, questions: QuerySet[Question]) -> QuerySet[Question]:
    return questions.exclude(pk__in=assignment.live_activities().exclude(question=None).values("question"))


@transaction.atomic
def add_questions(assignment: Assignment, questions: Iterable[Question], kind: str) -> list[Activity]:
    """A question that was removed comes back with its answers."""
    activities, counting = [], set(assignment.live_activities().values_list("pk", flat=True))
    for position, question in enumerate(questions, start=next_position(assignment)):
        activity, created = assignment.activities.get_or_create(
            question=question, defaults={"kind": kind, "position": position}
        )
        if not created:
            if activity.kind != kind and activity.attempts.exists():
                raise Refusal(_("Students have already met “%s” here as another kind of activity.") % question)
            activity.kind, activity.position, activity.is_removed = kind, position, False
            activity.save()
        activities.append(activity)
    marks_offered.send(assignment)
    if held_keys.holds_keys(assignment):
        held_keys.note_start(activity for activity in activities if activity.pk not in counting)
    regrade(assignment)
    return activities


@transaction.atomic
def remove_activity(activity: Activity) -> None:
    activity.is_removed = True
    activity.save(update_fields=["is_removed"])
    regrade(activity.assignment)


def move_activity(activity: Activity, steps: int) -> None:
    order = list(activity.assignment.live_activities())
    index = order.index(activity)
    order.insert(max(index + steps, 0), order.pop(index))
    for position, each in enumerate(order, start=1):
        each.position = position
    Activity.objects.bulk_update(order, ["position"])


def assignable_questions(course: Course) -> QuerySet[Question]:
    return course.questions.filter(is_archived=False, is_assignable=True).order_by("pk")


def activities_in_use() -> QuerySet[Activity]:
    return Activity.objects.filter(is_removed=False, assignment__is_archived=False)
