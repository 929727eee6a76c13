"""The paper's models, which know one section at a time: ability (a), difficulty (d) and highlights (h).

All sections are solved together for speed, but they share no weight and no scale.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from highlights.model.answers import Answers, as_mask
from highlights.model.match import POWERS
from highlights.model.terms import Term
from peerlight.ml.arrays import Floats


class Variant(NamedTuple):
    ability: bool
    difficulty: bool
    highlights: Literal["semantic", "positional"] | None


VARIANTS = {
    "a": Variant(True, False, None),
    "a+h": Variant(True, False, "semantic"),
    "d": Variant(False, True, None),
    "d+h": Variant(False, True, "semantic"),
    "a+d": Variant(True, True, None),
    "a+d+h": Variant(True, True, "semantic"),
    "positional": Variant(True, True, "positional"),
}


def section_terms(answers: Answers, variant: Variant) -> list[Term]:
    terms = [_ability_term(answers)] if variant.ability else []
    # Each group of columns has one scale per section: difficulty, alpha and beta.
    groups = [np.full((len(answers), 1), -1.0)] if variant.difficulty else []
    if variant.highlights == "semantic":
        groups += np.hsplit(answers.scores(), [len(POWERS)])
    elif variant.highlights == "positional":
        groups.append(first_component(answers)[:, None])
    if groups:
        group = np.repeat(np.arange(len(groups)), [columns.shape[1] for columns in groups])
        scale = answers.question_section[:, None] * len(groups) + group
        terms.append(Term(answers.question, len(answers.question_ids), np.hstack(groups), sd=0.5, scale=scale))
    return terms


def first_component(answers: Answers) -> Floats:
    """Each row's highlight pattern along the first principal component of its section's patterns.

    The component comes from rows with a known outcome, so held-out students play no part in it.
    """
    section, known = answers.section, answers.known
    by_section: dict[int, dict[int, Collection[int]]] = defaultdict(dict)
    for row, marked in zip(answers.markings.rows, answers.markings.sentences, strict=True):
        by_section[section[row]][row] = marked
    known_count = np.bincount(section[known], minlength=len(answers.section_ids))
    position, centre = np.zeros(len(answers)), np.zeros(len(answers.section_ids))
    for index, by_row in by_section.items():
        rows = np.array(list(by_row))
        patterns = as_mask(by_row.values(), 1 + max(map(max, by_row.values()))).astype(np.float64)
        seen = patterns[known[rows]]
        if len(seen):
            # Rows without highlights are all zeros: they count towards the mean, and need not be stored.
            mean = seen.sum(axis=0) / known_count[index]
            _, axes = np.linalg.eigh(seen.T @ seen / known_count[index] - np.outer(mean, mean))
            position[rows], centre[index] = patterns @ axes[:, -1], mean @ axes[:, -1]
    return position - centre[section]


def _ability_term(answers: Answers) -> Term:
    readers, reader = np.unique(answers.section * len(answers.student_ids) + answers.student, return_inverse=True)
    section = readers // max(len(answers.student_ids), 1)
    return Term(reader, len(readers), np.ones((len(answers), 1)), scale=section[:, None])
