"""A teacher's sample explanations, mirrored into the pool so that they can be shown and chosen like any other."""

from peerlight.courses.models import Question
from tmpi_curation.models import Explanation


def sync_samples(question: Question) -> None:
    """One that was edited or removed is only unshared, since reviews may point at it."""
    choices = question.choices.filter(pk__in=question.version.options)
    wanted = dict.fromkeys((choice.pk, text) for choice in choices for text in choice.samples)
    existing = {
        (row.choice_id, row.text): row for row in question.explanations.filter(origin=Explanation.Origin.SAMPLE)
    }
    for key, row in existing.items():
        row.is_shared = key in wanted
    Explanation.objects.bulk_update(existing.values(), ["is_shared"])
    Explanation.objects.bulk_create(
        Explanation(
            question=question,
            choice_id=choice_id,
            text=text,
            origin=Explanation.Origin.SAMPLE,
            verdict=Explanation.Verdict.PASSED,
        )
        for choice_id, text in wanted
        if (choice_id, text) not in existing
    )
