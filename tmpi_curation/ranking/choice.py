"""The choice model: a review is one choice among those shown and the voter's own, and a pair is a choice of two.

Each score has the prior N(slope * text score, spread**2). Newton's method finds the scores, the biases and the slope
together. Between its runs, empirical Bayes updates the spread and each voter's rate of careless votes.
"""

from functools import reduce
from operator import add

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from peerlight.ml.solver import Expansion, Operator, minimise
from tmpi_curation.ranking.carelessness import Carelessness
from tmpi_curation.ranking.curvature import InverseHessian
from tmpi_curation.ranking.likelihoods import PairLikelihood, ReviewLikelihood
from tmpi_curation.ranking.results import Effects, Ranking
from tmpi_curation.ranking.votes import Votes

# How far each effect is expected to lie from its default.
BIAS_SD, POSITION_SD, SLOPE_SD = 1.0, 0.3, 0.5
HELD_SD = 1e-6
SPREAD_PRIOR_WEIGHT = 10.0  # in well-measured explanations
SPREAD_LIMITS = (0.3, 5.0)
MAX_ROUNDS = 30
SETTLED = 0.005


def choice_model(votes: Votes, text_scores: Floats | None = None, effects: Effects | None = None) -> Ranking:
    model = ChoiceModel(votes, text_scores, effects)
    point = model.start()
    for _ in range(MAX_ROUNDS):
        point, last = minimise(model.expand, point, SETTLED, max_steps=2, preconditioner=model.preconditioner)
        if model.adapt(point, last) < SETTLED:
            break
    point, last = minimise(model.expand, point, 1e-4, preconditioner=model.preconditioner)
    sd = np.sqrt(model.inverse_hessian(last.diagonal).diagonal())
    return Ranking(point[: votes.size], sd, model.care.reliability, effects or model.effects(point))


class ChoiceModel:
    """The parameters are the scores, then own, same, each position, and the slope."""

    def __init__(self, votes: Votes, text_scores: Floats | None, effects: Effects | None) -> None:
        self.votes, self.size, self.learning = votes, votes.size, effects is None
        given = effects or Effects()
        slots = votes.reviews.shown.shape[1]
        self.effect_mean = np.array([given.own, given.same, *(given.position + (0.0,) * slots)[:slots], given.slope])
        effect_sd = np.array([BIAS_SD, BIAS_SD, *[POSITION_SD] * slots, SLOPE_SD])
        self.effect_precision = (effect_sd if self.learning else np.full_like(effect_sd, HELD_SD)) ** -2.0
        self.text, self.missing_text_variance = _centred(text_scores, votes.topic)
        self.set_spread(given.spread, given.slope)

        parameters = self.size + len(self.effect_mean)
        self.pairs = PairLikelihood(votes.pairs, parameters)
        self.reviews = ReviewLikelihood(votes.reviews, self.size, parameters)
        self.care = Carelessness(votes, self.reviews.options, given.careless)
        # Imported pairs are often filtered to the clear cases, which would overstate the spread that students meet.
        reviewed = votes.count(votes.reviews.options) > 0
        self.informs_spread = reviewed if reviewed.any() else np.ones(self.size, dtype=bool)

    def set_spread(self, spread: float, slope: float) -> None:
        self.spread = spread
        self.precision = 1 / (spread**2 + slope**2 * self.missing_text_variance)

    def start(self) -> Floats:
        return np.concatenate([self.effect_mean[-1] * self.text, self.effect_mean])

    def expand(self, point: Floats) -> Expansion:
        """The negative log posterior."""
        terms = [self._prior(point)]
        if len(self.votes.pairs):
            terms.append(self.pairs.expand(point, self.care.of_pairs))
        if len(self.votes.reviews):
            terms.append(self.reviews.expand(point, self.care.of_reviews))
        return reduce(add, terms)

    def _prior(self, point: Floats) -> Expansion:
        def hessian(vector: Floats) -> Floats:
            pull = self.precision * self._beyond_text(vector)
            image = np.concatenate([pull, self.effect_precision * vector[self.size :]])
            image[-1] -= self.text @ pull
            return image

        deviation = point - self.start()
        gradient = hessian(deviation)
        diagonal = np.concatenate([self.precision, self.effect_precision])
        diagonal[-1] += self.precision @ self.text**2
        return Expansion(0.5 * float(deviation @ gradient), gradient, diagonal, hessian)

    def _beyond_text(self, point: Floats) -> Floats:
        return point[: self.size] - point[-1] * self.text

    def inverse_hessian(self, diagonal: Floats) -> InverseHessian:
        return InverseHessian(np.maximum(diagonal[: self.size] - self.precision, 0), self.precision, self.votes.topic)

    def preconditioner(self, diagonal: Floats) -> Operator:
        scores, size = self.inverse_hessian(diagonal), self.size
        return lambda vector: np.concatenate([scores.multiply(vector[:size]), vector[size:] / diagonal[size:]])

    def adapt(self, point: Floats, last: Expansion) -> float:
        """Updates what Newton's method holds fixed, and returns the largest change."""
        change = self.care.update(self.pairs.chances(point), self.reviews.chances(point), self.learning)
        if not self.learning:
            return change
        # MacKay's fixed point: the squared deviations over the number of scores that the votes have pinned down.
        measured = 1 - self.precision * self.inverse_hessian(last.diagonal).diagonal()
        squares = self._beyond_text(point) ** 2 * self.precision * self.spread**2
        variance = (squares[self.informs_spread].sum() + SPREAD_PRIOR_WEIGHT * Effects.spread**2) / (
            measured[self.informs_spread].sum() + SPREAD_PRIOR_WEIGHT
        )
        previous = self.spread
        self.set_spread(float(np.clip(np.sqrt(variance), *SPREAD_LIMITS)), point[-1])
        return max(change, abs(self.spread / previous - 1))

    def effects(self, point: Floats) -> Effects:
        own, same, *position, slope = point[self.size :].tolist()
        return Effects(own, same, tuple(position), slope, self.spread, self.care.share)


def _centred(text_scores: Floats | None, topic: Ints) -> tuple[Floats, Floats]:
    """Text scores about their topic's mean, with 0 for a missing one, and the variance that its absence leaves."""
    if text_scores is None:
        return np.zeros(len(topic)), np.zeros(len(topic))
    known = np.isfinite(text_scores)
    filled = np.where(known, text_scores, 0.0)
    centre = np.bincount(topic, filled) / np.maximum(np.bincount(topic, known), 1)
    centred = known * (filled - centre[topic])
    return centred, ~known * (centred @ centred) / max(known.sum(), 1)
