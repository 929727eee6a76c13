"""A closed-form stand-in for the inverse Hessian of the scores, used for uncertainties and as a preconditioner.

Votes tell only of differences, so the likelihood's Hessian is a graph Laplacian. Were each explanation to meet the
others of its topic in proportion to their information d, it would be diag(d) - d d' / sum(d). With the prior's
precision added, the Sherman-Morrison formula inverts that in linear time.
"""

import numpy as np

from peerlight.ml.arrays import Floats, Ints


class InverseHessian:
    def __init__(self, information: Floats, precision: Floats | float, topic: Ints) -> None:
        self.topic = topic
        self.alone = 1 / (information + precision)
        # How closely each score follows when its whole topic shifts, which only the prior resists.
        self.follows = information * self.alone
        self.shift_variance = 1 / np.maximum(np.bincount(topic, self.follows * precision), 1e-12)

    def multiply(self, vector: Floats) -> Floats:
        shift = self.shift_variance * np.bincount(self.topic, self.follows * vector)
        return self.alone * vector + self.follows * shift[self.topic]

    def diagonal(self) -> Floats:
        return self.alone + self.follows**2 * self.shift_variance[self.topic]
