"""Drawing the explanations that one student reviews, in a fixed number of bounded queries."""

import random
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, cast

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from peerlight.conf import options
from peerlight.courses.models import Question, QuestionVersion
from tmpi_curation.models import Explanation, Pool, Shown
from tmpi_curation.models.records import showable
from tmpi_curation.ranking.showing.selection import Candidate, draw
from tmpi_curation.screening.verdicts import screen_by_rules

STAND_INS = 24


def draw_for(own: Explanation, question: Question, version: QuestionVersion, count: int) -> list[Shown]:
    """Unsaved and in page order. Empty when there is nothing to review."""
    shortlist = Pool.objects.filter(question=question).values_list("shortlist", flat=True).first()
    listed = {entry["id"] for entry in shortlist["entries"]} if shortlist else set()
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
        shortlist,
        first_choice=own.choice_id or 0,
        # Most draws never look at it.
        correct=cast(Collection[int], SimpleLazyObject(lambda: question.key)),
        own_id=own.pk,
        own_text=own.text,
        count=count,
        rng=random.Random(),
        exclude=listed - available.keys(),
        newcomers=newcomers,
    )
    return [
        Shown(
            explanation=Explanation(pick.id, choice_id=pick.choice, text=available[pick.id].text),
            position=position,
            reason=pick.reason,
            backs_first_answer=pick.choice == own.choice_id,
        )
        for position, pick in enumerate(picks, start=1)
    ]


def _candidates(question: Question, listed: set[int]) -> list[Any]:
    """The shortlist as it stands now, the samples, and any that the worker should have screened by this time."""
    overdue = timezone.now() - timedelta(seconds=options.SCREENING_WAIT_SECONDS)
    rows = _wanted(question.pk, list(listed), overdue)
    if unscreened := {row.pk: row.text for row in rows if row.verdict == Explanation.Verdict.PENDING}:
        screen_by_rules(question, unscreened, passing=Explanation.Verdict.PROVISIONAL)
        rows = _for_drawing([row.pk for row in rows])
    return [row for row in rows if row.is_showable]


def _wanted(question_id: int, listed: list[int], overdue: datetime) -> QuerySet[Explanation, Any]:
    ids = Explanation.objects.values("pk")
    newest = ids.filter(question=question_id).order_by("-created_at")
    waiting = newest.filter(verdict=Explanation.Verdict.PENDING, created_at__lte=overdue)[:STAND_INS]
    stood_in = newest.filter(verdict=Explanation.Verdict.PROVISIONAL)[:STAND_INS]
    samples = ids.filter(question=question_id, origin=Explanation.Origin.SAMPLE)
    # A union, because PostgreSQL would answer an OR of these by reading the whole table.
    return _for_drawing(samples.union(*(ids.filter(pk__in=some) for some in (listed, waiting, stood_in)), all=True))


def _for_drawing(ids: Any) -> QuerySet[Explanation, Any]:
    """As plain rows, since most of them are not drawn."""
    rows: Any = Explanation.objects.filter(pk__in=ids).annotate(is_showable=showable())  # type: ignore[no-redef]
    return rows.values_list("pk", "choice_id", "author_id", "origin", "text", "verdict", "is_showable", named=True)
