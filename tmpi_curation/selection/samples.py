"""A teacher's sample explanations, mirrored into the pool so that they can be shown and chosen like any other."""

from collections.abc import Callable, Collection, Container, Iterable

from peerlight.courses.models import Choice, Question
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation
from tmpi_curation.screening.verdicts import class_names, question_words, record_verdicts
from tmpi_curation.text.screening.rules import check_conduct, check_rules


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
    rows = [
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
    ]
    # A sample may be a student's text that came in a copy or a file of questions, and nothing says which.
    for row in rows:
        if check_conduct(row.text) and (reason := check_conduct(row.text, *question_words(row.question.version))):
            row.verdict, row.withheld_for = Explanation.Verdict.WITHHELD, reason
    Explanation.objects.bulk_create(rows)


def screen_for(question: Question) -> Callable[[str], bool]:
    (stem, choices), names = question_words(question.version), class_names(question.course_id)
    return lambda text: check_rules(text, stem, choices, names) is None


def screen_imported(question: Question, texts: Collection[str]) -> None:
    """Students wrote these, so they get the rules now and the full screen in the worker."""
    rows = question.explanations.filter(origin=Explanation.Origin.SAMPLE, text__in=texts)
    (stem, choices), names = question_words(question.version), class_names(question.course_id)
    reasons = {pk: check_rules(text, stem, choices, names) for pk, text in rows.values_list("pk", "text")}
    rows.update(verdict=Explanation.Verdict.PENDING)
    record_verdicts(reasons, Explanation.Verdict.PROVISIONAL)
    enqueue(REFIT_QUESTION, question.pk)
