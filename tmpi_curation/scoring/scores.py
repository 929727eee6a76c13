"""Scoring a question's screened texts. The models run outside any transaction, and each write is small."""

import numpy as np
from django.db.models import QuerySet

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.ml.arrays import Floats
from tmpi_curation.kinds import EXPLANATIONS_LANE
from tmpi_curation.models import Explanation, TextScore
from tmpi_curation.models.texts import scorable
from tmpi_curation.scoring.scorers import Scorer, scorer_for, topic_of

# The most that one fast run takes on, so that a backlog delays no ranking by more than a few seconds.
BATCH = 200
# A new text is scored among this many of the first.
SCORED_WITH = 100


def score_some(question: Question) -> bool:
    """One bounded batch for the fast queue, which never waits for a model. True if another run is needed."""
    _drop_lapsed_scores(question)
    if _unscored(question.explanations.all()).exists() and (scorer := _scorer(question, wait=False)):
        return _score_batch(question, scorer) == BATCH
    return False


def score_all(question: Question) -> None:
    """For the nightly queue: every score then comes from the right model, and is relative to the whole class."""
    _drop_lapsed_scores(question)
    if scorer := _scorer(question, wait=True):
        _score_all(question, scorer)


def questions_to_score(explanations: QuerySet[Explanation]) -> set[int]:
    """Those among whose `explanations` some lack a score, and whose model is ready."""
    questions = Question.objects.filter(pk__in=_unscored(explanations).values("question"))
    return {question.pk for question in questions.select_related("course", "latest") if _scorer(question, wait=False)}


def _scorer(question: Question, *, wait: bool) -> Scorer | None:
    return scorer_for(question.course.discipline, question, wait=wait) if options.ENCODER else None


def _unscored(explanations: QuerySet[Explanation]) -> QuerySet[Explanation]:
    """A provisional text waits for its full screening, which embeds it."""
    return explanations.filter(scorable(), text_score=None).exclude(verdict=Explanation.Verdict.PROVISIONAL)


def _drop_lapsed_scores(question: Question) -> None:
    """Of texts since withheld or erased. Looking first spares most runs a write."""
    lapsed = question.explanations.filter(~scorable(), text_score__isnull=False)
    if lapsed.exists():
        with share_course(question.course_id, EXPLANATIONS_LANE):
            TextScore.objects.filter(explanation__in=lapsed).delete()


def _score_batch(question: Question, scorer: Scorer) -> int:
    """Scores are relative, so new texts are scored among a fixed few, and put on those few's scale."""
    new = dict(_unscored(question.explanations.all()).order_by("pk").values_list("pk", "text")[:BATCH])
    scored = question.explanations.filter(scorable(), text_score__isnull=False).order_by("pk")
    others = list(scored.values_list("pk", "text", "text_score__value")[:SCORED_WITH]) if scorer.compares_texts else []
    values = scorer.score([*new.values(), *(text for _, text, _ in others)], topic_of(question))
    ids = [*new, *(pk for pk, _, _ in others)]
    if len(others) == SCORED_WITH:
        values += np.mean([value for _, _, value in others]) - values[len(new) :].mean()
        ids = list(new)
    _store(question, ids, values, scorer)
    return len(new)


def _score_all(question: Question, scorer: Scorer) -> None:
    current = question.explanations.filter(scorable())
    settled = {"text_score__scored_with": current.count()} if scorer.compares_texts else {}
    stale = current.exclude(text_score__version=scorer.label, **settled)
    if stale.exists():
        texts = dict((current if scorer.compares_texts else stale).order_by("pk").values_list("pk", "text"))
        _store(question, list(texts), scorer.score(list(texts.values()), topic_of(question)), scorer)


def _store(question: Question, ids: list[int], values: Floats, scorer: Scorer) -> None:
    """`values` goes on past `ids` where some texts were there only for comparison."""
    scores = [TextScore(pk, value, scorer.label, len(values)) for pk, value in zip(ids, values.tolist(), strict=False)]
    for start in range(0, len(scores), BATCH):
        with share_course(question.course_id, EXPLANATIONS_LANE):
            TextScore.objects.bulk_create(
                scores[start : start + BATCH],
                update_conflicts=True,
                unique_fields=["explanation"],
                update_fields=["value", "version", "scored_with"],
            )
