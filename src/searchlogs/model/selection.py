"""Choosing a few of the thousands of features, from training rows only."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from searchlogs.features.catalogue import Feature
from searchlogs.segments import Bools, Floats, Ints

_FEWEST_FEATURES = 8
_POSITIVES_PER_FEATURE = 4


class Selection(NamedTuple):
    columns: Ints
    # Places in `columns`: those that the starting score sums, and those that trees may split on.
    additive: Ints
    for_trees: Ints


class Moments:
    """Sums for each fold, label and feature, from which any fold's training statistics follow at once."""

    def __init__(
        self, matrix: sparse.csr_array, rows: Ints, label: Bools, fold: NDArray[np.int8], weight: Floats
    ) -> None:
        group, folds = fold.astype(np.int64) * 2 + label, int(fold.max()) + 1
        membership = sparse.csr_array((weight, (group, rows)), shape=(folds * 2, matrix.shape[0]))
        # Counts have long tails, which would let a few heavy users decide.
        tamed = np.sign(matrix.data) * np.log1p(np.abs(matrix.data))
        self._weights = [
            np.bincount(group, each, folds * 2).reshape(folds, 2, 1) for each in (weight, weight**2)
        ]
        self._sums = [
            (membership @ sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape))
            .toarray()
            .reshape(folds, 2, -1)
            for values in (tamed, tamed * tamed)
        ]

    def z_scores(self, held_out: Sequence[int]) -> tuple[Floats, int]:
        """How far each feature's mean in positives is from that in negatives, and the effective number of positives."""
        training = ~np.isin(np.arange(len(self._sums[0])), held_out)
        total, squares = (np.maximum(each[training].sum(axis=0), 1e-30) for each in self._weights)
        mean, square = (sums[training].sum(axis=0) / total for sums in self._sums)
        variance, (negatives, positives) = (
            np.maximum(square - mean**2, 0),
            np.maximum(total**2 / squares, 1)[:, 0],
        )
        # The larger variance stands for the positives', or a rare feature would win on one user, or on none.
        error = np.sqrt(variance.max(axis=0) / positives + variance[0] / negatives)
        return (mean[1] - mean[0]) / (error + 1e-9), int(positives)


def select(z: Floats, positives: int, catalogue: Sequence[Feature], candidates: Ints, most: int) -> Selection:
    # The best of n useless features reaches z² of about 2 ln n, so one of many siblings must show that much more.
    merit = z[candidates] ** 2 - 2 * np.log([catalogue[column].siblings for column in candidates])
    merit[z[candidates] == 0] = -np.inf
    count = min(most, max(_FEWEST_FEATURES, positives // _POSITIVES_PER_FEATURE))
    best = np.sort(candidates[np.argsort(-merit, kind="stable")[:count]])
    additive = candidates[[catalogue[column].additive for column in candidates]]
    columns = np.union1d(best, additive)
    return Selection(columns, np.searchsorted(columns, additive), np.searchsorted(columns, best))
