"""Gatta et al.'s two vector-space classifiers (§2.2). Both expect tf-idf rows.

scikit-learn's NearestCentroid makes sparse training rows dense, and its KNeighborsClassifier
fails with fewer rows than neighbours and gives tied votes to the first class in the alphabet.
"""

from typing import Any, Self

import numpy as np
from scipy import special
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from searchlogs.text.base import Classifier, Floats, Matrix, class_totals

_BATCH_DISTANCES = 4_000_000


class Rocchio(Classifier):
    """The class whose centroid is nearest, by Euclidean distance."""

    def fit(self, X: Matrix, y: Any) -> Self:
        X, codes = self._training_rows(X, y)
        self.centroids_ = class_totals(X, codes, len(self.classes_)) / np.bincount(codes)[:, None]
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        """A softmax of squared distances. It ranks rows, but is not calibrated."""
        closeness = 2 * (self._new_rows(X) @ self.centroids_.T) - (self.centroids_**2).sum(axis=1)
        return np.asarray(special.softmax(closeness, axis=1))


class NearestNeighbours(Classifier):
    """A vote of the `k` nearest training rows, by Euclidean distance. The nearest row breaks a tie."""

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: Matrix, y: Any) -> Self:
        self.rows_, self.codes_ = self._training_rows(X, y)
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        X = self._new_rows(X)
        lengths, columns = row_norms(self.rows_, squared=True), self.rows_.T.tocsr()
        # An empty text lies at the origin, nearer to most texts than they are to each other.
        lengths[lengths == 0] = np.inf
        k = min(self.k, len(lengths))
        weights = 1 + 1e-9 * 0.5 ** np.arange(k)
        votes = np.zeros((X.shape[0], len(self.classes_)))
        for batch in gen_batches(X.shape[0], max(_BATCH_DISTANCES // len(lengths), 1)):
            distances = lengths - 2 * (X[batch] @ columns).toarray()
            nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
            order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1, kind="stable")
            codes = self.codes_[np.take_along_axis(nearest, order, axis=1)]
            np.add.at(votes[batch], (np.arange(len(codes))[:, None], codes), weights)
        return np.asarray(votes / weights.sum())
