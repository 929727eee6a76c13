"""The plain Rasch model: normal abilities with a fitted spread, and a free difficulty for each question."""

from typing import NamedTuple

import numpy as np

from highlights.model.answers import Answers
from highlights.model.inference import fit
from highlights.model.terms import Term

# Wide enough to leave difficulties free, yet finite for a question that everyone gets right.
DIFFICULTY_SD = 4.0
ONE_SCALE = np.zeros((1, 1), dtype=np.int64)


class RaschFit(NamedTuple):
    difficulty: dict[str, float]
    ability_sd: float


def rasch_terms(answers: Answers) -> list[Term]:
    ones = np.ones((len(answers), 1))
    return [
        Term(answers.student, len(answers.student_ids), ones, scale=ONE_SCALE),
        Term(answers.question, len(answers.question_ids), -ones, sd=DIFFICULTY_SD),
    ]


def fit_rasch(answers: Answers) -> RaschFit:
    """Difficulties in log-odds, where the average student has ability zero."""
    abilities, difficulties = fit(rasch_terms(answers), answers.correct)
    by_question = dict(zip(answers.question_ids, difficulties.mean[:, 0].tolist(), strict=True))
    return RaschFit(by_question, float(abilities.prior_sd[0, 0]))
