"""Storing soundness. The encoder judges every explanation of a right answer, and the slow model only contenders."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.db.models import F, Q

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.ml.encoder import Encoder, text_digest
from tmpi_curation.judging.grounds import grounds_for, judged_choices
from tmpi_curation.judging.inferring import loaded_entailment, still_stand
from tmpi_curation.kinds import EXPLANATIONS_LANE, JUDGE_QUESTION, REFIT_QUESTION
from tmpi_curation.model_loading import Loaded, NotLoaded, StillLoading, loaded_encoder
from tmpi_curation.models import Explanation, Soundness
from tmpi_curation.models.rankings import BEST_FIRST
from tmpi_curation.models.records import showable
from tmpi_curation.models.texts import scorable
from tmpi_curation.text.soundness.heads import shipped_version
from tmpi_curation.text.soundness.judge import Grounds, Judge

# So many of the most convincing, and so many of the soundest.
CONTENDERS = 30
# The most that one run takes on for a choice, so that grades and mail on the same queue wait only seconds.
QUICK_BATCH, CLOSE_BATCH = 500, 40
LOOK_AGAIN_SECONDS = 20


class _Row(NamedTuple):
    pk: int
    text: str
    basis: str | None


def judge_question(job: Job) -> None:
    question = Question.objects.select_related("latest").filter(pk=job.scope).first()
    if not question or not options.ENCODER:
        return
    if not (encoder := _once_loaded(question, partial(loaded_encoder, wait=False))):
        return
    choices = judged_choices(question)
    judged = Q(choice__in=choices) & scorable() & ~Q(verdict=Explanation.Verdict.PROVISIONAL)
    lapsed = question.explanations.filter(~judged, soundness__isnull=False)
    if lapsed.exists():
        with share_course(question.course_id, EXPLANATIONS_LANE):
            Soundness.objects.filter(explanation__in=lapsed).delete()
    if sum(_judge_choice(question, choice, judged, encoder) for choice in choices):
        # The refit publishes them, and then queues this job again for whatever is left.
        enqueue(REFIT_QUESTION, question.pk)
    job.report(1, question.title)


def _judge_choice(question: Question, choice: int, judged: Q, encoder: Encoder) -> int:
    """How many it has taken on."""
    explanations = question.explanations.filter(judged, choice=choice)
    columns = explanations.values_list("pk", "text", "soundness__basis")
    rows = list(map(_Row._make, columns.order_by("pk")))
    if not rows:
        return 0
    texts = {row.pk: row.text for row in rows}
    grounds = grounds_for(question, choice, encoder)
    quick, close = _basis(grounds, ""), _basis(grounds, options.ENTAILMENT_MODEL)
    stale = [row for row in rows if row.basis not in (quick, close)][:QUICK_BATCH]
    _store(question, texts, stale, Judge(encoder), grounds, quick)
    if not grounds.statements or close == quick:
        return len(stale)
    orders = BEST_FIRST, [F("soundness__value").desc(nulls_last=True), F("pk").asc()]
    contenders = {_Row(*row) for order in orders for row in columns.filter(showable()).order_by(*order)[:CONTENDERS]}
    unread = sorted(row for row in contenders if row.basis != close and row.pk in texts)[:CLOSE_BATCH]
    if unread and (entailment := _once_loaded(question, partial(loaded_entailment, question, texts, wait=False))):
        _store(question, texts, unread, Judge(encoder, entailment), grounds, close)
        return len(stale) + len(unread)
    return len(stale)


def _once_loaded(question: Question, load: Callable[[], Loaded]) -> Loaded | None:
    try:
        return load()
    except StillLoading:
        enqueue(JUDGE_QUESTION, question.pk, wait_seconds=LOOK_AGAIN_SECONDS)
    except NotLoaded:
        pass
    return None


def _basis(grounds: Grounds, entailment_model: str) -> str:
    return text_digest(repr((shipped_version(), options.ENCODER, entailment_model, grounds)))


def _store(
    question: Question, texts: dict[int, str], rows: list[_Row], judge: Judge, grounds: Grounds, basis: str
) -> None:
    """Nothing, if the question was edited or a text erased while the models ran. Either has queued another run."""
    if not rows:
        return
    values = judge.soundness([row.text for row in rows], grounds).tolist()
    with share_course(question.course_id, EXPLANATIONS_LANE):
        now = Question.objects.get(pk=question.pk)
        if (now.latest_id, now.key) == (question.latest_id, question.key) and still_stand(question, texts):
            Soundness.objects.bulk_create(
                [Soundness(row.pk, value, basis) for row, value in zip(rows, values, strict=True)],
                update_conflicts=True,
                unique_fields=["explanation"],
                update_fields=["value", "basis"],
            )
