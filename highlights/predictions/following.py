"""How predictions follow what happens in a course."""

from collections.abc import Collection

from highlights.kinds import PREDICT_COURSE, PREDICT_STUDENT
from highlights.models import QuestionLink
from highlights.readings.library import forget_matches
from peerlight.courses.models import Assignment, Attempt, Course, Question, QuestionVersion
from peerlight.jobs.queueing import enqueue


def follow_answer(attempt: Attempt) -> None:
    if QuestionLink.objects.filter(question=attempt.question_id).exists():
        enqueue(PREDICT_STUDENT, attempt.member_id)


def follow_question(question: Question, previous: QuestionVersion | None) -> None:
    forget_matches(QuestionLink.objects.filter(question=question), question.course_id)


def follow_assignment(assignment: Assignment, member_ids: Collection[int] | None) -> None:
    """A change to the assignment itself can bring a reading into use."""
    if member_ids is None:
        _predict_for(assignment.course_id)


def follow_roster(course: Course) -> None:
    _predict_for(course.pk)


def _predict_for(course_id: int) -> None:
    if QuestionLink.objects.filter(reading__course=course_id).exists():
        enqueue(PREDICT_COURSE, course_id)
