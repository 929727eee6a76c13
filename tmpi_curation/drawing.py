"""Drawing the explanations that one student reviews, in a fixed number of bounded queries."""

import random
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from peerlight.conf import options
from peerlight.courses.models import Question, QuestionVersion
from tmpi_curation.models import Explanation, Pool, Shown
from tmpi_curation.models.records import showable
from tmpi_curation.ranking.selection import Candidate, draw
from tmpi_curation.screening import screen_by_rules

STAND_INS = 24


def draw_for(own: Explanation, question: Question, version: QuestionVersion, count: int) -> list[Shown]:
    """Unsaved and in page order. Empty when there is nothing to review."""
    pool = Pool.objects.filter(question=question).only("shortlist").first()
    listed = {entry["id"] for entry in pool.shortlist["entries"]} if pool else set()
    available = {
        row.pk: row
        for row in _candidates(question, listed)
        if row.choice_id in version.options and not (own.author_id and row.author_id == own.author_id)
    }
    newcomers = [
        Candidate(row.pk, row.choice_id or 0, row.text, sample=row.origin == Explanation.Origin.SAMPLE)
        for row in available.values()
        if row.pk not in listed
    ]
    picks = draw(
        pool.shortlist if pool else None,
        first_choice=own.choice_id or 0,
        correct=question.key,
        own_id=own.pk,
        own_text=own.text,
        count=count,
        rng=random.Random(),
        exclude=listed - available.keys(),
        newcomers=newcomers,
    )
    return [
        Shown(
            explanation=available[pick.id],
            position=position,
            reason=pick.reason,
            backs_first_answer=pick.choice == own.choice_id,
        )
        for position, pick in enumerate(picks, start=1)
    ]


def _candidates(question: Question, listed: set[int]) -> list[Explanation]:
    """The shortlist as it stands now, the samples, and any that the worker should have screened by this time."""
    overdue = timezone.now() - timedelta(seconds=options.SCREENING_WAIT_SECONDS)
    own = Explanation.objects.filter(question=question)
    newest = own.order_by("-created_at").values("pk")
    waiting = newest.filter(verdict=Explanation.Verdict.PENDING, created_at__lte=overdue)[:STAND_INS]
    stood_in = newest.filter(verdict=Explanation.Verdict.PROVISIONAL)[:STAND_INS]
    samples = own.filter(origin=Explanation.Origin.SAMPLE).values("pk")
    wanted = Explanation.objects.filter(Q(pk__in=listed) | Q(pk__in=waiting) | Q(pk__in=stood_in) | Q(pk__in=samples))
    rows = list(wanted.annotate(is_showable=showable()))
    if unscreened := [row for row in rows if row.verdict == Explanation.Verdict.PENDING]:
        screen_by_rules(question, unscreened, passing=Explanation.Verdict.PROVISIONAL)
        rows = list(Explanation.objects.filter(pk__in=[row.pk for row in rows]).annotate(is_showable=showable()))
    return [row for row in rows if row.is_showable]
