"""Item analysis: how the students who do well on the other questions answer this one."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from peerlight.ml.intervals import Z_95
from peerlight.ml.metrics import group_rows, pearson

MIN_OTHER_QUESTIONS = 2
MIN_STUDENTS = 20
MIN_CHOOSERS = 5


class Item(NamedTuple):
    # The correlation of a right first answer with the student's record elsewhere.
    discrimination: float | None
    # A wrong choice that the stronger students prefer to the key.
    rival: int | None


def analyse_items(student: Ints, question: Ints, choice: Ints, key: Collection[int]) -> dict[int, Item]:
    """By question, from one first answer for each student and keyed question. Too few answers give no entry."""
    if not len(student):
        return {}
    is_right = np.isin(choice, list(key))
    students, questions = (np.unique(ids, return_inverse=True)[1] for ids in (student, question))
    # Against the question's own mean, so that skipping the hard ones does not look like strength.
    surprise = is_right - (np.bincount(questions, is_right) / np.bincount(questions))[questions]
    others = np.bincount(students)[students] - 1
    strength = (np.bincount(students, surprise)[students] - surprise) / np.maximum(others, 1)
    items = {}
    for answers in group_rows(questions):
        rows = answers[others[answers] >= MIN_OTHER_QUESTIONS]
        if len(rows) >= MIN_STUDENTS:
            discrimination = pearson(is_right[rows], strength[rows])
            items[int(question[rows[0]])] = Item(
                None if np.isnan(discrimination) else discrimination, _rival(choice[rows], strength[rows], key)
            )
    return items


def _rival(choice: Ints, strength: Floats, key: Collection[int]) -> int | None:
    is_right = np.isin(choice, list(key))
    bar = strength[is_right].mean() if is_right.any() else -np.inf
    evidence = {
        int(wrong): pearson(picked, strength) * np.sqrt(len(choice) - 1)
        for wrong in np.unique(choice[~is_right])
        if (picked := choice == wrong).sum() >= MIN_CHOOSERS and strength[picked].mean() > bar
    }
    return max((wrong for wrong, z in evidence.items() if z > Z_95), key=evidence.__getitem__, default=None)
