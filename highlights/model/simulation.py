"""Simulated readers, for benchmarks, tests and the demo course. Nothing here is evidence about real students.

Each question rests on one or two key sentences. A reader who marked them has `effect` more log-odds of answering
correctly than one who did not. Marking is unrelated to ability, so with no effect highlights carry no information.
The models are never told the key sentences: they see only match scores, which point at them imperfectly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from highlights.model.answers import Answers, Attempt, Question, tabulate
from highlights.model.match import match_scores
from peerlight.ml.arrays import Bools, Floats

# Marking a question's key sentences lifts a 50% chance to 82%.
PLANTED_EFFECT = 1.5
ABILITY_SD = 0.8
DIFFICULTY_SD = 0.8
EASINESS = 0.7
FORGETTING = 0.25  # log-odds lost per unit of log(1 + days)
DIMENSIONS = 64


@dataclass(frozen=True)
class Material:
    """A section's questions, and for each the positions of the sentences that it really rests on."""

    questions: Mapping[str, Question]
    key_sentences: Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Readers:
    count: int = 100
    effect: float = PLANTED_EFFECT
    highlighting: float = 0.8  # the share of readings with any highlight
    reading: float = 1.0  # the share of students who read each section
    delays: Sequence[float] = (0.0,)  # days until each quiz


def invent_material(seed: int, sections: int, questions: int = 5, sentences: int = 40) -> list[Material]:
    """Sections of random vectors. A question's cosine is about 0.5 with a key sentence and 0.25 with the others."""
    rng = np.random.default_rng([seed, 0])
    material = []
    for section in range(sections):
        topic = rng.normal(size=DIMENSIONS)
        own = rng.normal(size=(sentences, DIMENSIONS))
        on_topic = rng.uniform(0.3, 1.2, size=(sentences, 1))
        keys = {f"q{section}.{n}": rng.choice(sentences, rng.integers(1, 3), replace=False) for n in range(questions)}
        asked = np.array([own[key].sum(axis=0) / np.sqrt(len(key)) for key in keys.values()])
        asked += topic + 2.0 * rng.normal(size=asked.shape)
        matches = match_scores((own + on_topic * topic).astype(np.float32), asked.astype(np.float32))
        made = {
            name: Question(f"section{section}", match, int(rng.integers(1, 7)))
            for name, match in zip(keys, matches, strict=True)
        }
        material.append(Material(made, {name: key.tolist() for name, key in keys.items()}))
    return material


def simulate_attempts(material: Sequence[Material], readers: Readers, seed: int) -> Iterator[tuple[Attempt, float]]:
    """Each attempt with its true chance of success. Students are named "0", "1" and so on."""
    rng = np.random.default_rng([seed, 1])
    ability = rng.normal(0.0, ABILITY_SD, readers.count)
    names = [str(student) for student in range(readers.count)]
    for section in material:
        present = rng.permutation(readers.count)[: round(readers.reading * readers.count)]
        marks = _mark(section, len(present), readers.highlighting, rng)
        marked = [np.flatnonzero(row).tolist() if row.any() else [] for row in marks]
        for question, keys in section.key_sentences.items():
            covered = marks[:, keys].mean(axis=1)
            odds = EASINESS + ability[present] - rng.normal(0.0, DIFFICULTY_SD) + readers.effect * (covered - 1 / 3)
            for days in readers.delays:
                chances: Floats = expit(odds - FORGETTING * np.log1p(days))
                outcomes = (rng.random(len(present)) < chances).tolist()
                for student, correct, positions, chance in zip(present, outcomes, marked, chances, strict=True):
                    yield Attempt(names[student], question, correct, positions, days), chance


def all_questions(material: Sequence[Material]) -> dict[str, Question]:
    return {name: question for section in material for name, question in section.questions.items()}


def simulate_course(readers: Readers, seed: int, sections: int = 10, questions: int = 5) -> tuple[Answers, Floats]:
    """A table of answers to invented material, and each row's true chance of success."""
    material = invent_material(seed, sections, questions)
    attempts, chances = zip(*simulate_attempts(material, readers, seed), strict=True)
    return tabulate(all_questions(material), attempts), np.array(chances)


def _mark(section: Material, count: int, highlighting: float, rng: np.random.Generator) -> Bools:
    """Readers differ in how much they mark, and sentences in how much they invite it, key ones more than most."""
    sentences = next(iter(section.questions.values())).match.size
    appeal = rng.normal(0.0, 0.7, sentences)
    appeal[[position for keys in section.key_sentences.values() for position in keys]] += 1.0
    active = rng.permutation(count)[: round(highlighting * count)]
    marks = np.zeros((count, sentences), dtype=bool)
    marks[active] = rng.random((len(active), sentences)) < expit(rng.normal(-1.5, 0.7, (len(active), 1)) + appeal)
    return marks
