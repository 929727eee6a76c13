"""Each question that has explanations, by the asking that its report opens on."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from peerlight.courses.models import Question
from tmpi_curation.counting.askings import Asking, askings_of, unassigned
from tmpi_curation.reports.course.quality import counts_of
from tmpi_curation.reports.question.choosing import activities_asking, latest_of


class QuestionSummary(NamedTuple):
    asking: Asking
    question: Question
    students: int
    # None for an opinion question, and before anyone has finished.
    first_right_percent: float | None
    second_right_percent: float | None


def summarise_questions(questions: QuerySet[Question]) -> list[QuestionSummary]:
    pooled = list(questions.filter(is_archived=False, pool__isnull=False).order_by("pk"))
    askings = defaultdict(list)
    for asking in askings_of(list(activities_asking(pooled)), with_unfinished=True):
        askings[asking.question].append(asking)
    for asking in unassigned([question for question in pooled if question not in askings]):
        askings[asking.question].append(asking)
    return [_summary(latest_of(askings[question])) for question in pooled]


def _summary(asking: Asking) -> QuestionSummary:
    counts = counts_of(asking)
    return QuestionSummary(
        asking, asking.question, counts.students, counts.first_right_percent, counts.final_right_percent
    )
