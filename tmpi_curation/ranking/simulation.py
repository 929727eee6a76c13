"""Simulated students: what they write and how they vote. The benchmarks and the demo's class share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from peerlight.ml.arrays import Bools, Floats, Ints

TRUTH = 0
"""The answer that is really right, whatever the key says."""

# Soundness averages 1 for the true answer and 0 for the others. Over the bar, a marker would call the text correct.
SOUNDNESS_SD, SOUND_ABOVE, SOUNDNESS_WITH_QUALITY = 0.5, 0.9, 0.3
# Lengths are log-normal, in characters, with the spreads of the myDALITE data. There too, longer texts persuade more.
USUAL_LENGTH, LENGTH_SD, LENGTH_SD_OF_QUESTIONS, LENGTH_WITH_QUALITY, LONGER_IF_TRUE = 90, 0.58, 0.33, 0.5, 0.15
LINE_SHARES, LINE_MISREAD = (0.55, 0.3, 0.15), 0.3
ABILITY_IF_TRUE, OTHER_QUESTIONS = 0.9, 4


@dataclass(frozen=True)
class World:
    """Biases and qualities are log-odds. The defaults are what the choice model assumes: only persuasion counts."""

    students: int = 600
    choice_shares: tuple[float, ...] = (0.60, 0.27, 0.13)
    key: int = TRUTH
    text_correlation: float = 0.55
    soundness_error: float = 0.8  # leaves the site's estimate an AUC of .82
    heavy_tails: bool = False
    own_bias: float = 2.0
    own_bias_if_right: float = 0.0  # in addition
    same_bias: float = 0.7
    same_line_bias: float = 0.0
    position_bias: float = 0.4  # of the top of the page; it falls evenly to the opposite at the bottom
    recognition: float = 0.0  # of a sound argument, by a student who was wrong
    recognition_if_right: float = 0.0
    careless_share: float = 0.15
    misconception_bonus: float = 0.0  # added to every explanation of the second answer
    refit_every: int = 10
    all_at_once: bool = False  # everyone writes, the worker runs once, and then everyone reviews
    planted: tuple[tuple[int, int, float], ...] = ()  # (student, choice, quality)


CALIBRATED = World(
    students=300,
    own_bias=1.7,
    own_bias_if_right=2.5,
    same_line_bias=0.4,
    recognition=1.1,
    recognition_if_right=3.2,
    careless_share=0.03,
)
"""Under myDALITE's rule its students stick and switch as often as myDALITE's real ones did."""


class Argument(NamedTuple):
    """An explanation, as a student meets it."""

    choice: int
    quality: float
    soundness: float
    line: int


@dataclass(frozen=True)
class Answers:
    """The class's first answers to one question, in order of arrival. Student i wrote explanation i."""

    choice: Ints
    quality: Floats
    soundness: Floats
    line: Ints
    # A site would know the choices, and these.
    length: Ints
    text_score: Floats
    soundness_score: Floats
    line_found: Ints
    right_elsewhere: Bools

    @property
    def arguments(self) -> list[Argument]:
        return list(map(Argument, *(each.tolist() for each in (self.choice, self.quality, self.soundness, self.line))))


def draw_careless(world: World, rng: np.random.Generator) -> Bools:
    return rng.random(world.students) < world.careless_share


def draw_answers(world: World, rng: np.random.Generator) -> Answers:
    size = world.students
    choice = rng.choice(len(world.choice_shares), size, p=world.choice_shares)
    quality = rng.standard_t(3, size) / np.sqrt(3) if world.heavy_tails else rng.standard_normal(size)
    text_error, planted_error = rng.standard_normal(size), rng.standard_normal(len(world.choice_shares))
    for student, backed, planted_quality in world.planted:
        # Planted twins read alike to the text model, so they differ only in when they were written.
        choice[student], quality[student], text_error[student] = backed, planted_quality, planted_error[backed]
    [traits], is_true = rng.spawn(1), choice == TRUTH
    insight = SOUNDNESS_SD * _correlated(quality, SOUNDNESS_WITH_QUALITY, traits.standard_normal(size))
    verbosity = LENGTH_SD * _correlated(quality, LENGTH_WITH_QUALITY, traits.standard_normal(size))
    verbosity += LONGER_IF_TRUE * is_true + traits.normal(0, LENGTH_SD_OF_QUESTIONS)
    line, misread = traits.choice(len(LINE_SHARES), (2, size), p=LINE_SHARES)
    misjudged = traits.normal(0, world.soundness_error, size)
    ability = traits.standard_normal(size) + ABILITY_IF_TRUE * is_true
    return Answers(
        choice=choice,
        quality=quality + world.misconception_bonus * (choice == 1),
        soundness=is_true + insight,
        line=line,
        length=(USUAL_LENGTH * np.exp(verbosity)).astype(np.int64).clip(20),
        # A regression's prediction is shrunk to the spread of its correlation. Ours is scaled as if that were the
        # usual one, so a useless or misleading model speaks as confidently as a good one.
        text_score=World.text_correlation * _correlated(quality, world.text_correlation, text_error),
        # The site judges by the teacher's account, so a wrong key takes the estimate with it.
        soundness_score=1 / (1 + np.exp(SOUND_ABOVE - (choice == world.key) - insight - misjudged)),
        line_found=np.where(traits.random(size) < LINE_MISREAD, misread, line),
        right_elsewhere=ability[:, None] > traits.logistic(size=(size, OTHER_QUESTIONS)),
    )


def _correlated(values: Floats, correlation: float, noise: Floats) -> Floats:
    return correlation * values + np.sqrt(1 - correlation**2) * noise


def appeals(world: World, own: Argument, shown: Sequence[Argument], *, is_right: bool) -> Floats:
    """The log-odds of a careful student picking their own, then each of those shown."""
    recognition = world.recognition_if_right if is_right else world.recognition
    appeal = np.array(
        [
            each.quality
            + recognition * each.soundness
            + (each.choice == own.choice) * (world.same_bias + world.same_line_bias * (each.line == own.line))
            for each in (own, *shown)
        ]
    )
    appeal[0] += world.own_bias + world.own_bias_if_right * is_right
    appeal[1:] += world.position_bias * (1 - 2 * np.arange(len(shown)) / max(len(shown) - 1, 1))
    return appeal
