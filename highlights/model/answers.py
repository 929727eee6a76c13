"""The table of answers that every model reads, and the plain records from which it is built."""

from array import array
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from highlights.model.match import POWERS, highlight_scores, relevance
from peerlight.ml.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Question:
    """`match` is the question's row of `match_scores`. It is empty for a question with no text to read."""

    section: str = ""
    match: Floats = field(default_factory=lambda: np.empty(0))
    bloom: int | None = None


class Attempt(NamedTuple):
    """A student's first attempt at a question in one quiz. With `correct=None` it is one to predict.

    `marked` holds the positions, in the question's section, of the sentences highlighted before the student saw the
    question. `delay_days` is zero except in a later retention quiz.
    """

    student: str
    question: str
    correct: bool | None = None
    marked: Collection[int] = ()
    delay_days: float = 0.0


@dataclass(frozen=True)
class Markings:
    """The attempts that come with highlights. Most do not, so these are stored apart."""

    rows: Ints
    scores: Floats
    share: Floats
    coverage: Floats
    sentences: list[Collection[int]]


@dataclass(frozen=True)
class Answers:
    """One row per attempt, in the order given. `student`, `question` and `section` index the lists of ids."""

    student_ids: list[str]
    question_ids: list[str]
    section_ids: list[str]
    student: Ints
    question: Ints
    correct: Floats  # NaN where unknown
    delay_days: Floats
    markings: Markings
    # The rest have one row per question.
    question_section: Ints
    bloom: Ints  # 0 where unknown
    unmarked_scores: Floats

    def __len__(self) -> int:
        return len(self.student)

    @property
    def section(self) -> Ints:
        return self.question_section[self.question]

    @property
    def known(self) -> Bools:
        return ~np.isnan(self.correct)

    def scores(self) -> Floats:
        """HMS and NHMS for every row."""
        scores = self.unmarked_scores[self.question]
        scores[self.markings.rows] = self.markings.scores
        return scores

    def hiding(self, rows: Bools) -> Self:
        """The same table with the outcome of these rows unknown."""
        return replace(self, correct=np.where(rows, np.nan, self.correct))


def tabulate(questions: Mapping[str, Question], attempts: Iterable[Attempt]) -> Answers:
    """Build the table in one pass. Every attempt's question must be among `questions`."""
    question_index = {name: index for index, name in enumerate(questions)}
    student_index: dict[str, int] = {}
    section_index: dict[str, int] = {}
    student, question, correct, delay_days = array("q"), array("q"), array("d"), array("d")
    marks: dict[str, dict[int, Collection[int]]] = {name: {} for name in questions}
    for row, attempt in enumerate(attempts):
        student.append(student_index.setdefault(attempt.student, len(student_index)))
        question.append(question_index[attempt.question])
        correct.append(np.nan if attempt.correct is None else attempt.correct)
        delay_days.append(attempt.delay_days)
        if len(attempt.marked):
            marks[attempt.question][row] = attempt.marked
    sections = [section_index.setdefault(each.section, len(section_index)) for each in questions.values()]
    unmarked = [highlight_scores(each.match, np.zeros((1, each.match.size), bool)) for each in questions.values()]
    return Answers(
        student_ids=list(student_index),
        question_ids=list(questions),
        section_ids=list(section_index),
        student=np.asarray(student),
        question=np.asarray(question),
        correct=np.asarray(correct),
        delay_days=np.maximum(delay_days, 0.0),
        markings=_markings(questions, marks),
        question_section=np.array(sections, dtype=np.int64),
        bloom=np.array([each.bloom or 0 for each in questions.values()], dtype=np.int64),
        unmarked_scores=np.reshape(unmarked, (len(questions), 2 * len(POWERS))),
    )


def as_mask(marked: Collection[Collection[int]], sentence_count: int) -> Bools:
    """Readers by sentences, from each reader's marked positions."""
    readers = np.repeat(np.arange(len(marked)), [len(positions) for positions in marked])
    positions = np.array([position for positions in marked for position in positions], dtype=np.int64)
    if positions.size and not 0 <= positions.min() <= positions.max() < sentence_count:
        raise ValueError(f"A highlight lies outside its section's {sentence_count} sentences.")
    mask = np.zeros((len(marked), sentence_count), dtype=bool)
    mask[readers, positions] = True
    return mask


def _markings(questions: Mapping[str, Question], marks: Mapping[str, Mapping[int, Collection[int]]]) -> Markings:
    rows = np.array([row for by_row in marks.values() for row in by_row], dtype=np.int64)
    sentences = [marked for by_row in marks.values() for marked in by_row.values()]
    scores, share, coverage = np.empty((len(rows), 2 * len(POWERS))), np.empty(len(rows)), np.empty(len(rows))
    part = slice(0, 0)
    for name, by_row in marks.items():
        if by_row:
            part = slice(part.stop, part.stop + len(by_row))
            match = questions[name].match
            mask = as_mask(sentences[part], match.size)
            scores[part] = highlight_scores(match, mask)
            share[part] = mask.mean(axis=1)
            coverage[part] = mask @ relevance(match)
    return Markings(rows, scores, share, coverage, sentences)
