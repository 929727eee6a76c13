"""How a class moved between its first and second answers. Every page's tally is counted here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from peerlight.courses.models import Attempt
from peerlight.courses.models.courses import counted
from peerlight.courses.models.questions import Option
from peerlight.ml.intervals import percent
from tmpi_curation.models import AskingCount

# Of an attempt. Null where there was no vote.
KEPT_OWN = Q(explanation__review__chosen=F("explanation"))
# Someone who stopped before the review has not, even if they looked at the result once it had closed.
WENT_THROUGH = Q(finished_at__isnull=False, is_complete=True)
# SQLite refuses a condition of 1,000 parts.
ACTIVITIES_AT_ONCE = 200

_GROUPS = (
    Attempt.objects.filter(counted("member"), first_choice__isnull=False)
    .annotate(
        second=Coalesce("final_choice", "explanation__review__chosen__choice", "first_choice"),
        kept_own=KEPT_OWN,
        was_certain=Q(confidence=Attempt.Confidence.CERTAIN),
    )
    .values_list("activity", "version", "first_choice", "second", "kept_own", "was_certain")
    .annotate(Count("pk"))
)


class AnswerGroup(NamedTuple):
    """Students who did the same. Until they vote, `second` is their first answer and `kept_own` is None."""

    first: int
    second: int
    kept_own: bool | None
    students: int
    was_certain: bool | None = None
    # Its id. Imported votes have none.
    version: int | None = None


class Tally(NamedTuple):
    option: Option
    is_correct: bool
    first: int
    second: int
    first_percent: float
    second_percent: float


GroupsByActivity = defaultdict[int, list[AnswerGroup]]


def transition_of(first: int | None, second: int | None, key: Collection[int]) -> str:
    """The paper's "rr", "rw", "wr" or "ww"."""
    return "".join("r" if choice in key else "w" for choice in (first, second))


def tally(groups: Iterable[AnswerGroup], options: Iterable[Option], key: Collection[int]) -> list[Tally]:
    """Both answers are of the same students."""
    first, second = Counter[int](), Counter[int]()
    for group in groups:
        first[group.first] += group.students
        second[group.second] += group.students
    tallies = []
    for option in options:
        counts = first[option.id], second[option.id]
        tallies.append(Tally(option, option.id in key, *counts, *(percent(n, first.total()) or 0 for n in counts)))
    return tallies


def finished_groups(activity_ids: Sequence[int]) -> GroupsByActivity:
    """The stored count plus those who have finished since, which is exact without reading the whole class."""
    groups, since = GroupsByActivity(list), {}
    for stored in AskingCount.objects.filter(activity__in=activity_ids):
        groups[stored.pk], since[stored.pk] = [AnswerGroup(*row) for row in stored.groups], stored.as_of
    recent = [Q(activity=pk, finished_at__gte=since[pk]) if pk in since else Q(activity=pk) for pk in activity_ids]
    for start in range(0, len(recent), ACTIVITIES_AT_ONCE):
        whose = WENT_THROUGH & reduce(or_, recent[start : start + ACTIVITIES_AT_ONCE])
        for pk, more in _count(whose).items():
            groups[pk] += more
    return groups


def unfinished_groups(activity_ids: Sequence[int]) -> GroupsByActivity:
    return _count(~WENT_THROUGH & Q(activity__in=activity_ids))


def store_counts(activity_ids: Sequence[int]) -> None:
    """Only what has changed is written, and of two counts that overlap the later wins."""
    as_of = timezone.now()
    groups = _count(WENT_THROUGH & Q(activity__in=activity_ids, finished_at__lt=as_of))
    stored = dict(AskingCount.objects.filter(activity__in=activity_ids).values_list("pk", "groups"))
    new = [AskingCount(activity_id=pk, groups=rows, as_of=as_of) for pk, rows in groups.items() if pk not in stored]
    AskingCount.objects.bulk_create(new, ignore_conflicts=True)
    for pk, rows in stored.items():
        if {AnswerGroup(*row) for row in rows} != set(groups[pk]):
            AskingCount.objects.filter(pk=pk, as_of__lte=as_of).update(groups=groups[pk], as_of=as_of)


def _count(whose: Q) -> GroupsByActivity:
    groups = GroupsByActivity(list)
    for activity, version, first, second, kept_own, was_certain, students in _GROUPS.filter(whose):
        groups[activity].append(AnswerGroup(first, second, kept_own, students, was_certain, version))
    return groups
