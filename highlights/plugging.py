"""Where readings attach to a course: its signals, its pages and its exports."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from highlights import panels
from highlights.annotations import exports, privacy
from highlights.annotations.merging import merge_members
from highlights.kinds import PREDICT_COURSE, PREDICT_STUDENT
from highlights.models import QuestionLink
from highlights.readings.copying import copy_readings
from highlights.readings.library import forget_matches
from peerlight.courses import signals
from peerlight.courses.copying.content import Copies
from peerlight.courses.models import Assignment, Attempt, Course, Member, Question
from peerlight.courses.plugins import PANELS, PERSONAL_DATA, RESEARCH_TABLES, TABS, Tab
from peerlight.courses.web.access import EVERYONE
from peerlight.jobs.queueing import enqueue


@receiver(signals.first_answer_recorded)
def follow_answer(attempt: Attempt, **kwargs: Any) -> None:
    if QuestionLink.objects.filter(question=attempt.question_id).exists():
        enqueue(PREDICT_STUDENT, attempt.member_id)


@receiver(signals.question_saved)
def follow_question(question: Question, **kwargs: Any) -> None:
    forget_matches(QuestionLink.objects.filter(question=question), question.course_id)


@receiver(signals.grades_changed)
def follow_assignment(assignment: Assignment, member_ids: list[int] | None, **kwargs: Any) -> None:
    """A change for everyone means that the assignment itself changed, which can bring a reading into use."""
    if member_ids is None:
        _predict_for(assignment.course_id)


@receiver(signals.roster_changed)
def follow_roster(course: Course, **kwargs: Any) -> None:
    _predict_for(course.pk)


@receiver(signals.content_copied)
def follow_copy(copies: Copies, **kwargs: Any) -> None:
    copy_readings(copies)


@receiver(signals.members_merged)
def follow_merge(kept: Member, absorbed: Member, **kwargs: Any) -> None:
    merge_members(kept, absorbed)


@receiver(signals.member_erased)
def follow_erasure(member: Member, **kwargs: Any) -> None:
    privacy.erase(member)


def _predict_for(course_id: int) -> None:
    if QuestionLink.objects.filter(reading__course=course_id).exists():
        enqueue(PREDICT_COURSE, course_id)


TABS.append(Tab(_("Readings"), "peerlight:readings", EVERYONE, order=30))
PANELS["course_bar"].append(panels.outbox)
PANELS["before_answer"].append(panels.before_answer)
PANELS["after_question"].append(panels.after_question)
PANELS["question"].append(panels.question_section)
PANELS["assignment"].append(panels.later_quiz)
PANELS["briefing_question"].append(panels.briefing_question)
PANELS["report_actions"].append(panels.report_actions)
PANELS["student_history"].append(panels.student_history)
PERSONAL_DATA["highlights"] = privacy.highlights_of
PERSONAL_DATA["readings_opened"] = privacy.openings_of
RESEARCH_TABLES.append(exports.answer_set)
