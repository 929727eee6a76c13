"""The worker's screening. The encoder runs outside any transaction, and each write is small."""

from collections import Counter
from collections.abc import Collection
from itertools import chain, zip_longest

from django.db.models import Count, Q, QuerySet

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import share_course
from peerlight.formats.markup import markdown_as_text
from peerlight.jobs.kinds import FAST
from peerlight.jobs.running import due_jobs
from peerlight.ml.encoder import Encoder
from tmpi_curation.kinds import EXPLANATIONS_LANE, REFIT_QUESTION
from tmpi_curation.model_loading import NotLoaded, loaded_encoder
from tmpi_curation.models import Explanation
from tmpi_curation.models.records import from_the_class, showable
from tmpi_curation.screening.standing_in import encoder_has_failed
from tmpi_curation.screening.verdicts import (
    UNSCREENED,
    awaits_screening,
    class_names,
    question_words,
    record_verdicts,
)
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.screen import Screen

Verdict = Explanation.Verdict

# A choice's pool is thin until it could fill its part of a shortlist.
ENOUGH = 24
# The most that a fast run embeds: for thin pools, and of the rest.
THIN_BATCH, REST_BATCH = 48, 16
# Where there is no encoder to wait for, and at night.
LARGE_BATCH = 200
# How far down the queue a run looks for a question in greater need.
MOST_RIVALS = 20
# A new text is checked against this many of the latest for copying.
MOST_EARLIER = 2000


def screen_some(question: Question) -> bool:
    """One bounded batch for the fast queue, which never waits for a model. True if another run is needed."""
    waiting = question.explanations.filter(verdict__in=UNSCREENED)
    if not waiting.exists():
        return False
    try:
        encoder = _encoder(wait=False)
    except NotLoaded:
        # The job that looks in on the encoder comes back for these.
        return False
    if encoder is None:
        return _screen_oldest(question, None)
    ids = _for_thin_pools(question)
    if not ids:
        rivals = due_jobs(FAST).filter(kind=REFIT_QUESTION.name).values_list("scope", flat=True)[:MOST_RIVALS]
        if _shortfalls({int(scope) for scope in rivals}):
            return True
    ids += waiting.exclude(pk__in=ids).order_by("pk").values_list("pk", flat=True)[: max(REST_BATCH - len(ids), 0)]
    _withhold_copies_of_skipped(question, ids)
    _screen(question, _texts(waiting.filter(pk__in=ids)), encoder)
    return waiting.exists()


def screen_all(question: Question) -> None:
    if question.explanations.filter(verdict__in=UNSCREENED).exists():
        encoder = _encoder(wait=True)
        while _screen_oldest(question, encoder):
            pass


def _encoder(*, wait: bool) -> Encoder | None:
    """None where it is off or unavailable. Raises NotLoaded while it is on its way."""
    try:
        return loaded_encoder(wait=wait) if options.ENCODER else None
    except NotLoaded:
        if wait or encoder_has_failed():
            return None
        raise


def _shortfalls(question_ids: Collection[int]) -> dict[int, int]:
    """For each choice with a thin pool, how many of its waiting texts it needs."""
    written = Explanation.objects.filter(question__in=question_ids, choice__isnull=False).exclude(
        origin=Explanation.Origin.SAMPLE
    )
    pools = written.values("choice").annotate(
        ready=Count("pk", filter=showable() & Q(verdict=Verdict.PASSED)), waiting=Count("pk", filter=awaits_screening())
    )
    return dict(+Counter({pool["choice"]: min(ENOUGH - pool["ready"], pool["waiting"]) for pool in pools}))


def _for_thin_pools(question: Question) -> list[int]:
    """The choices take turns, so that a rare answer is not left behind a common one."""
    oldest = question.explanations.filter(awaits_screening()).order_by("pk").values_list("pk", flat=True)
    wanted = [oldest.filter(choice=choice)[:count] for choice, count in _shortfalls([question.pk]).items()]
    return [pk for pk in chain(*zip_longest(*wanted)) if pk is not None][:THIN_BATCH]


def _withhold_copies_of_skipped(question: Question, ids: list[int]) -> None:
    """A text that jumps the queue would otherwise pass, and the original that it copied be withheld later."""
    older = question.explanations.filter(verdict__in=UNSCREENED, pk__lte=max(ids, default=0))
    if older.exclude(pk__in=ids).exists():
        skipped = older.filter(from_the_class(), is_shared=True).order_by("-pk").values_list("pk", flat=True)
        texts = _texts(older.filter(pk__in=[*ids, *skipped[:MOST_EARLIER]]))
        reasons = _check(question, texts, None, [Verdict.PASSED])
        with share_course(question.course_id, EXPLANATIONS_LANE):
            record_verdicts({pk: reason for pk in ids if (reason := reasons.get(pk))}, Verdict.PASSED)


def _screen_oldest(question: Question, encoder: Encoder | None) -> bool:
    """True if more may be waiting."""
    waiting = question.explanations.filter(verdict__in=UNSCREENED).exclude(verdict=_passing(encoder))
    texts = _texts(waiting, LARGE_BATCH)
    _screen(question, texts, encoder)
    return len(texts) == LARGE_BATCH


def _passing(encoder: Encoder | None) -> Verdict:
    """What passes while the encoder is unavailable is screened again when it comes back."""
    return Verdict.PROVISIONAL if options.ENCODER and not encoder else Verdict.PASSED


def _texts(explanations: QuerySet[Explanation], limit: int | None = None) -> dict[int, str]:
    return dict(explanations.order_by("pk").values_list("pk", "text")[:limit])


def _screen(question: Question, texts: dict[int, str], encoder: Encoder | None) -> None:
    if texts:
        reasons = _check(question, texts, encoder, [Verdict.PASSED, _passing(encoder)])
        with share_course(question.course_id, EXPLANATIONS_LANE):
            record_verdicts(reasons, _passing(encoder))


def _check(
    question: Question, texts: dict[int, str], encoder: Encoder | None, passed: list[Verdict]
) -> dict[int, Reason | None]:
    peers = question.explanations.filter(from_the_class(), is_shared=True, verdict__in=passed)
    stem, choices = question_words(question.version)
    reasons = Screen(encoder).check(
        list(texts.values()),
        earlier=list(peers.order_by("-pk").values_list("text", flat=True)[:MOST_EARLIER])[::-1],
        question=stem,
        choices=choices,
        expert=markdown_as_text(question.version.expert_explanation),
        names=class_names(question.course_id),
    )
    return dict(zip(texts, reasons, strict=True))
