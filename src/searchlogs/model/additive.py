"""The logistic regression that boosting starts from.

Early signs are many weak counts that add up. Trees need a split for each, and more positives than studies have.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from searchlogs.segments import Bools, Floats, Ints

_INVERSE_PENALTY = 0.5
_CAP_QUANTILE = 0.995


@dataclass(frozen=True)
class Additive:
    # Which of the model's inputs it reads.
    places: Ints
    # An input counts for no more than this, so that one obsessive searcher does not outrank everyone.
    caps: Floats
    weights: Floats
    bias: float

    def evidence(self, inputs: NDArray[np.float32]) -> Floats:
        # A matrix product rounds differently in batches of different sizes, which would break ties at random.
        terms = np.minimum(inputs.take(self.places, axis=1), self.caps, order="C")
        terms *= self.weights
        total: Floats = terms.sum(axis=1) + self.bias
        return total

    def gains(self, inputs: NDArray[np.float32], curvature: Floats) -> Floats:
        """What each input takes off the loss, by the same second-order measure as a split's gain."""
        capped = np.minimum(inputs[:, self.places], self.caps)
        gains: Floats = self.weights**2 * (curvature @ (capped - curvature @ capped / curvature.sum()) ** 2)
        return gains


def fit_additive(
    inputs: NDArray[np.float32], places: Ints, label: Bools, weight: Floats, prior: float
) -> Additive:
    """Its evidence is what a row adds to the `prior` log odds."""
    from sklearn.linear_model import LogisticRegression

    places = places[inputs[:, places].any(axis=0)]
    if len(places) == 0 or label.all() or not label.any():
        return Additive(places[:0], np.zeros(0), np.zeros(0), 0.0)
    chosen = inputs[:, places]
    caps = np.array([np.quantile(column[column != 0], _CAP_QUANTILE) for column in chosen.T], np.float64)
    fitted = LogisticRegression(
        C=_INVERSE_PENALTY, solver="newton-cholesky", tol=1e-3 * label.sum() / weight.sum()
    )
    fitted.fit(np.minimum(chosen, caps), label, sample_weight=weight)
    return Additive(places, caps, fitted.coef_[0], float(fitted.intercept_[0]) - prior)
