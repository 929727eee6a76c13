"""A course's explanations and votes as a vote set, for research."""

import secrets
from array import array
from collections.abc import Iterator
from hashlib import blake2s
from typing import NamedTuple

from peerlight.courses.models import Course, Question
from peerlight.formats.markup import markdown_as_text
from tmpi_curation.counting.tallies import transition_of
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.text.screening.reasons import Reason

Table = Iterator[list[object]]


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
                for text in sorted(texts.values()):
                    yield [f"q{question.pk}", text.id, text.words]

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
