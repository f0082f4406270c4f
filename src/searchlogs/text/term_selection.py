"""Thenmozhi et al.'s χ² feature selection (Algorithm 1).

scikit-learn's `chi2` is another statistic: it leaves out the texts that lack the feature.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, stats
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from searchlogs.text.base import Flags, Floats, Matrix, class_totals


def chi_square(both: ArrayLike, feature_only: ArrayLike, class_only: ArrayLike, neither: ArrayLike) -> Floats:
    """Pearson's χ² of 2×2 tables, given cell by cell. A table with an empty row or column scores zero."""
    a, b, c, d = (np.asarray(cell, np.float64) for cell in (both, feature_only, class_only, neither))
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    return np.asarray((a + b + c + d) * (a * d - b * c) ** 2 / np.maximum(margins, 1))


class ChiSquareSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps features whose presence depends on some class at level `alpha`; failing that, the best one."""

    def __init__(self, alpha: float = 0.05) -> None:
        self.alpha = alpha

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        both = class_totals(sparse.csr_array(X) != 0, codes, len(sizes))
        feature_only, class_only = both.sum(axis=0) - both, sizes[:, None] - both
        neither = len(codes) - both - feature_only - class_only
        self.scores_ = chi_square(both, feature_only, class_only, neither).max(axis=0)
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        kept: Flags = self.scores_ >= stats.chi2.isf(self.alpha, df=1)
        kept[self.scores_.argmax()] = True
        return kept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags
