"""A course's stored validity checks, as tables and one plain verdict."""

from dataclasses import dataclass
from functools import cached_property

from tmpi_curation.models import CourseRanking
from tmpi_curation.ranking.validity import ALL, LENGTH, SUBSET_TITLES, TITLES, Correlations, Estimate

ENOUGH_PAIRS = 30


@dataclass(frozen=True)
class Validity:
    ranking: CourseRanking

    @cached_property
    def _internal(self) -> dict[tuple[str, str], Estimate]:
        return {(row["method"], row["subset"]): row for row in (self.ranking.validity or {}).get("internal", [])}

    @property
    def own(self) -> Estimate | None:
        return self._internal.get((self.ranking.method, ALL))

    @property
    def length(self) -> Estimate | None:
        return self._internal.get((LENGTH, ALL))

    @property
    def verdict(self) -> str:
        if not self.own or self.own["count"] < ENOUGH_PAIRS or self.own["margin"] is None:
            return "too few"
        return "better than chance" if self.own["value"] - self.own["margin"] > 0.5 else "unclear"

    @property
    def subsets(self) -> dict[str, tuple[str, int]]:
        """Each one's title, and how many pairs it has."""
        return {subset: (SUBSET_TITLES[subset], row["count"]) for (_, subset), row in self._internal.items()}

    @property
    def internal(self) -> list[tuple[str, list[Estimate]]]:
        methods = dict.fromkeys(method for method, _ in self._internal)
        return [(TITLES[method], [self._internal[method, subset] for subset in self.subsets]) for method in methods]

    @property
    def external(self) -> list[tuple[str, Correlations]]:
        return [(TITLES[row["method"]], row) for row in (self.ranking.validity or {}).get("external", [])]
