"""Changing how earlier answers count, and foreseeing what that does to grades."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from peerlight.courses.assignments.arranging import regrade
from peerlight.courses.grading import audit
from peerlight.courses.grading.grades import Grade, grade_assignment
from peerlight.courses.models import Assignment, Question
from peerlight.courses.models.courses import counted
from peerlight.courses.questions.editing import EarlierAnswers, Edit, Marks

# A smaller move of a percentage is only the order in which its parts were added.
DIGITS = 6


class Effect(NamedTuple):
    """A grade is one student's, on one assignment."""

    value: EarlierAnswers
    rise: int
    fall: int
    # Answers that would count differently, from students who have yet to finish.
    unfinished: int

    @property
    def is_felt(self) -> bool:
        return any((self.rise, self.fall, self.unfinished))


def effects_of(edit: Edit) -> list[Effect]:
    """Each option is tried and rolled back, so that the figures allow for all that a real grade does."""
    before, effects = _grades(edit.question), []
    for option in edit.options:
        marks = edit.marks(option)
        with transaction.atomic():
            store_marks(edit.question, marks)
            after = _grades(edit.question)
            transaction.set_rollback(True)
        moves = [round(after[whose].percent - grade.percent, DIGITS) for whose, grade in before.items()]
        rise, fall = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
        effects.append(Effect(option, rise, fall, _unfinished(edit, marks, before.values())))
    return effects


def store_marks(question: Question, marks: Marks) -> None:
    question.choices.update(is_correct=Q(pk__in=marks.correct) if marks.correct else False)
    versions = defaultdict(list)
    for version_id, marking in marks.markings.items():
        versions[marking].append(version_id)
    for marking, ids in versions.items():
        question.versions.filter(pk__in=ids).update(marking=marking)


def announce_marks(edit: Edit, marks: Marks) -> None:
    """To the audit trail, and to those who keep a copy of grades. `regrade` notes a moved key by itself."""
    question = edit.question
    in_full = {
        version.pk: not marks.key_of(version).is_graded
        for version in edit.answered
        if marks.markings.get(version.pk, version.marking) != version.marking
        and marks.key_of(version).is_graded != question.key_of(version).is_graded
    }
    touched = question.attempts.filter(version__in=in_full).values_list("activity__assignment", "version").distinct()
    for assignment_id, after in sorted({(assignment_id, in_full[pk]) for assignment_id, pk in touched}):
        about = {"assignment_id": assignment_id, "subject": question.title}
        audit.record(question.course_id, audit.Kind.CREDIT, before=not after, after=after, **about)
    for assignment in Assignment.objects.filter(activities__question=question):
        regrade(assignment)


def _grades(question: Question) -> dict[tuple[int, int], Grade]:
    answers = question.attempts.filter(counted("member"), version__isnull=False)
    students = set(answers.values_list("member", flat=True))
    return {
        (assignment.pk, member_id): grade
        for assignment in Assignment.objects.filter(pk__in=answers.values("activity__assignment"), is_archived=False)
        for member_id, grade in grade_assignment(assignment, for_staff=True).items()
        if member_id in students and not grade.is_excused
    }


def _unfinished(edit: Edit, marks: Marks, grades: Iterable[Grade]) -> int:
    """An answer whose assignment has closed is in its grade already."""
    unmarked = {each.attempt_id for grade in grades for each in grade.outcomes.values() if not each.is_finished}
    keys = {version.pk: (edit.question.key_of(version), marks.key_of(version)) for version in edit.answered}
    waiting = edit.question.attempts.filter(version__in=keys, finished_at=None)
    return sum(
        pk in unmarked and len({key.is_right(choice_id) is False for key in keys[version_id]}) > 1
        for pk, version_id, choice_id in waiting.values_list("pk", "version", "first_choice")
    )
