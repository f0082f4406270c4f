"""The stack's linear support vector machines, which differ in how they see a row of terms."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from scipy import special
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from searchlogs.text.base import Classifier, Floats, Ints, Matrix, class_scores, class_totals

_PRIOR_TEXTS = 2
_MAX_CLASS_WEIGHT = 20


def term_divergence(X: Matrix, codes: Ints, classes: int) -> Floats:
    """For each term, how far p(class | term) lies from the classes' share of all terms (Kullback-Leibler)."""
    counts = class_totals(X != 0, codes, classes)
    prior = (counts.sum(axis=1, keepdims=True) + 1) / (counts.sum() + classes)
    given_term = (counts + _PRIOR_TEXTS * prior) / (counts.sum(axis=0) + _PRIOR_TEXTS)
    return np.asarray(special.rel_entr(given_term, prior).sum(axis=0).clip(min=0))


class _BalancedSVM(Classifier):
    """Small classes weigh more in training; a stack's biases put the classes' true shares back."""

    def _view(self, rows: Matrix) -> Matrix:
        raise NotImplementedError

    def _solve(self, X: Matrix, codes: Ints, C: float, penalty: str = "l2") -> Self:
        sizes = np.bincount(codes)
        balance = dict(enumerate(np.minimum(sizes.mean() / sizes, _MAX_CLASS_WEIGHT)))
        svm = LinearSVC(penalty, C=C, class_weight=balance, dual=penalty == "l2", random_state=0)
        rows = self._view(X)
        # liblinear takes no wider indices.
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        # The limit on passes is deliberate: late ones cost time and hardly move a prediction.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.set_params(tol=0.05 if svm.dual else 0.01, max_iter=100).fit(rows, codes)
        self.coef_, self.intercept_ = svm.coef_.astype(np.float32), svm.intercept_
        return self

    def decision_function(self, X: Matrix) -> Floats:
        scores = self._view(self._new_rows(X)) @ self.coef_.T + self.intercept_
        return np.asarray(scores[:, 0] if len(self.classes_) == 2 else scores)

    def predict_proba(self, X: Matrix) -> Floats:
        """A softmax of the margins. It ranks rows, but is not calibrated."""
        return np.asarray(special.softmax(class_scores(self, X), axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # Both learn from which terms are present, and in scikit-learn's dense test data all are.
        tags.classifier_tags.poor_score = True
        return tags


class WeightedSVM(_BalancedSVM):
    """Scales each column by its divergence to the power `emphasis`, then each row to unit length."""

    def __init__(self, emphasis: float = 0.5, C: float = 0.5) -> None:
        self.emphasis = emphasis
        self.C = C

    def fit(self, X: Matrix, y: Any) -> Self:
        X, codes = self._training_rows(X, y)
        self.scale_ = term_divergence(X, codes, len(self.classes_)) ** self.emphasis
        return self._solve(X, codes, self.C)

    def _view(self, rows: Matrix) -> Matrix:
        rows.data *= self.scale_[rows.indices]
        return normalize(rows, copy=False)


class PresenceSVM(_BalancedSVM):
    """Sees only which terms occur, so common words and a text's length count, which tf-idf plays down.

    With the "l1" penalty it rests on a few key terms, as a decision tree does.
    """

    def __init__(self, penalty: Literal["l1", "l2"] = "l2", C: float = 1.0) -> None:
        self.penalty = penalty
        self.C = C

    def fit(self, X: Matrix, y: Any) -> Self:
        X, codes = self._training_rows(X, y)
        # Under "l2", dividing by the mean squared length makes C mean what it does for unit rows.
        length = max(X.nnz / X.shape[0], 1) if self.penalty == "l2" else 1
        return self._solve(X, codes, self.C / length, self.penalty)

    def _view(self, rows: Matrix) -> Matrix:
        rows.data = (rows.data > 0).astype(np.float64)
        return rows
