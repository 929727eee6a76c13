"""Copying content into another course. Students' work stays behind."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from django.db import models, transaction

from peerlight.courses.images import copy_images
from peerlight.courses.models import Activity, Assignment, Course, Question
from peerlight.courses.questions import draft_of, save_question
from peerlight.courses.signals import content_copied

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


def duplicate(row: Row, **changes: object) -> Row:
    """A saved row with the same values, apart from `changes` and fields that people cannot edit."""
    fields = [each for each in row._meta.concrete_fields if each.editable and not each.primary_key]
    copy = type(row)(**{each.attname: getattr(row, each.attname) for each in fields})
    for name, value in changes.items():
        setattr(copy, name, value)
    copy.save()
    return copy


@transaction.atomic
def copy_content(copies: Copies, assignments: Iterable[Assignment] = (), questions: Iterable[Question] = ()) -> Copies:
    """A question already in `copies.questions` is reused, not copied again."""
    for question in questions:
        _copy_question(question, copies)
    for assignment in assignments:
        copy_images(assignment.instructions, copies.source.pk, copies.target.pk)
        copies.assignments[assignment.pk] = duplicate(assignment, course=copies.target)
        for activity in assignment.live_activities():
            asked = _copy_question(activity.question, copies) if activity.question else None
            copies.activities[activity.pk] = duplicate(
                activity, assignment=copies.assignments[assignment.pk], question=asked
            )
    content_copied.send(Course, copies=copies)
    return copies


def _copy_question(question: Question, copies: Copies) -> Question:
    if question.pk not in copies.questions:
        draft = draft_of(question)
        texts = [draft.stem, draft.expert_explanation, *(choice.text for choice in draft.choices)]
        copy_images(" ".join(texts), copies.source.pk, copies.target.pk)
        fresh = replace(draft, choices=[replace(choice, id=None) for choice in draft.choices])
        copies.questions[question.pk] = save_question(Question(course=copies.target), fresh)
        copies.choices.update(zip(question.version.options, copies.questions[question.pk].version.options, strict=True))
    return copies.questions[question.pk]
