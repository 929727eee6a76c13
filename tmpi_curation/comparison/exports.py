"""Arms in the research export, and in a student's own download."""

from collections.abc import Iterator

from peerlight.courses.models import Course, Member
from peerlight.courses.plugins import Tables
from tmpi_curation.comparison.results import marked_reviews
from tmpi_curation.models import Review


def research_tables(course: Course, pseudonyms: dict[int, str]) -> Tables:
    return {"comparisons/arms.csv": _arms(course, pseudonyms)} if course.comparisons.exists() else {}


def _arms(course: Course, pseudonyms: dict[int, str]) -> Iterator[list[object]]:
    yield ["comparison", "topic", "voter", "arm", "other_arm", "first_right", "final_right", "voted"]
    for number, comparison in enumerate(course.comparisons.order_by("pk"), start=1):
        other = dict(zip(comparison.policies, reversed(comparison.policies), strict=True))
        columns = ("own__question", "own__attempt__member", "arm", "was_right", "is_right", "chosen")
        # Sorted, since the stored order would give away who answered when.
        yield from sorted(
            [number, f"q{question}", pseudonyms[member], arm, other[arm], int(first), int(final), int(bool(chosen))]
            for question, member, arm, first, final, chosen in marked_reviews(comparison).values_list(*columns)
            if member in pseudonyms
        )


def own_arms(member: Member) -> list[dict[str, object]]:
    reviews = Review.objects.filter(own__author=member, comparison__isnull=False).order_by("pk")
    rows = reviews.values_list("own__attempt__activity__assignment__title", "own__question__title", "arm", "drawn_at")
    return [dict(zip(("assignment", "question", "arm", "drawn_at"), row, strict=True)) for row in rows]
