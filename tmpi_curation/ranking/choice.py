"""The choice model: a review is one choice among those shown and the voter's own, and a pair is a choice of two.

Each score has the prior N(slope * text score, spread**2). Newton's method finds the scores, the biases and the slope
together. Between its steps, empirical Bayes updates the spread and the weight of each vote.
"""

from functools import reduce
from operator import add

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from peerlight.ml.solver import Expansion, Operator, minimise
from tmpi_curation.ranking.carelessness import Carelessness
from tmpi_curation.ranking.curvature import InverseHessian, Topics
from tmpi_curation.ranking.likelihoods import PairLikelihood, ReviewLikelihood
from tmpi_curation.ranking.results import Effects, Ranking
from tmpi_curation.ranking.votes import ABSENT, Votes

# How far each effect is expected to lie from its default.
BIAS_SD, POSITION_SD, SLOPE_SD = 1.0, 0.3, 0.5
HELD_SD = 1e-6
SPREAD_PRIOR_WEIGHT = 10.0  # in well-measured explanations
SPREAD_LIMITS = (0.3, 3.0)  # votes that never conflict, as in curated sets, would push it up without end
MAX_ROUNDS = 40
SETTLED = 0.003
SCORES_SETTLED = 0.03


def choice_model(votes: Votes, text_scores: Floats | None = None, effects: Effects | None = None) -> Ranking:
    if effects and effects.from_pairs_alone and not len(votes.pairs):
        effects = None
    model = ChoiceModel(votes, text_scores, effects)
    point = model.start()
    for _ in range(MAX_ROUNDS):
        previous = point
        point, last = minimise(model.expand, point, SETTLED, max_steps=1, preconditioner=model.preconditioner)
        if model.adapt(point, last) < SETTLED and np.allclose(point, previous, rtol=0, atol=SCORES_SETTLED):
            break
    sd = np.sqrt(model.uncertainty(point, last).diagonal())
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
        self.topics = Topics(votes.topic)
        self.text, self.missing_text_variance = _centred(text_scores, votes.topic)
        self._set_spread(given.spread, given.slope)

        parameters = self.size + len(self.effect_mean)
        self.pairs = PairLikelihood(votes.pairs, parameters)
        self.reviews = ReviewLikelihood(votes.reviews, self.size, parameters)
        # Anonymous bare pairs count in full, which keeps the model Bradley-Terry on them.
        self.named_pairs = np.flatnonzero(votes.pairs.voter != ABSENT)
        voter = np.concatenate([votes.reviews.voter, votes.pairs.voter[self.named_pairs]])
        offered = np.concatenate([self.reviews.offered, np.full(len(self.named_pairs), 2)])
        self.care = Carelessness(voter, offered, votes.voters, given.careless, self.learning)
        # Imported pairs are often filtered to the clear cases, which would overstate the spread that students meet.
        reviewed = votes.count(votes.reviews.options) > 0
        self.informs_spread = reviewed if reviewed.any() else np.ones(self.size, dtype=bool)

    def _set_spread(self, spread: float, slope: float) -> None:
        self.spread = spread
        self.precision = 1 / (spread**2 + slope**2 * self.missing_text_variance)

    def start(self) -> Floats:
        """The prior's mean."""
        return np.concatenate([self.effect_mean[-1] * self.text, self.effect_mean])

    def expand(self, point: Floats) -> Expansion:
        """The negative log posterior."""
        terms = [self._prior(point)]
        if len(self.votes.pairs):
            terms.append(self.pairs.expand(point))
        if len(self.votes.reviews):
            terms.append(self.reviews.expand(point))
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

    def preconditioner(self, diagonal: Floats) -> Operator:
        scores, size = self._inverse(diagonal), self.size
        return lambda vector: np.concatenate([scores.multiply(vector[:size]), vector[size:] / diagonal[size:]])

    def uncertainty(self, point: Floats, last: Expansion) -> InverseHessian:
        return self._inverse(last.diagonal - self.pairs.doubt(point) - self.reviews.doubt(point))

    def _inverse(self, diagonal: Floats) -> InverseHessian:
        return InverseHessian(np.maximum(diagonal[: self.size] - self.precision, 0), self.precision, self.topics)

    def adapt(self, point: Floats, last: Expansion) -> float:
        """Updates what Newton's method holds fixed, and returns the largest change."""
        uncertainty = self.uncertainty(point, last)
        change = self._weigh_votes(point, uncertainty.alone)
        return max(change, self._learn_spread(point, uncertainty.diagonal())) if self.learning else change

    def _weigh_votes(self, point: Floats, variance: Floats) -> float:
        chances = self.reviews.allow_for(point, variance), self.pairs.allow_for(point, variance)[self.named_pairs]
        change = self.care.update(np.concatenate(chances))
        self.reviews.weight, pair_weights = np.split(self.care.careful, [len(self.votes.reviews)])
        if len(self.named_pairs):
            self.pairs.weight = np.ones(len(self.votes.pairs))
            self.pairs.weight[self.named_pairs] = pair_weights
        return change

    def _learn_spread(self, point: Floats, score_variance: Floats) -> float:
        """MacKay's fixed point: the squared deviations over the number of scores that the votes have pinned down."""
        measured = 1 - self.precision * score_variance
        squares = self._beyond_text(point) ** 2 * self.precision * self.spread**2
        variance = (squares[self.informs_spread].sum() + SPREAD_PRIOR_WEIGHT * Effects.spread**2) / (
            measured[self.informs_spread].sum() + SPREAD_PRIOR_WEIGHT
        )
        previous = self.spread
        self._set_spread(float(np.clip(np.sqrt(variance), *SPREAD_LIMITS)), point[-1])
        return abs(self.spread / previous - 1)

    def effects(self, point: Floats) -> Effects:
        own, same, *position, slope = point[self.size :].tolist()
        pairs_alone = bool(len(self.votes.pairs)) and not len(self.votes.reviews)
        return Effects(own, same, tuple(position), slope, self.spread, self.care.share, pairs_alone)


def _centred(text_scores: Floats | None, topic: Ints) -> tuple[Floats, Floats]:
    """Text scores about their topic's mean, with 0 for a missing one, and the variance that its absence leaves."""
    if text_scores is None:
        return np.zeros(len(topic)), np.zeros(len(topic))
    known = np.isfinite(text_scores)
    filled = np.where(known, text_scores, 0.0)
    centre = np.bincount(topic, filled) / np.maximum(np.bincount(topic, known), 1)
    centred = known * (filled - centre[topic])
    return centred, ~known * (centred @ centred) / max(known.sum(), 1)
