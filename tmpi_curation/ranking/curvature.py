"""A closed-form stand-in for the inverse Hessian of the scores, used for uncertainties and as a preconditioner.

Votes tell only of differences, so the likelihood's Hessian is a graph Laplacian. Were each explanation to meet the
others of its topic in proportion to their information d, it would be diag(d) - d d' / sum(d). With the prior's
precision added, the Sherman-Morrison formula inverts that in linear time.
"""

import numpy as np

from peerlight.ml.arrays import Floats, Ints


class Topics:
    """Sums within topics. A topic's explanations mostly lie side by side, and summing runs is ten times quicker."""

    def __init__(self, topic: Ints) -> None:
        self._starts = np.flatnonzero(np.diff(topic, prepend=-1))
        self._lengths = np.diff(self._starts, append=len(topic))
        self._topic = topic[self._starts]

    def sum(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._topic, np.add.reduceat(values, self._starts)), dtype=float)

    def repeat(self, per_topic: Floats) -> Floats:
        """Each explanation's topic's value."""
        return per_topic[self._topic].repeat(self._lengths)


class InverseHessian:
    def __init__(self, information: Floats, precision: Floats | float, topics: Topics) -> None:
        self.topics = topics
        self.alone = 1 / (information + precision)
        # How closely each score follows when its whole topic shifts, which only the prior resists.
        self.follows = information * self.alone
        self.shift_variance = 1 / np.maximum(topics.sum(self.follows * precision), 1e-12)

    def multiply(self, vector: Floats) -> Floats:
        shift = self.shift_variance * self.topics.sum(self.follows * vector)
        return self.alone * vector + self.follows * self.topics.repeat(shift)

    def diagonal(self) -> Floats:
        return self.alone + self.follows**2 * self.topics.repeat(self.shift_variance)
