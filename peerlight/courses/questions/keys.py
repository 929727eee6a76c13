"""Many versions' keys at once. For one, ask `Question.key_of`."""

from collections import defaultdict
from typing import Any

from django.db.models import FilteredRelation, Q, QuerySet

from peerlight.courses.models import QuestionVersion
from peerlight.courses.models.questions import Key
from peerlight.prepared import prepared


def keys_by_version(assignment_ids: list[int]) -> dict[int, Key]:
    """By version id, for every version of every question in those assignments, in one query."""
    markings: dict[int, str] = {}
    correct: defaultdict[int, set[int]] = defaultdict(set)
    for version_id, wording, marking, choice_id in _with_correct_choices(assignment_ids) if assignment_ids else ():
        markings[version_id] = marking
        correct[version_id].update(choice["id"] for choice in wording if choice["id"] == choice_id)
    return {version_id: Key(correct[version_id], marking) for version_id, marking in markings.items()}


@prepared
def _with_correct_choices(assignment_ids: list[int]) -> QuerySet[QuestionVersion, Any]:
    versions = QuestionVersion.objects.filter(question__activities__assignment__id__in=assignment_ids)
    correct = FilteredRelation("question__choices", condition=Q(question__choices__is_correct=True))
    return versions.annotate(correct=correct).values_list("pk", "wording", "marking", "correct__id")
