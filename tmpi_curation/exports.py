"""Explanations and votes in the three exports: a teacher's, a student's own, and the one for research."""

from collections import defaultdict
from secrets import token_hex
from typing import Any

from django.db.models import F, Q
from django.utils.translation import gettext as _

from peerlight.courses.models import Choice, Course, Member
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.moves import transition_of
from tmpi_curation.text.screening.reasons import Reason


def answer_columns(course: Course) -> dict[str, dict[int, Any]]:
    columns: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    fields = ["pk", "attempt", "text", "rewritten_text", "is_shared", "standing__times_shown", "standing__times_chosen"]
    fields += ["review__chosen", "review__chosen__text", "review__drawn_at", "review__voted_at"]
    headings = [
        _("Explanation"),
        _("Rewritten explanation"),
        _("Shared"),
        _("Times shown"),
        _("Times chosen"),
        _("Chosen explanation"),
        _("Seconds reviewing"),
    ]
    kept_own = _("Stuck to their own")
    rows = Explanation.objects.filter(question__course=course, attempt__isnull=False).values_list(*fields)
    for pk, attempt, *plain, chosen, chosen_text, drawn_at, voted_at in rows.iterator():
        seconds = voted_at and round((voted_at - drawn_at).total_seconds())
        for heading, cell in zip(headings, [*plain, kept_own if chosen == pk else chosen_text, seconds], strict=True):
            columns[heading][attempt] = cell
    return dict(columns)


def personal_data(member: Member) -> list[dict[str, Any]]:
    """Classmates' words are theirs, so a vote is given by its place on the page."""
    picks = dict(
        Shown.objects.filter(review__own__author=member, review__chosen=F("explanation")).values_list(
            "review__own", "position"
        )
    )
    return [
        {
            "question": row.question.title,
            "origin": row.origin,
            "text": row.text,
            "rewritten_text": row.rewritten_text,
            "is_shared": row.is_shared,
            "withheld_for": row.withheld_for,
            "written_at": row.created_at,
            "voted_for": picks.get(row.pk, "own") if hasattr(row, "review") and row.review.voted_at else None,
            "times_shown": row.standing.times_shown if hasattr(row, "standing") else 0,
            "times_chosen": row.standing.times_chosen if hasattr(row, "standing") else 0,
        }
        for row in member.explanations.select_related("question", "review", "standing").order_by("pk")
    ]


def vote_set(course: Course, pseudonyms: dict[int, str]) -> dict[str, list[list[Any]]]:
    """A text or a vote is left out if it would bring in someone who did not agree, or could identify anyone."""
    identifying = [reason for reason in Reason if reason.is_harmful]
    screened = Explanation.objects.filter(question__course=course).exclude(verdict=Explanation.Verdict.PENDING)
    agreed = Q(origin=Explanation.Origin.STUDENT, author__in=pseudonyms) | Q(origin=Explanation.Origin.SAMPLE)
    usable = (
        screened.filter(agreed)
        .exclude(withheld_for__in=identifying)
        .exclude(decision__in=[Explanation.Decision.HIDDEN, Explanation.Decision.PAUSED])
    )
    rows = {row.pk: row for row in usable.only("question", "choice", "author", "text")}
    # Fresh ids, since the stored ones would give away who answered when.
    ids = {
        pk: f"{pseudonyms[row.author_id]}-{token_hex(3)}" if row.author_id else f"sample-{pk}"
        for pk, row in rows.items()
    }
    questions = (
        course.questions.filter(pk__in={row.question_id for row in rows.values()})
        .select_related("latest")
        .order_by("pk")
    )
    topics = [
        [
            f"q{q.pk}",
            markdown_as_text(q.version.stem),
            markdown_as_text(q.version.expert_explanation),
            course.discipline,
        ]
        for q in questions
    ]
    texts = sorted([f"q{row.question_id}", ids[pk], row.text] for pk, row in rows.items())

    keys = dict(Choice.objects.filter(question__course=course, is_correct=True).values_list("pk", "question"))
    keyed = set(keys.values())
    items = Shown.objects.filter(
        review__own__question__course=course, review__chosen__isnull=False, was_withdrawn=False
    )
    ordered = items.order_by("review__voted_at", "review_id", "position")
    reviews = []
    for own_id, shown_id, chosen_id, same in ordered.values_list(
        "review__own", "explanation", "review__chosen", "backs_first_answer"
    ).iterator():
        if rows.keys() >= {own_id, shown_id, chosen_id}:
            own, chosen = rows[own_id], rows[chosen_id]
            transition = transition_of(own.choice_id, chosen.choice_id, keys) if own.question_id in keyed else ""
            reviews.append(
                [
                    f"q{own.question_id}",
                    pseudonyms[own.author_id or 0],
                    ids[own_id],
                    ids[shown_id],
                    ids[chosen_id],
                    int(same),
                    transition,
                ]
            )
    return {
        "votes/topics.csv": [["topic", "prompt", "expert", "group"], *topics],
        "votes/texts.csv": [["topic", "id", "text"], *texts],
        "votes/reviews.csv": [["topic", "voter", "own", "shown", "chosen", "same", "transition"], *reviews],
    }
