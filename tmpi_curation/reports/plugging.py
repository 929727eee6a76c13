"""Where the briefing and the reports behind it attach to a course."""

from typing import Any

from django.dispatch import receiver
from django.template.loader import render_to_string

from peerlight.courses.assignments.held_keys import has_held_answers
from peerlight.courses.models import Assignment, Course, Member, Question
from peerlight.courses.plugins import PANELS, PERSONAL_DATA
from peerlight.courses.signals import grades_changed, question_saved, roster_changed
from tmpi_curation.reports.course.students import reason_for
from tmpi_curation.reports.freshness import mark_stale
from tmpi_curation.reports.insight.habits import Kind


@receiver(question_saved)
def follow_question(question: Question, **kwargs: Any) -> None:
    mark_stale(question.course_id)


@receiver(roster_changed)
def follow_roster(course: Course, **kwargs: Any) -> None:
    mark_stale(course.pk)


@receiver(grades_changed)
def follow_assignment(assignment: Assignment, member_ids: list[int] | None, **kwargs: Any) -> None:
    """A change for everyone means that the assignment itself has changed."""
    if member_ids is None:
        mark_stale(assignment.course_id)


def habits_of(member: Member) -> list[str]:
    """Two of them count wrong answers, and so wait for any key that is held back."""
    waiting = [Kind.STICKS, Kind.OVERCONFIDENT] if has_held_answers(member) else []
    return [reason_for(habit) for habit in member.habits.exclude(kind__in=waiting)]


PANELS["assignment_actions"].append(lambda context: render_to_string("peerlight/reports/parts/link.html", context))
PERSONAL_DATA["habits"] = habits_of
