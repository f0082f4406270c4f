"""Gatta et al.'s Entropy Scoring Algorithm (§2.1), with its thresholds chosen on held-out rows.

Equation 2 multiplies 1 - p(class | term) over a text's terms, so the best class has the lowest score,
although the paper says the highest. Here a class's evidence is minus the logarithm of its score.
"""

from itertools import product
from typing import Any, Self

import numpy as np
from scipy import optimize, special

from searchlogs.text.base import Classifier, Flags, Floats, Ints, Matrix, class_totals, held_out_splits

_MIN_TEXTS = (2, 1, 4)
_MAX_ENTROPY = (1.0, 0.9, 0.75, 0.6, 0.45, 0.3, 0.15)
_SMOOTHING = (1.0, 0.1, 4.0)
_FOLDS = 5
_ENOUGH_HELD_OUT = 1000
_MOST_HELD_OUT = 5000


class _Terms:
    """Equations 1 and 2 for every term, from the number of texts of each class that hold it."""

    def __init__(self, X: Matrix, codes: Ints, classes: int) -> None:
        self._counts = class_totals(X, codes, classes).T
        self._texts = self._counts.sum(axis=1)
        entropy = special.entr(self._counts / np.maximum(self._texts, 1)[:, None]).sum(axis=1)
        self._entropy = entropy / np.log(max(classes, 2))

    def kept(self, min_texts: int, max_entropy: float) -> Flags:
        return np.asarray((self._texts >= min_texts) & (self._entropy <= max_entropy + 1e-9))

    def evidence(self, smoothing: float) -> Floats:
        # Without the added texts, a term seen in one class alone would decide the matter outright.
        return np.asarray(-np.log1p(-self._counts / (self._texts[:, None] + smoothing)))


def _margins(evidence: Floats) -> Floats:
    """The logarithm of the ratio between the two best scores."""
    ranked = np.sort(np.column_stack([evidence, np.zeros(len(evidence))]), axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])


def choose_margin(margins: Floats, right: Flags, target_accuracy: float, min_coverage: float) -> float:
    """The lowest margin above which answers reach the target accuracy, within the least coverage allowed."""
    candidates = np.unique(np.append(margins, 0.0))
    order = np.argsort(margins)
    refused = np.searchsorted(margins[order], candidates, side="right")
    answered = len(margins) - refused
    correct = right.sum() - np.append(0, np.cumsum(right[order]))[refused]
    allowed = answered >= min_coverage * len(margins)
    reached = allowed & (correct >= target_accuracy * answered)
    return float(candidates[reached][0] if reached.any() else candidates[allowed].max(initial=0.0))


class ESA(Classifier):
    """Classifies by the presence of terms. Each threshold left at None is chosen on held-out rows.

    A term counts if `min_texts` texts hold it and its entropy is at most `max_entropy` of the greatest
    possible. `predict` always answers, as scikit-learn expects; `abstains` marks the rows whose log
    score ratio is not above `min_margin`.
    """

    def __init__(
        self,
        min_texts: int | None = None,
        max_entropy: float | None = None,
        smoothing: float | None = None,
        min_margin: float | None = None,
        target_accuracy: float = 0.95,
        min_coverage: float = 0.7,
        random_state: int | None = 0,
    ) -> None:
        self.min_texts = min_texts
        self.max_entropy = max_entropy
        self.smoothing = smoothing
        self.min_margin = min_margin
        self.target_accuracy = target_accuracy
        self.min_coverage = min_coverage
        self.random_state = random_state

    def fit(self, X: Matrix, y: Any) -> Self:
        if self.smoothing is not None and self.smoothing <= 0:
            raise ValueError("smoothing must be above 0.")
        X, codes = self._training_rows(X, y)
        X = (X > 0).astype(np.float64)
        trials, truth = self._try_thresholds(X, codes)
        chosen = max(trials, key=lambda thresholds: np.sum(trials[thresholds].argmax(axis=1) == truth))
        self.smoothing_, self.min_texts_, self.max_entropy_ = chosen
        margins, right = _margins(trials[chosen]), trials[chosen].argmax(axis=1) == truth
        margin = choose_margin(margins, right, self.target_accuracy, self.min_coverage)
        self.min_margin_ = margin if self.min_margin is None else self.min_margin
        self.sharpness_ = _sharpness(trials[chosen], truth)
        terms = _Terms(X, codes, len(self.classes_))
        self.terms_ = np.flatnonzero(terms.kept(self.min_texts_, self.max_entropy_))
        self.weights_ = terms.evidence(self.smoothing_)[self.terms_]
        return self

    def evidence(self, X: Matrix) -> Floats:
        """Minus the logarithm of equation 2, for each row and class."""
        return np.asarray((self._new_rows(X)[:, self.terms_] > 0) @ self.weights_)

    def predict_proba(self, X: Matrix) -> Floats:
        return np.asarray(special.softmax(self.evidence(X) * self.sharpness_, axis=1))

    def abstains(self, X: Matrix) -> Flags:
        return np.asarray(_margins(self.evidence(X)) <= self.min_margin_)

    def _try_thresholds(self, X: Matrix, codes: Ints) -> tuple[dict[tuple[float, int, float], Floats], Ints]:
        """Held-out evidence under every candidate setting, and the true classes of those rows."""
        smoothings = _SMOOTHING if self.smoothing is None else (self.smoothing,)
        filters = list(
            product(
                _MIN_TEXTS if self.min_texts is None else (self.min_texts,),
                _MAX_ENTROPY if self.max_entropy is None else (self.max_entropy,),
            )
        )
        classes = len(self.classes_)
        parts = {(added, *limits): [np.zeros((0, classes))] for added in smoothings for limits in filters}
        truth = [codes[:0]]
        for train, held in held_out_splits(codes, _FOLDS, self.random_state, _ENOUGH_HELD_OUT):
            held = held[:: len(held) // _MOST_HELD_OUT + 1]
            terms, rows = _Terms(X[train], codes[train], classes), X[held]
            for added in smoothings:
                evidence = terms.evidence(added)
                for limits in filters:
                    kept = rows.copy()
                    kept.data *= terms.kept(*limits)[kept.indices]
                    kept.eliminate_zeros()
                    parts[added, *limits].append(kept @ evidence)
            truth.append(codes[held])
        return {thresholds: np.vstack(part) for thresholds, part in parts.items()}, np.concatenate(truth)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # Only presence counts, which says little about the dense test data of scikit-learn's checks.
        tags.classifier_tags.poor_score = True
        return tags


def _sharpness(evidence: Floats, truth: Ints) -> float:
    """The factor on evidence under which a softmax best fits the held-out classes."""

    def loss(log_factor: float) -> float:
        fitted = special.log_softmax(evidence * np.exp(log_factor), axis=1)[np.arange(len(truth)), truth]
        return float(log_factor**2 / 2 - fitted.sum())

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-8, 4), method="bounded").x))
