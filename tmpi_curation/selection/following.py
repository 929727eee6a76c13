"""How the pools follow what happens in a course."""

from peerlight.courses.copying.content import Copies
from peerlight.courses.models import Choice, Course, Question, QuestionVersion
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE, REFIT_QUESTION
from tmpi_curation.models import CourseRanking, Explanation
from tmpi_curation.selection.reuse import carry_best_explanations
from tmpi_curation.selection.samples import add_samples, sync_samples


def follow_question(question: Question, previous: QuestionVersion | None) -> None:
    sync_samples(question)
    if question.explanations.exists():
        enqueue(REFIT_QUESTION, question.pk)


def choices_argued_for(question: Question) -> set[int | None]:
    """Samples are left out, since the editor moves them with their choice."""
    written = question.explanations.exclude(origin=Explanation.Origin.SAMPLE)
    return set(written.values_list("choice", flat=True).distinct())


def pool_samples(course: Course, choices: list[Choice]) -> None:
    add_samples(choices)
    enqueue(REFIT_COURSE, course.pk)


def follow_roster(course: Course) -> None:
    enqueue(REFIT_COURSE, course.pk)


def follow_copy(copies: Copies) -> None:
    if copies.is_whole_course:
        chosen = CourseRanking.of(copies.source.pk)
        CourseRanking.objects.update_or_create(
            course=copies.target, defaults={"method": chosen.method, "policy": chosen.policy}
        )
    if copies.carries_explanations:
        carry_best_explanations(copies)
