"""One student's page of explanations, as it is filled."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from tmpi_curation.ranking.showing.entries import Entry
from tmpi_curation.ranking.showing.fingerprints import fingerprint, is_near_copy

DRAW_WIDTH = 0.35  # in standard deviations; a full Thompson draw explores too much for a class's few hundred votes


class Pick(NamedTuple):
    id: int
    choice: int
    reason: str  # pinned, convincing, typical, challenger, untried, most-voted, random or sample


class Page:
    def __init__(self, first_choice: int, own_text: str) -> None:
        self.groups: dict[int, list[Pick]] = {}
        self._read = [(first_choice, fingerprint(own_text))]

    def __len__(self) -> int:
        return len(self._read) - 1

    def add_from(self, queue: Iterable[tuple[Entry, str]]) -> Entry | None:
        """Adds the next entry that says something new, if there is one."""
        for entry, reason in queue:
            if not self._repeats(entry):
                self._read.append((entry["choice"], entry["fingerprint"]))
                self.groups.setdefault(entry["choice"], []).append(Pick(entry["id"], entry["choice"], reason))
                return entry
        return None

    def _repeats(self, entry: Entry) -> bool:
        # Texts for different answers can differ in one word, such as "increases", and still both be worth reading.
        choice, text = entry["choice"], entry["fingerprint"]
        return any(is_near_copy(text, read) if choice == backed else text == read for backed, read in self._read)

    def shuffled(self, rng: random.Random, most_per_answer: int | None = None) -> list[Pick]:
        """Grouped by answer, with the groups and their members in any order."""
        groups = [group[:most_per_answer] for group in rng.sample(list(self.groups.values()), len(self.groups))]
        return [pick for group in groups for pick in rng.sample(group, len(group))]
