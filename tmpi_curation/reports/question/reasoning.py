"""Stored lines of reasoning, with quotations that are fetched afresh so that hiding or erasing one shows at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from peerlight.courses.models import Question
from peerlight.courses.questions.editions import Edition
from tmpi_curation.counting.askings import Asking
from tmpi_curation.models import Explanation
from tmpi_curation.models.records import from_the_class, showable
from tmpi_curation.models.reports import Reasoning

MOVERS_SHOWN = 2


def is_usable() -> Q:
    """Neither screening nor a teacher has set it aside. It counts in a line even if it may not be quoted."""
    passed = Q(decision="", verdict__in=[Explanation.Verdict.PASSED, Explanation.Verdict.PROVISIONAL])
    return passed | Q(decision__in=[Explanation.Decision.APPROVED, Explanation.Decision.PINNED])


def quotable() -> Q:
    """What peers may see, since a briefing may be projected, and those set aside, which are the ones to discuss."""
    return showable() | (Q(is_set_aside=True, is_shared=True) & is_usable() & from_the_class())


def scope_of(activity_id: int | None, edition: Edition) -> str:
    """What an asking's lines and movers are stored under."""
    return f"{activity_id or 'imported'}-{edition.id}"


def scope_for(asking: Asking) -> str:
    return scope_of(asking.activity.pk if asking.activity else None, asking.edition)


class StoredMover(NamedTuple):
    explanation: int
    moved: int
    shown: int


class Mover(NamedTuple):
    quote: Explanation
    # Of those in this asking who saw it after an answer on the other side of the key.
    moved: int
    shown: int


class StoredLine(NamedTuple):
    choice: int
    students: int
    quotes: list[int]
    # Any one of its explanations names a line. None for the explanations that are in no line.
    example: int | None
    is_unlike_expert: bool
    # The score and id of its most convincing explanation that a classmate chose.
    advocate: tuple[float, int] | None = None


class Line(NamedTuple):
    students: int
    quote: Explanation | None
    example: int | None
    is_unlike_expert: bool


class Quotations:
    """Everything that some questions' reasoning could quote, in one query."""

    def __init__(self, scopes: Iterable[tuple[Reasoning, str]]) -> None:
        wanted = set[int]()
        for reasoning, scope in scopes:
            wanted.update(*(line.quotes for line in stored_lines(reasoning, scope)))
            wanted.update(line.advocate[1] for line in stored_lines(reasoning, scope) if line.advocate)
            wanted.update(mover.explanation for mover in stored_movers(reasoning, scope))
        rows = Explanation.objects.filter(quotable(), pk__in=wanted)
        self._by_id = {row.pk: row for row in rows}

    def among(self, ids: Iterable[int]) -> list[Explanation]:
        return [self._by_id[pk] for pk in ids if pk in self._by_id]


@dataclass(frozen=True)
class Arguments:
    """What a class said in one asking."""

    reasoning: Reasoning
    asking: Asking
    quotations: Quotations

    def lines_of(self, choice: int) -> list[Line]:
        """Largest first, then whatever is in no line."""
        lines = [
            Line(
                line.students,
                next(iter(self.quotations.among(line.quotes)), None),
                line.example,
                line.is_unlike_expert and choice in self.asking.key,
            )
            for line in stored_lines(self.reasoning, scope_for(self.asking))
            if line.choice == choice
        ]
        return sorted(lines, key=lambda line: (line.example is None, -line.students))

    @property
    def to_right(self) -> list[Mover]:
        return self._movers(is_right=True)

    @property
    def to_wrong(self) -> list[Mover]:
        return self._movers(is_right=False)

    @property
    def best_wrong(self) -> Explanation | None:
        """The most convincing case for a wrong answer, which students are seldom shown."""
        key = self.asking.edition.grading_key
        lines = stored_lines(self.reasoning, scope_for(self.asking))
        advocates = [line.advocate for line in lines if line.advocate and key and line.choice not in key]
        return next(iter(self.quotations.among(pk for _, pk in sorted(advocates, reverse=True))), None)

    def _movers(self, *, is_right: bool) -> list[Mover]:
        by_text: dict[str, Mover] = {}
        key: frozenset[int] = self.asking.edition.grading_key or frozenset()
        for pk, moved, shown in stored_movers(self.reasoning, scope_for(self.asking)) if key else []:
            for quote in self.quotations.among([pk]):
                if (quote.choice_id in key) == is_right:
                    by_text.setdefault(quote.text, Mover(quote, moved, shown))
        return list(by_text.values())[:MOVERS_SHOWN]


def stored_lines(reasoning: Reasoning, scope: str) -> list[StoredLine]:
    return [StoredLine(*line) for line in reasoning.lines.get(scope, [])]


def stored_movers(reasoning: Reasoning, scope: str) -> list[StoredMover]:
    return [StoredMover(*mover) for mover in reasoning.movers.get(scope, [])]


def arguments_in(asking: Asking) -> Arguments | None:
    if reasoning := Reasoning.objects.filter(question=asking.question).defer("members").first():
        return Arguments(reasoning, asking, Quotations([(reasoning, scope_for(asking))]))
    return None


def in_line_with(question: Question, explanation_id: int) -> list[int]:
    lines = Reasoning.objects.filter(question=question).values_list("members", flat=True).first() or []
    return next((members for members in lines if explanation_id in members), [])
