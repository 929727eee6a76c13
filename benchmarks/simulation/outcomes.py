"""What came of simulated reviews. "Right" is the true answer, whatever the key says."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.simulation.classes import SimulatedQuestion
from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.simulation import SOUND_ABOVE, TRUTH


class Shown(NamedTuple):
    """A percentile is of true persuasiveness, among the explanations on the same side."""

    sound: float
    right_percentile: float
    wrong_percentile: float
    # The share of a wrong answer's groups of texts that hold more than one line of reasoning.
    several_lines: float
    # Of the wrong explanation that ends with the highest score. NaN for a policy that gives none.
    advocate_percentile: float


def turned_right(questions: Sequence[SimulatedQuestion]) -> Floats:
    """For each question, the share of wrong first answers."""
    return np.array([each.chance_right[each.answers.choice != TRUTH].mean() for each in questions])


def right_in_the_end(questions: Sequence[SimulatedQuestion]) -> Floats:
    return np.array([each.chance_right.mean() for each in questions])


def difference(ours: Floats, theirs: Floats) -> tuple[float, float]:
    """The mean over the same questions, and its standard error."""
    return float(np.mean(ours - theirs)), float(np.std(ours - theirs, ddof=1) / np.sqrt(len(ours)))


def rates(questions: Sequence[SimulatedQuestion]) -> tuple[float, float, float, float]:
    """The shares who stick, and who turn right; then of those who chose a peer, who turn wrong and who turn right."""
    reviews = [review for each in questions for review in each.reviews if review.shown]
    moves = Counter(review.transition for review in reviews if review.chosen != review.own)
    return (
        1 - moves.total() / len(reviews),
        moves["wr"] / sum(review.transition[0] == "w" for review in reviews),
        moves["rw"] / (moves["rr"] + moves["rw"]),
        moves["wr"] / (moves["wr"] + moves["ww"]),
    )


def what_was_shown(questions: Sequence[SimulatedQuestion]) -> Shown:
    return Shown(*np.mean([_shown_in(each) for each in questions], axis=0).tolist())


def _shown_in(question: SimulatedQuestion) -> Shown:
    answers = question.answers
    is_right, percentile = answers.choice == TRUTH, np.zeros(len(answers.choice))
    for side in (is_right, ~is_right):
        percentile[side] = (answers.quality[side].argsort().argsort() + 0.5) / side.sum()
    shown = np.array([each for review in question.reviews for each in review.shown])
    right, wrong = shown[is_right[shown]], shown[~is_right[shown]]
    lines: dict[tuple[int, int], set[int]] = {}
    for review in question.reviews:
        for each in review.shown:
            if not is_right[each]:
                lines.setdefault((review.own, answers.choice[each]), set()).add(answers.line[each])
    return Shown(
        sound=np.mean(answers.soundness[right] > SOUND_ABOVE),
        right_percentile=percentile[right].mean(),
        wrong_percentile=percentile[wrong].mean(),
        several_lines=float(np.mean([len(each) > 1 for each in lines.values()])),
        advocate_percentile=percentile[~is_right][question.scores[~is_right].argmax()]
        if len(question.scores)
        else np.nan,
    )
