"""The paper's three ways to hold answers out."""

import numpy as np

from highlights.model.answers import Answers
from highlights.model.catalogue import predict
from peerlight.ml.arrays import Floats, Ints

FOLDS = 5
SCHEMES = ("student-questions", "students", "questions")


def assign_folds(answers: Answers, scheme: str, seed: int = 0) -> Ints:
    """A fold for each row, or -1 where the outcome is unknown.

    A held-out student is held out of every section, and a retention answer goes with the first answer to the same
    question: otherwise the pooled model would have seen what it is tested on.
    """
    known = answers.known
    student, question, section = answers.student[known], answers.question[known], answers.section[known]
    held_out, stratum = {
        "student-questions": (student * len(answers.question_ids) + question, section),
        "students": (student, np.zeros_like(section)),
        "questions": (question, section),
    }[scheme]
    _, first_row, unit = np.unique(held_out, return_index=True, return_inverse=True)
    # Shuffled within each stratum and then dealt out, which gives every fold an even share of each.
    order = np.lexsort((np.random.default_rng(seed).random(len(first_row)), stratum[first_row]))
    fold = np.full(len(answers), -1)
    fold[known] = (np.argsort(order) % FOLDS)[unit]
    return fold


def held_out_predictions(answers: Answers, model: str, fold: Ints) -> Floats:
    """Each row's chance of success from a fit that saw none of its fold. NaN for rows in no fold."""
    p = np.full(len(answers), np.nan)
    for number in np.unique(fold[fold >= 0]):
        rows = fold == number
        p[rows] = predict(answers.hiding(rows), model).p[rows]
    return p
