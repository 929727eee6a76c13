"""Many versions' keys at once. For one, ask `Question.key_of`."""

from collections import defaultdict

from django.db.models import FilteredRelation, Q

from peerlight.courses.models import QuestionVersion
from peerlight.courses.models.questions import Key


def keys_by_version(assignment_ids: list[int]) -> dict[int, Key]:
    """By version id, for every version of every question in those assignments, in one query."""
    versions = QuestionVersion.objects.filter(question__activities__assignment__in=assignment_ids).annotate(
        correct=FilteredRelation("question__choices", condition=Q(question__choices__is_correct=True))
    )
    markings: dict[int, str] = {}
    correct: defaultdict[int, set[int]] = defaultdict(set)
    for version_id, wording, marking, choice_id in versions.values_list("pk", "wording", "marking", "correct__id"):
        markings[version_id] = marking
        correct[version_id].update(choice["id"] for choice in wording if choice["id"] == choice_id)
    return {version_id: Key(correct[version_id], marking) for version_id, marking in markings.items()}
