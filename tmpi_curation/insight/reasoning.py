"""Groups the explanations of one choice into lines of reasoning.

All of them are about one question, so that direction is taken out of their sentence vectors first. Average linkage
then proposes groups, and each text moves to the group that it is most like, or to none. Last, a group whose
texts deny each other is parted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from peerlight.ml.arrays import Floats, Ints, Vectors
from peerlight.ml.encoder import Encoder, unit_rows
from peerlight.ml.entailment import Entailment
from peerlight.ml.metrics import mean
from tmpi_curation.insight.opposites import opposed_to_the_rest

TOPIC_REMOVED = 0.85
# The encoder's middle layer tells apart kinds of argument, such as an anecdote and a formula.
FORM_WEIGHT = 0.2
# Texts belong together when they are this much more alike than the average pair.
ALIKE_BY = 0.05
# Texts this alike always do, so that a class with one idea is not split over its wording.
MAX_BAR = 0.45
# The share of that bar at which a text may still join a group.
JOINS_AT = 0.85
ROUNDS = 3
SAME_IDEA = 0.8
# Linkage is quadratic, so it sees a sample. Every text is placed afterwards.
SAMPLE = 600
MAX_LINES = 6
# A line needs this many texts and this share of them besides, so a pair counts only in a small class.
MIN_TEXTS, MIN_SHARE = 1.5, 0.04
# Below this many texts, the average pair says little about the question.
STEADYING_TEXTS, USUAL_LIKENESS = 4, 0.1
# A line is unlike the expert's below the first likeness, or below that share of the closest line's.
UNLIKE_EXPERT, UNLIKE_CLOSEST = 0.15, 0.4
# So is one whose soundness is below this share of the soundest line's.
LESS_SOUND = 0.5
QUOTABLE_WORDS = range(6, 61)
NO_LINE = -1


@dataclass(frozen=True)
class Line:
    # Positions among the texts, the best to quote first.
    texts: list[int]
    is_unlike_expert: bool


def find_lines(
    texts: Sequence[str],
    topic: str,
    expert: str,
    encoder: Encoder,
    entailment: Entailment | None = None,
    soundness: Floats | None = None,
) -> list[Line]:
    """Largest first. Some texts may be in no line.

    `topic` is the wording of the question and the choice. `soundness` is NaN for a text that has not been judged.
    """
    if len(texts) < 2:
        return []
    vectors = encoder.sentence_vectors([topic, expert, *texts])
    meanings = unit_rows(vectors[1:] - TOPIC_REMOVED * np.outer(vectors[1:] @ vectors[0], vectors[0]))
    forms = encoder.layer_vectors(texts)[:, 1]
    forms = unit_rows(forms - forms.mean(axis=0))
    # Centring makes a handful of texts look opposed, and two of them exactly so.
    weight = FORM_WEIGHT * (1 - 2 / len(texts))
    points = unit_rows(np.hstack([meanings[1:] * (1 - weight) ** 0.5, forms * weight**0.5]))
    labels = _merge_rewordings(group(points), vectors[2:])
    labels = _part_opposites(labels, texts, vectors[2:], entailment)
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    likeness = [float(np.mean(meanings[1:][rows] @ meanings[0])) for rows in members]
    bar = max(UNLIKE_EXPERT, UNLIKE_CLOSEST * max(likeness, default=0))
    # Soundness is relative to the class, so only likeness can tell that every line is off.
    sound = [np.nan if soundness is None else mean(soundness[rows]) for rows in members]
    sound_bar = LESS_SOUND * np.nanmax([0, *sound])
    return [
        Line(_best_first(rows, points, texts), bool(expert.strip() and (like < bar or how_sound < sound_bar)))
        for rows, like, how_sound in zip(members, likeness, sound, strict=True)
    ]


def group(points: Vectors) -> Ints:
    """Labels two or more unit vectors from 0, the largest group, or with NO_LINE."""
    sample = np.linspace(0, len(points) - 1, min(len(points), SAMPLE)).astype(int)
    pairs = (points[sample] @ points[sample].T)[np.triu_indices(len(sample), 1)]
    usual = (len(sample) * pairs.mean() + STEADYING_TEXTS * USUAL_LIKENESS) / (len(sample) + STEADYING_TEXTS)
    bar = min(usual + ALIKE_BY, MAX_BAR)
    labels = np.full(len(points), NO_LINE)
    labels[sample] = fcluster(linkage((1 - pairs).clip(0), "average"), 1 - bar, "distance")
    labels = _keep_largest(labels, len(sample))
    for _ in range(ROUNDS):
        if labels.max() == NO_LINE:
            break
        likeness = _likeness_to_groups(points, labels)
        nearest = np.where(likeness.max(axis=1) > JOINS_AT * bar, likeness.argmax(axis=1), NO_LINE)
        labels = _keep_largest(nearest, len(points))
    return labels


def _merge_rewordings(labels: Ints, meanings: Vectors) -> Ints:
    """Joins groups whose texts are nearly as like the other's as like their own, since only wording divides them."""
    while labels.max() > 0:
        likeness = _likeness_to_groups(meanings, labels)
        between = np.array([likeness[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
        within = between.diagonal().clip(1e-6)
        overlap = np.triu(between / np.sqrt(np.outer(within, within)), 1)
        if overlap.max() < SAME_IDEA:
            break
        kept, merged = np.unravel_index(overlap.argmax(), overlap.shape)
        labels = _keep_largest(np.where(labels == merged, kept, labels), len(labels))
    return labels


def _part_opposites(labels: Ints, texts: Sequence[str], meanings: Vectors, entailment: Entailment | None) -> Ints:
    parted, lines = labels.copy(), labels.max() + 1
    for label in range(lines):
        rows = np.flatnonzero(labels == label)
        parted[rows[opposed_to_the_rest([texts[int(row)] for row in rows], meanings[rows], entailment)]] = lines + label
    return _keep_largest(parted, len(labels))


def _keep_largest(labels: Ints, among: int) -> Ints:
    names, sizes = np.unique(labels[labels != NO_LINE], return_counts=True)
    order = np.argsort(-sizes, kind="stable")[:MAX_LINES]
    kept = np.full(len(labels), NO_LINE)
    for label, name in enumerate(names[order][sizes[order] >= MIN_TEXTS + MIN_SHARE * among]):
        kept[labels == name] = label
    return kept


def _likeness_to_groups(points: Vectors, labels: Ints) -> Floats:
    """The mean cosine with each group's members, leaving the text itself out."""
    is_in = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.float32)
    return (points @ (points.T @ is_in) - is_in) / (is_in.sum(axis=0) - is_in)


def _best_first(rows: Ints, points: Vectors, texts: Sequence[str]) -> list[int]:
    """Typical ones, of a length that reads well on a slide."""
    typical = points[rows] @ points[rows].mean(axis=0)
    is_awkward = [len(texts[row].split()) not in QUOTABLE_WORDS for row in rows]
    return [int(row) for row in rows[np.lexsort((-typical, is_awkward))]]
