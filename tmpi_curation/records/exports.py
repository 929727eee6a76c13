"""Explanations and votes in the three exports: a teacher's, a student's own, and the one for research."""

import secrets
from array import array
from collections.abc import Iterator
from hashlib import blake2s
from typing import Any, NamedTuple

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from peerlight.courses.models import Attempt, Course, Member, Question
from peerlight.courses.models.functions import UnixTime
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.counting.tallies import transition_of
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.text.screening.reasons import Reason

Table = Iterator[list[Any]]


def answer_columns(attempts: QuerySet[Attempt]) -> dict[str, dict[int, Any]]:
    fields = ["pk", "attempt", "text", "rewritten_text", "is_shared", "standing__times_shown", "standing__times_chosen"]
    fields += ["review__chosen", "review__chosen__text"]
    reviewing = UnixTime("review__voted_at") - UnixTime("review__drawn_at")
    headings = [_("Explanation"), _("Rewritten explanation"), _("Shared"), _("Times shown"), _("Times chosen")]
    headings += [_("Chosen explanation"), _("Seconds reviewing")]
    kept_own, words = _("Stuck to their own"), {True: _("Yes"), False: _("No")}
    rows = Explanation.objects.filter(attempt__in=attempts).values_list(*fields, reviewing)
    cells = {}
    for pk, attempt, text, rewritten, is_shared, *times, chosen, chosen_text, took in rows:
        seconds = took and round(took)
        cells[attempt] = (text, rewritten, words[is_shared], *times, kept_own if chosen == pk else chosen_text, seconds)
    return {heading: {pk: row[place] for pk, row in cells.items()} for place, heading in enumerate(headings)}


def personal_data(member: Member) -> list[dict[str, Any]]:
    """Classmates' words are theirs, so a vote is given by its place on the page."""
    picks = dict(
        Shown.objects.filter(review__own__author=member, review__chosen=F("explanation")).values_list(
            "review__own", "position"
        )
    )
    rows = member.explanations.order_by("pk").values(
        *("pk", "question__title", "review__voted_at", "origin", "text", "rewritten_text", "is_shared", "withheld_for"),
        written_at=F("created_at"),
        times_shown=Coalesce("standing__times_shown", 0),
        times_chosen=Coalesce("standing__times_chosen", 0),
    )
    described = []
    for row in map(dict[str, Any], rows):
        pick, has_voted = picks.get(row.pop("pk"), "own"), row.pop("review__voted_at")
        described.append({"question": row.pop("question__title"), **row, "voted_for": pick if has_voted else None})
    return described


def vote_set(course: Course, pseudonyms: dict[int, str]) -> dict[str, Table]:
    """In this order, since the last two speak only of what the first has given."""
    export = _VoteSet(course, pseudonyms)
    return {
        "votes/texts.csv": export.texts(),
        "votes/reviews.csv": export.reviews(),
        "votes/topics.csv": export.topics(),
    }


class _Text(NamedTuple):
    id: str
    voter: str
    choice: int | None
    words: str


class _VoteSet:
    """Read question by question. It leaves out what involves someone who did not agree, or could identify anyone."""

    def __init__(self, course: Course, pseudonyms: dict[int, str]) -> None:
        self.course, self.pseudonyms, self.secret = course, pseudonyms, secrets.token_bytes(16)
        # The class goes on working while the export is sent.
        self.given: dict[Question, array[int]] = {}

    def texts(self) -> Table:
        yield ["topic", "id", "text"]
        for question in self.course.questions.select_related("latest").order_by("pk"):
            if texts := self._texts_of(question):
                self.given[question] = array("q", texts)
                yield from ([f"q{question.pk}", text.id, text.words] for text in sorted(texts.values()))

    def reviews(self) -> Table:
        yield ["topic", "voter", "own", "shown", "chosen", "same", "transition"]
        for question, given in self.given.items():
            usable, topic, key = self._texts_of(question), f"q{question.pk}", question.key
            texts = {pk: usable[pk] for pk in given if pk in usable}
            items = Shown.objects.filter(
                review__own__question=question, review__chosen__isnull=False, was_withdrawn=False
            )
            rows = items.order_by("review__voted_at", "review_id", "position")
            for *ids, same in rows.values_list("review__own", "explanation", "review__chosen", "backs_first_answer"):
                own, shown, chosen = map(texts.get, ids)
                if own and shown and chosen:
                    transition = transition_of(own.choice, chosen.choice, key) if key else ""
                    yield [topic, own.voter, own.id, shown.id, chosen.id, int(same), transition]

    def topics(self) -> Table:
        yield ["topic", "prompt", "expert", "group"]
        for question in self.given:
            wording = question.version.stem, question.version.expert_explanation
            yield [f"q{question.pk}", *map(markdown_as_text, wording), self.course.discipline]

    def _texts_of(self, question: Question) -> dict[int, _Text]:
        usable = (
            question.explanations.filter(origin__in=[Explanation.Origin.STUDENT, Explanation.Origin.SAMPLE])
            .exclude(verdict=Explanation.Verdict.PENDING)
            .exclude(withheld_for__in=[reason for reason in Reason if reason.is_harmful])
            .exclude(decision__in=[Explanation.Decision.HIDDEN, Explanation.Decision.PAUSED])
        )
        texts = {}
        for pk, author, choice, words in usable.values_list("pk", "author", "choice", "text"):
            if voter := self.pseudonyms.get(author) if author else "sample":
                # The stored id would give away who answered when.
                mark = blake2s(str(pk).encode(), key=self.secret, digest_size=4).hexdigest()
                texts[pk] = _Text(f"{voter}-{mark}", voter, choice, words)
        return texts
