"""A later quiz, which asks an assignment's questions again to measure retention."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from highlights.kinds import LATER_QUIZ
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.availability.deadlines import Window
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Assignment, Question

LATER_QUIZ_STAYS_OPEN = timedelta(days=7)


def retention_questions(assignment: Assignment) -> QuerySet[Question]:
    """Those that a later quiz would ask again: they belong to a reading and have a right answer."""
    asked = assignment.live_activities().exclude(kind=LATER_QUIZ.name).values("question")
    questions = Question.objects.filter(pk__in=asked, reading_link__isnull=False, choices__is_correct=True)
    return questions.distinct().order_by("pk")


def coming_later_quizzes(assignment: Assignment) -> list[Assignment]:
    """Those that ask any of its questions again and have not closed."""
    asking = Activity.objects.filter(
        question__in=retention_questions(assignment), kind=LATER_QUIZ.name, is_removed=False
    )
    quizzes = Assignment.objects.filter(pk__in=asking.values("assignment"), is_archived=False)
    return [quiz for quiz in quizzes if not Window(quiz).has_closed]


def unscheduled_questions(assignment: Assignment, coming: list[Assignment]) -> QuerySet[Question]:
    scheduled = Activity.objects.filter(assignment__in=coming, kind=LATER_QUIZ.name, is_removed=False)
    return retention_questions(assignment).exclude(pk__in=scheduled.values("question"))


@transaction.atomic
def schedule_later_quiz(assignment: Assignment, days: int) -> Assignment:
    """It is graded for taking part alone, so that nobody has a reason to look the answers up."""
    coming = coming_later_quizzes(assignment)
    if not (questions := list(unscheduled_questions(assignment, coming))):
        if coming:
            raise Refusal(_("These questions are already scheduled, in “%(title)s”.") % {"title": coming[0].title})
        raise Refusal(_("This assignment has no questions that belong to a reading."))
    opens_at = timezone.localtime(assignment.due_at or timezone.now()) + timedelta(days=days)
    later = Assignment.objects.create(
        course_id=assignment.course_id,
        title=(_("Later quiz: %(title)s") % {"title": assignment.title})[:200],
        instructions=_("Answer from memory, without going back to the reading. Only taking part counts."),
        is_published=assignment.is_published,
        opens_at=opens_at,
        due_at=max(opens_at, timezone.now()) + LATER_QUIZ_STAYS_OPEN,
        asks_confidence=assignment.asks_confidence,
        completion_weight=100,
        final_answer_weight=0,
    )
    add_questions(later, questions, LATER_QUIZ.name)
    return later
