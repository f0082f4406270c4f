"""The default method: a blend of classifiers, weighted by how they do on rows they did not learn from."""

from typing import Any, Self

import numpy as np
from scipy import optimize, special
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted

from searchlogs.text.base import Combiner, Estimator, Floats, Ints, class_scores, held_out_splits

_FOLDS = 5
# The blend has few parameters, so a large corpus needs only one fold to fit them.
_ENOUGH_HELD_OUT = 2000
_WEIGHT_PENALTY = 10.0
_BIAS_PENALTY = 2.0


def fit_blend(scores: Floats, truth: Ints) -> tuple[Floats, Floats]:
    """A weight for each member and a bias for each class, from scores of shape (rows, classes, members).

    A softmax regression that is drawn towards equal weights, and so is safe with few rows or many classes.
    """
    rows, classes, members = scores.shape
    spread = np.sqrt((scores**2).sum(axis=(0, 1)) / max(rows * classes, 1))
    spread[spread < 1e-9] = 1
    scores = scores / spread
    start = np.append(np.full(members, 1 / members), np.zeros(classes))
    penalty = np.append(np.full(members, _WEIGHT_PENALTY), np.full(classes, _BIAS_PENALTY))

    def loss(point: Floats) -> tuple[float, Floats]:
        fitted = special.log_softmax(scores @ point[:members] + point[members:], axis=1)
        excess = np.exp(fitted)
        excess[np.arange(rows), truth] -= 1
        slope = np.append(np.tensordot(excess, scores, 2), excess.sum(axis=0)) + penalty * (point - start)
        return penalty @ (point - start) ** 2 / 2 - fitted[np.arange(rows), truth].sum(), slope

    bounds = [(0, None)] * members + [(None, None)] * classes
    point = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return point[:members] / spread, point[members:]


def _parts(member: Estimator) -> tuple[Estimator, Estimator]:
    """The leading steps that need no labels, and the rest. Both share their steps with `member`."""
    if not isinstance(member, Pipeline):
        return FunctionTransformer(), member
    needs_labels = [hasattr(step, "fit") and get_tags(step).target_tags.required for _, step in member.steps]
    first = [*needs_labels[:-1], True].index(True)
    return member[:first] if first else FunctionTransformer(), member[first:]


class Stack(Combiner):
    """Blends the class scores of `members`, each a classifier or a pipeline, into probabilities.

    A pipeline's leading steps are fitted once if they need no labels; the rest is cross-validated.
    """

    def __init__(self, members: list[Any], random_state: int | None = 0) -> None:
        self.members = members
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_input(X, y)
        splits = held_out_splits(codes, _FOLDS, self.random_state, _ENOUGH_HELD_OUT)
        self.members_ = [clone(member) for member in self.members]
        scores = []
        for member in self.members_:
            features, classifier = _parts(member)
            rows = features.fit_transform(X)
            classifier.fit(rows, codes)
            parts = [np.zeros((0, len(self.classes_)))]
            for train, held in splits:
                partial = clone(classifier).fit(_safe_indexing(rows, train), codes[train])
                parts.append(class_scores(partial, _safe_indexing(rows, held)))
            scores.append(np.vstack(parts))
        truth = np.concatenate([codes[:0], *(codes[held] for _, held in splits)])
        self.weights_, self.bias_ = fit_blend(np.stack(scores, axis=2), truth)
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        blend = self.bias_
        for weight, member in zip(self.weights_, self.members_, strict=True):
            features, classifier = _parts(member)
            blend = blend + weight * class_scores(classifier, features.transform(X))
        return np.asarray(special.softmax(blend, axis=1))
