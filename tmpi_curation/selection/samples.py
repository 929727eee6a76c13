"""A teacher's sample explanations, mirrored into the pool so that they can be shown and chosen like any other."""

from collections.abc import Container, Iterable

from peerlight.courses.models import Choice, Question
from tmpi_curation.models import Explanation


def sync_samples(question: Question) -> None:
    """One that was edited or removed is only unshared, since reviews may point at it.

    A removed choice keeps its samples while someone is still reviewing a version that offers it.
    """
    in_review = question.versions.filter(pk__in=question.attempts.filter(finished_at=None).values("version"))
    offered = {choice for version in (question.version, *in_review) for choice in version.options}
    choices = list(question.choices.filter(pk__in=offered))
    wanted = {(choice.pk, text) for choice in choices for text in choice.samples}
    existing = {
        (row.choice_id, row.text): row for row in question.explanations.filter(origin=Explanation.Origin.SAMPLE)
    }
    for key, row in existing.items():
        row.is_shared = key in wanted
    Explanation.objects.bulk_update(existing.values(), ["is_shared"])
    add_samples(choices, existing)


def add_samples(choices: Iterable[Choice], existing: Container[tuple[int | None, str]] = ()) -> None:
    Explanation.objects.bulk_create(
        Explanation(
            question_id=choice.question_id,
            choice=choice,
            text=text,
            origin=Explanation.Origin.SAMPLE,
            verdict=Explanation.Verdict.PASSED,
        )
        for choice in choices
        for text in dict.fromkeys(choice.samples)
        if (choice.pk, text) not in existing
    )
