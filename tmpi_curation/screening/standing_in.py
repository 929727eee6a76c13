"""When the full screen is not to be had, the rules stand in for it, so that a class can carry on."""

from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.jobs.kinds import FAST, kinds_on
from peerlight.jobs.models import Job
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation, ModelState
from tmpi_curation.screening.verdicts import class_names, question_words, record_verdicts
from tmpi_curation.text.screening.rules import check_rules

NAMES_KEPT_SECONDS = 10


def encoder_has_failed() -> bool:
    """From a failed load until a good one, and so also while it is being tried again."""
    return ModelState.objects.filter(name=options.ENCODER, failures__gt=0).exists()


def no_worker_runs() -> bool:
    """Work has been waiting, and nothing has stirred meanwhile. An idle worker has no work, and a busy one has a pulse.

    A run in progress counts whatever its queue, since one process may serve them all.
    """
    lately = timezone.now() - timedelta(seconds=options.SCREENING_WAIT_SECONDS)
    pulses = Job.objects.filter(Q(kind__in=kinds_on(FAST)) | Q(state=Job.State.RUNNING), heartbeat_at__gt=lately)
    overdue = Job.objects.unfinished().filter(kind=REFIT_QUESTION.name, created_at__lte=lately)
    return not pulses.exists() and overdue.exists()


def screen_by_rules(question: Question, texts: dict[int, str], passing: Explanation.Verdict) -> set[int]:
    """Returns those that passed."""
    if not texts:
        return set()
    stem, choices = question_words(question.version)
    # Each student's request then screens a few texts, and must not read the whole class for it.
    key = f"peerlight:class-names:{question.course_id}"
    names = cache.get_or_set(key, lambda: class_names(question.course_id), NAMES_KEPT_SECONDS) or ()
    reasons = {pk: check_rules(text, stem, choices, names) for pk, text in texts.items()}
    with transaction.atomic():
        # A student never waits for these rows. Whoever has one now is screening it, or it is left for the next draw.
        pending = Explanation.objects.filter(pk__in=reasons, verdict=Explanation.Verdict.PENDING)
        free = list(pending.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True))
        record_verdicts({pk: reasons[pk] for pk in free}, passing)
    return {pk for pk in free if not reasons[pk]}
