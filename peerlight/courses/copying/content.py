"""Copying content into another course. Students' work stays behind."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from django.db import models, transaction

from peerlight.courses.models import Activity, Assignment, Course, Question
from peerlight.courses.models.assignments import live_activities
from peerlight.courses.plugins import Hook
from peerlight.courses.questions.images import copy_images
from peerlight.courses.questions.saving import copy_questions, with_parts

Row = TypeVar("Row", bound=models.Model)


@dataclass
class Copies:
    """The new rows, by the ids of their originals."""

    source: Course
    target: Course
    # Features then also copy what no assignment uses.
    is_whole_course: bool = False
    # Only a teacher's own move to the next term brings explanations along, and only where their authors agreed.
    carries_explanations: bool = False
    questions: dict[int, Question] = field(default_factory=dict)
    choices: dict[int, int] = field(default_factory=dict)
    assignments: dict[int, Assignment] = field(default_factory=dict)
    activities: dict[int, Activity] = field(default_factory=dict)


# Before a whole course is copied. A receiver returns the ids of the assignments that next term has no use for.
assignments_left_behind: Hook[[Course], set[int]] = Hook()
# Each feature now adds its own part of the content. It only reads the `Copies`, which the others get too.
content_copied: Hook[[Copies], None] = Hook()


def duplicate(row: Row, **changes: object) -> Row:
    """A saved row with the same values, apart from `changes` and fields that people cannot edit."""
    copy = _unsaved_copy(row, **changes)
    copy.save()
    return copy


@transaction.atomic
def copy_content(copies: Copies, assignments: Iterable[Assignment] = (), questions: Iterable[Question] = ()) -> Copies:
    """A question already in `copies.questions` is reused, not copied again."""
    left_behind = set().union(*assignments_left_behind.send(copies.source)) if copies.is_whole_course else set()
    originals = [assignment for assignment in assignments if assignment.pk not in left_behind]
    activities = list(live_activities(originals))
    asked = {activity.question_id for activity in activities if activity.question_id}
    _copy_questions(asked.union(question.pk for question in questions) - set(copies.questions), copies)
    for assignment in originals:
        copy_images(assignment.instructions, copies.source.pk, copies.target.pk)
        requires = assignment.requires_explanation or assignment.predates_explanation_rule
        copies.assignments[assignment.pk] = duplicate(assignment, course=copies.target, requires_explanation=requires)
    new_activities = Activity.objects.bulk_create(
        _unsaved_copy(
            each,
            assignment=copies.assignments[each.assignment_id],
            question=copies.questions.get(each.question_id or 0),
        )
        for each in activities
    )
    copies.activities.update(zip((each.pk for each in activities), new_activities, strict=True))
    content_copied.send(copies)
    return copies


def _copy_questions(ids: set[int], copies: Copies) -> None:
    originals = list(with_parts(Question.objects.filter(pk__in=ids)))
    for original, copy in zip(originals, copy_questions(copies.target, originals), strict=True):
        copies.questions[original.pk] = copy
        copies.choices.update(zip(original.version.options, copy.version.options, strict=True))


def _unsaved_copy(row: Row, **changes: object) -> Row:
    fields = [each for each in row._meta.concrete_fields if each.editable and not each.primary_key]
    copy = type(row)(**{each.attname: getattr(row, each.attname) for each in fields})
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy
