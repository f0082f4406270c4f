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
        self, matrix: sparse.csr_array, rows: Ints, label: Bools, fold: NDArray[np.int8], folds: int
    ) -> None:
        group = fold.astype(np.int64) * 2 + label
        membership = sparse.csr_array((np.ones(len(rows)), (group, rows)), shape=(folds * 2, matrix.shape[0]))
        # Counts have long tails, which would let a few heavy users decide.
        tamed = np.sign(matrix.data) * np.log1p(np.abs(matrix.data))
        self._counts = np.bincount(group, minlength=folds * 2).reshape(folds, 2, 1)
        self._sums = [
            (membership @ sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape))
            .toarray()
            .reshape(folds, 2, -1)
            for values in (tamed, tamed * tamed)
        ]

    def z_scores(self, held_out: Sequence[int]) -> tuple[Floats, int]:
        """How far each feature's mean in positives is from that in negatives, and the number of positives."""
        training = ~np.isin(np.arange(len(self._counts)), held_out)
        counts = self._counts[training].sum(axis=0)
        mean, square = (sums[training].sum(axis=0) / np.maximum(counts, 1) for sums in self._sums)
        variance = np.maximum(square - mean**2, 0)
        # The larger variance stands for the positives', or a rare feature would win on one user, or on none.
        error = np.sqrt(variance.max(axis=0) / max(counts[1, 0], 1) + variance[0] / max(counts[0, 0], 1))
        return (mean[1] - mean[0]) / (error + 1e-9), int(counts[1, 0])


def select(z: Floats, positives: int, catalogue: Sequence[Feature], candidates: Ints, most: int) -> Selection:
    # The best of n useless features reaches z² of about 2 ln n, so one of many siblings must show that much more.
    merit = z[candidates] ** 2 - 2 * np.log([catalogue[column].siblings for column in candidates])
    merit[z[candidates] == 0] = -np.inf
    count = min(most, max(_FEWEST_FEATURES, positives // _POSITIVES_PER_FEATURE))
    best = np.sort(candidates[np.argsort(-merit, kind="stable")[:count]])
    additive = candidates[[catalogue[column].additive for column in candidates]]
    columns = np.union1d(best, additive)
    return Selection(columns, np.searchsorted(columns, additive), np.searchsorted(columns, best))
