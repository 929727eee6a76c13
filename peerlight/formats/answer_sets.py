"""Answer sets: folders of responses, questions, sentences and highlights. docs/commands.md gives the format."""

import math
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from peerlight.formats.tables import Table, find_table, read_table, require_table

OUTCOMES = {"1": True, "1.0": True, "1,0": True, "true": True, "0": False, "0.0": False, "0,0": False, "false": False}


class Response(NamedTuple):
    """`correct` is None for a response to predict. `delay` is in days since reading, NaN where unknown."""

    student: str
    question: str
    correct: bool | None
    delay: float = math.nan


class Question(NamedTuple):
    id: str
    section: str
    text: str
    answer: str = ""
    bloom: int | None = None


class Sentence(NamedTuple):
    section: str
    id: str
    text: str


class Highlight(NamedTuple):
    student: str
    section: str
    sentence: str


@dataclass(frozen=True)
class AnswerSet:
    """Each file is read when first needed. Only responses.csv must exist; the others then read as empty."""

    folder: Path

    @cached_property
    def responses(self) -> list[Response]:
        table = read_table(require_table(self.folder, "responses.csv"), ["student", "question", "correct"], ["delay"])
        table.require_filled("student", "question")
        for row, cell in enumerate(table["correct"]):
            if cell and cell.lower() not in OUTCOMES:
                raise table.error(row, f"correct must be 1, 0 or empty, not {cell!r}.")
        if self.questions:
            _require_known(table, ["question"], {(question.id,) for question in self.questions}, "questions.csv")
        outcomes = [OUTCOMES.get(cell.lower()) for cell in table["correct"]]
        return list(map(Response, table["student"], table["question"], outcomes, table.numbers("delay")))

    @cached_property
    def questions(self) -> list[Question]:
        if not (path := find_table(self.folder, "questions.csv")):
            return []
        table = read_table(path, ["question", "section", "text"], ["answer", "bloom"])
        table.index_by("question")
        levels = table.numbers("bloom")
        for row, level in enumerate(levels):
            if not math.isnan(level) and level not in range(1, 7):
                raise table.error(row, f"bloom must be a level from 1 to 6, not {table['bloom'][row]!r}.")
        blooms = [None if math.isnan(level) else int(level) for level in levels]
        return list(map(Question, table["question"], table["section"], table["text"], table["answer"], blooms))

    @cached_property
    def sentences(self) -> list[Sentence]:
        if not (path := find_table(self.folder, "sentences.csv")):
            return []
        table = read_table(path, ["section", "sentence", "text"])
        table.index_by("section", "sentence")
        return list(map(Sentence, table["section"], table["sentence"], table["text"]))

    @cached_property
    def highlights(self) -> list[Highlight]:
        if not (path := find_table(self.folder, "highlights.csv")):
            return []
        table = read_table(path, ["student", "section", "sentence"])
        table.require_filled("student", "section", "sentence")
        _require_known(table, ["section", "sentence"], {(s.section, s.id) for s in self.sentences}, "sentences.csv")
        return list(dict.fromkeys(map(Highlight, table["student"], table["section"], table["sentence"])))


def _require_known(table: Table, columns: list[str], known: Container[tuple[str, ...]], where: str) -> None:
    for row, key in enumerate(zip(*(table[column] for column in columns), strict=True)):
        if key not in known:
            named = ", ".join(f"{column} {value!r}" for column, value in zip(columns, key, strict=True))
            raise table.error(row, f"{where} has no {named}.")
