"""The paper's six transitions, and their layout as a Sankey diagram."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from tmpi_curation.counting.tallies import AnswerGroup

SIDES = {"right": _("Right"), "wrong": _("Wrong"), "any": _("All")}
# By name: the side that it leaves from, and its label. In the diagram's order, which keeps crossings to one.
KEYED = {
    "right_own": ("right", _("Stayed right, kept their own")),
    "right_peer": ("right", _("Stayed right, chose a peer's")),
    "wrong_right": ("wrong", _("Wrong to right")),
    "right_wrong": ("right", _("Right to wrong")),
    "wrong_peer": ("wrong", _("Stayed wrong, chose a peer's")),
    "wrong_own": ("wrong", _("Stayed wrong, kept their own")),
}
OPINION = {
    "kept_own": ("any", _("Kept their own")),
    "same_peer": ("any", _("Same answer, chose a peer's")),
    "switched": ("any", _("Changed their answer")),
}
FLOW_HEIGHT = 200
GAP = 22


class Transition(NamedTuple):
    name: str
    source: str
    label: object
    students: int
    percent: float


def count_transitions(groups: Iterable[AnswerGroup], key: Collection[int] | None) -> list[Transition]:
    """Of the students who had a review. `key` is None where no answer is wrong."""
    counts = Counter[str]()
    for group in groups:
        if group.kept_own is not None:
            counts[_name(group, key)] += group.students
    total = counts.total() or 1
    kinds = OPINION if key is None else KEYED
    return [
        Transition(name, source, label, counts[name], 100 * counts[name] / total)
        for name, (source, label) in kinds.items()
    ]


def _name(group: AnswerGroup, key: Collection[int] | None) -> str:
    if key is None:
        return "kept_own" if group.kept_own else "same_peer" if group.first == group.second else "switched"
    before, after = ("right" if choice in key else "wrong" for choice in (group.first, group.second))
    return f"{before}_{after if before != after else 'own' if group.kept_own else 'peer'}"


class Band(NamedTuple):
    transition: Transition
    left: float
    right: float
    height: float

    @property
    def middle(self) -> float:
        return self.right + self.height / 2

    @property
    def path(self) -> str:
        """Across a width of 100, which the page stretches."""
        a, b, c, d = (round(y, 1) for y in (self.left, self.right, self.right + self.height, self.left + self.height))
        return f"M0 {a}C50 {a} 50 {b} 100 {b}V{c}C50 {c} 50 {d} 0 {d}Z"


class Source(NamedTuple):
    side: str
    label: object
    students: int
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


@dataclass(frozen=True)
class Sankey:
    sources: list[Source]
    bands: list[Band]
    height: float


def lay_out(transitions: list[Transition]) -> Sankey | None:
    drawn = [transition for transition in transitions if transition.students]
    if not drawn:
        return None
    heights = {transition.name: FLOW_HEIGHT * transition.percent / 100 for transition in drawn}
    sides = [side for side in SIDES if any(transition.source == side for transition in drawn)]
    sources, lefts, top = [], {}, GAP * (len(drawn) - len(sides) + 1) / 2
    for side in sides:
        leaving, start = [transition for transition in drawn if transition.source == side], top
        for transition in leaving:
            lefts[transition.name] = top
            top += heights[transition.name]
        sources.append(
            Source(side, SIDES[side], sum(transition.students for transition in leaving), start, top - start)
        )
        top += GAP
    bands, top = [], GAP / 2
    for transition in drawn:
        bands.append(Band(transition, lefts[transition.name], top, heights[transition.name]))
        top += heights[transition.name] + GAP
    return Sankey(sources, bands, top - GAP / 2)
