"""Screening and scoring a question's texts. The models run outside any transaction, and each write is small."""

from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue_all
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder
from tmpi_curation.kinds import EXPLANATIONS_LANE, REFIT_QUESTION
from tmpi_curation.models import Explanation, TextScore
from tmpi_curation.models.records import from_the_class
from tmpi_curation.models.texts import scorable
from tmpi_curation.scoring.crowding import Stopwatch, is_crowded
from tmpi_curation.scoring.loading import NotLoaded, loaded_encoder, wait_briefly
from tmpi_curation.scoring.scorers import Scorer, scorer_for, topic_of
from tmpi_curation.screening.verdicts import UNSCREENED, class_names, question_words, record_verdicts
from tmpi_curation.text.screening.screen import Screen

Verdict = Explanation.Verdict

# The most that one fast run takes on, so that a backlog delays no ranking by more than a few seconds.
BATCH = 200
# Where a rush outruns the encoder, a run embeds for this long, and texts that have waited pass on the other checks.
EMBEDDING_SECONDS = 2
EMBEDDED_AT_ONCE = 8
LONGEST_WAIT = timedelta(seconds=3)
# A new text is checked against this many of the latest for copying, and is scored among this many of the first.
MOST_EARLIER = 2000
SCORED_WITH = 100


def read_new_texts(question: Question) -> bool:
    """For the fast queue, so it never waits for a model. False if it left some for another run."""
    if is_crowded():
        _pass_provisionally(question, timezone.now())
        explanations = question.explanations.all()
        return not (explanations.filter(verdict__in=UNSCREENED).exists() or _unscored(explanations).exists())
    has_screened_all, scored = _screen_batch(question, wait=False), 0
    _drop_lapsed_scores(question)
    if is_crowded():
        return False
    if _unscored(question.explanations.all()).exists() and (scorer := _scorer(question, wait=False)):
        scored = _score_batch(question, scorer)
    return has_screened_all and scored < BATCH


def read_all_texts(question: Question) -> None:
    """For the nightly queue: every score then comes from the right model, and is relative to the whole class."""
    screen_all(question)
    _drop_lapsed_scores(question)
    if scorer := _scorer(question, wait=True):
        _score_all(question, scorer)


def screen_all(question: Question) -> None:
    while not _screen_batch(question, wait=True):
        pass


def catch_up(job: Job) -> None:
    """Looks in on a model that was loading or unavailable, then refits the questions that had to do without it."""
    if not options.ENCODER:
        return
    wait_briefly(1)
    try:
        loaded_encoder(wait=False)
    except NotLoaded:
        job.report(1, gettext("The encoder is not ready yet"))
        return
    # Imports can be large, so they are left to the nightly queue.
    written = Explanation.objects.exclude(origin=Explanation.Origin.IMPORTED)
    behind = set(written.filter(verdict__in=UNSCREENED).values_list("question", flat=True).distinct())
    unscored = Question.objects.filter(pk__in=_unscored(written.filter(author__isnull=False)).values("question"))
    behind |= {question.pk for question in unscored.select_related("course", "latest") if _scorer(question, wait=False)}
    enqueue_all(REFIT_QUESTION, behind)
    job.report(1, gettext("Queued %(count)s questions") % {"count": len(behind)})


def _screen_batch(question: Question, *, wait: bool) -> bool:
    """False if more are waiting. What passes without the encoder is provisional, and is screened again later."""
    waiting = question.explanations.filter(verdict__in=UNSCREENED)
    if not waiting.exists():
        return True
    encoder = None
    if options.ENCODER:
        with suppress(NotLoaded):
            encoder = loaded_encoder(wait=wait)
    passing = Verdict.PROVISIONAL if options.ENCODER and not encoder else Verdict.PASSED
    texts = _oldest(waiting.exclude(verdict=passing), BATCH)
    taken = _embedded_in_time(encoder, texts) if encoder and not wait else texts
    _screen(question, taken, encoder, passing)
    if len(taken) < len(texts):
        _pass_provisionally(question, timezone.now() - LONGEST_WAIT)
    return len(taken) == len(texts) < BATCH


def _pass_provisionally(question: Question, written_before: datetime) -> None:
    late = question.explanations.filter(verdict=Verdict.PENDING, created_at__lt=written_before)
    _screen(question, _oldest(late, MOST_EARLIER), None, Verdict.PROVISIONAL)


def _oldest(explanations: QuerySet[Explanation], count: int) -> dict[int, str]:
    return dict(explanations.order_by("pk").values_list("pk", "text")[:count])


def _embedded_in_time(encoder: Encoder, texts: dict[int, str]) -> dict[int, str]:
    """The first few, whose vectors are then in the cache. How many depends on how busy the machine is."""
    rows, watch = list(texts.items()), Stopwatch()
    for end in range(EMBEDDED_AT_ONCE, len(rows), EMBEDDED_AT_ONCE):
        encoder.sentence_vectors([text for _, text in rows[end - EMBEDDED_AT_ONCE : end]])
        if watch.seconds > EMBEDDING_SECONDS or watch.finds_crowding():
            return dict(rows[:end])
    return texts


def _screen(question: Question, texts: dict[int, str], encoder: Encoder | None, passing: Verdict) -> None:
    if not texts:
        return
    peers = question.explanations.filter(from_the_class(), is_shared=True, verdict__in=[Verdict.PASSED, passing])
    topic, (_, choices) = topic_of(question), question_words(question.version)
    reasons = Screen(encoder).check(
        list(texts.values()),
        earlier=list(peers.order_by("-pk").values_list("text", flat=True)[:MOST_EARLIER])[::-1],
        question=topic.prompt,
        choices=choices,
        expert=topic.expert,
        names=class_names(question.course_id),
    )
    with share_course(question.course_id, EXPLANATIONS_LANE):
        record_verdicts(dict(zip(texts, reasons, strict=True)), passing)


def _scorer(question: Question, *, wait: bool) -> Scorer | None:
    return scorer_for(question.course.discipline, question, wait=wait) if options.ENCODER else None


def _unscored(explanations: QuerySet[Explanation]) -> QuerySet[Explanation]:
    """A provisional text waits for its full screening, which embeds it."""
    return explanations.filter(scorable(), text_score=None).exclude(verdict=Verdict.PROVISIONAL)


def _drop_lapsed_scores(question: Question) -> None:
    """Of texts since withheld or erased. Looking first spares most runs a write."""
    lapsed = question.explanations.filter(~scorable(), text_score__isnull=False)
    if lapsed.exists():
        with share_course(question.course_id, EXPLANATIONS_LANE):
            TextScore.objects.filter(explanation__in=lapsed).delete()


def _score_batch(question: Question, scorer: Scorer) -> int:
    """Scores are relative, so new texts are scored among a fixed few, and put on those few's scale."""
    new = _oldest(_unscored(question.explanations.all()), BATCH)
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
