"""Putting readings and their questions into assignments."""

from collections.abc import Iterable

from django.db import transaction

from highlights.kinds import READING
from highlights.models import AssignedReading, Reading
from highlights.readings.library import questions_of
from peerlight.courses.assignments.arranging import add_questions, next_position, regrade
from peerlight.courses.models import Activity, Assignment


@transaction.atomic
def assign_readings(assignment: Assignment, readings: Iterable[Reading], question_kind: str = "") -> None:
    """Each reading is followed by its questions, unless `question_kind` is empty."""
    for reading in readings:
        _add_reading(assignment, reading)
        if question_kind:
            assigned = assignment.live_activities().exclude(question=None).values("question")
            questions = questions_of(reading).filter(is_assignable=True).exclude(pk__in=assigned)
            add_questions(assignment, questions, question_kind)
    regrade(assignment)


def _add_reading(assignment: Assignment, reading: Reading) -> None:
    """One that was removed comes back with the record of who had read it."""
    activity = assignment.activities.filter(assigned_reading__reading=reading).first()
    if activity is None:
        activity = Activity.objects.create(
            assignment=assignment, kind=READING.name, label=reading.title, position=next_position(assignment)
        )
        AssignedReading.objects.create(activity=activity, reading=reading)
    elif activity.is_removed:
        activity.is_removed, activity.position = False, next_position(assignment)
        activity.save()
