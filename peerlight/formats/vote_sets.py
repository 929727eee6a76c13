"""Vote sets: folders of topics, texts, and pairs or reviews. docs/commands.md gives the format."""

import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from peerlight.formats.errors import InputError
from peerlight.formats.tables import Table, find_table, read_table, require_table

TRANSITIONS = ("rr", "rw", "wr", "ww")
FLAGS = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False, "": False}


class Topic(NamedTuple):
    name: str
    prompt: str = ""
    expert: str = ""
    group: str = ""


class Text(NamedTuple):
    topic: str
    id: str
    text: str
    reference: float = math.nan


class Pair(NamedTuple):
    topic: str
    winner: str
    loser: str
    voter: str = ""
    transition: str = ""


class Review(NamedTuple):
    """`shown` is in page order, and `same` says which of those back the voter's first answer."""

    topic: str
    voter: str
    own: str
    shown: tuple[str, ...]
    same: tuple[bool, ...]
    chosen: str
    transition: str = ""


@dataclass(frozen=True)
class VoteSet:
    """Each file is read when first needed, so a command is not held up or stopped by those that it ignores."""

    folder: Path

    def has(self, name: str) -> bool:
        return find_table(self.folder, name) is not None

    def require_votes(self) -> None:
        if not self.has("pairs.csv") and not self.has("reviews.csv"):
            raise InputError("pairs.csv or reviews.csv is missing.", self.folder)

    def topic(self, name: str) -> Topic:
        return self._topics.get(name) or Topic(name)

    @cached_property
    def _topics(self) -> dict[str, Topic]:
        if not (path := find_table(self.folder, "topics.csv")):
            return {}
        table = read_table(path, ["topic"], ["prompt", "expert", "group"])
        table.index_by("topic")
        return {topic.name: topic for topic in map(Topic, *(table[c] for c in ("topic", "prompt", "expert", "group")))}

    @cached_property
    def texts(self) -> list[Text]:
        """Raises where texts.csv is absent; ask `has` first if it is optional."""
        table = read_table(require_table(self.folder, "texts.csv"), ["topic", "id", "text"], ["reference"])
        table.index_by("topic", "id")
        _require_one_spelling(table)
        return list(map(Text, table["topic"], table["id"], table["text"], table.numbers("reference")))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Oldest first. Empty where reviews.csv stands in their place, or neither file exists."""
        if self.has("reviews.csv") or not (path := find_table(self.folder, "pairs.csv")):
            return []
        table = read_table(path, ["topic", "winner", "loser"], ["voter", "transition"])
        table.require_filled("topic", "winner", "loser")
        _require_one_spelling(table)
        self._require_known(table, "winner", "loser")
        pairs = list(map(Pair, table["topic"], table["winner"], table["loser"], table["voter"], _transitions(table)))
        for row, pair in enumerate(pairs):
            if pair.winner == pair.loser:
                raise table.error(row, f"{pair.winner!r} is both the winner and the loser.")
        return pairs

    @cached_property
    def reviews(self) -> list[Review]:
        """Oldest first. The file has a row for each explanation shown, in page order."""
        if not (path := find_table(self.folder, "reviews.csv")):
            return []
        table = read_table(path, ["topic", "voter", "own", "shown", "chosen"], ["same", "transition"])
        table.require_filled("own", "chosen")
        _require_one_spelling(table)
        self._require_known(table, "own", "shown")
        rows_by_review = defaultdict(list)
        for (topic, voter, _), row in table.index_by("topic", "voter", "shown").items():
            rows_by_review[topic, voter].append(row)
        owners: dict[tuple[str, str], str] = {}
        for (topic, voter), (row, *_) in rows_by_review.items():
            if owners.setdefault((topic, table["own"][row]), voter) != voter:
                raise table.error(row, f"{table['own'][row]!r} is already another voter's own explanation.")
        transitions = _transitions(table)
        return [_review(table, rows, transitions[rows[0]]) for rows in rows_by_review.values()]

    def _require_known(self, table: Table, *columns: str) -> None:
        if not self.has("texts.csv"):
            return
        known = {(text.topic, text.id) for text in self.texts}
        for column in columns:
            for row, key in enumerate(zip(table["topic"], table[column], strict=True)):
                if key not in known:
                    raise table.error(row, f"texts.csv has no id {key[1]!r} in topic {key[0]!r}.")


def _require_one_spelling(table: Table) -> None:
    """Two topics that differ only in case or a full stop would split one question's votes in silence."""
    spellings: dict[str, str] = {}
    for topic in dict.fromkeys(table["topic"]):
        first = spellings.setdefault(unicodedata.normalize("NFKC", topic).casefold().rstrip("."), topic)
        if first != topic:
            problem = f"topic {topic!r} looks like {first!r}. Spell them alike, or make them clearly different."
            raise table.error(table["topic"].index(topic), problem)


def _transitions(table: Table) -> list[str]:
    transitions = [cell.lower() for cell in table["transition"]]
    for row, transition in enumerate(transitions):
        if transition and transition not in TRANSITIONS:
            raise table.error(row, f"transition must be one of {', '.join(TRANSITIONS)}, not {transition!r}.")
    return transitions


def _review(table: Table, rows: list[int], transition: str) -> Review:
    topic, voter, own, chosen = (table[column][rows[0]] for column in ("topic", "voter", "own", "chosen"))
    for row in rows:
        if (table["own"][row], table["chosen"][row]) != (own, chosen):
            raise table.error(row, f"own and chosen differ from line {table.lines[rows[0]]} of the same review.")
        if table["shown"][row] == own:
            raise table.error(row, "a voter's own explanation cannot be among those shown.")
        if table["same"][row].lower() not in FLAGS:
            raise table.error(row, f"same must be 1 or 0, not {table['same'][row]!r}.")
    shown = tuple(table["shown"][row] for row in rows)
    if chosen != own and chosen not in shown:
        raise table.error(rows[0], f"chosen {chosen!r} is neither the voter's own nor among those shown.")
    return Review(
        topic, voter, own, shown, tuple(FLAGS[table["same"][row].lower()] for row in rows), chosen, transition
    )
