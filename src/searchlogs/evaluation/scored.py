"""Held-out scores, and the sorted form that every statistic reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from searchlogs.segments import Bools, Floats

Integers = NDArray[np.integer[Any]]
Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each class's scores in ascending order, with the rows that they came from."""

    positives: Floats
    negatives: Floats
    positive_rows: Integers
    negative_rows: Integers

    @classmethod
    def of(cls, label: ArrayLike, score: ArrayLike) -> "Ranking":
        labels, scores = np.asarray(label, dtype=bool), np.asarray(score, dtype=np.float64)
        if labels.shape != scores.shape:
            raise ValueError("Labels and scores differ in length.")
        if np.isnan(scores).any():
            raise ValueError("A score is NaN, so the users cannot be ranked.")
        order = np.argsort(scores)
        is_positive = labels[order]
        positive_rows, negative_rows = order[is_positive], order[~is_positive]
        return cls(scores[positive_rows], scores[negative_rows], positive_rows, negative_rows)

    @property
    def has_both_classes(self) -> bool:
        return len(self.positives) > 0 and len(self.negatives) > 0

    def select(self, positives: Bools, negatives: Bools) -> "Ranking":
        """A subset, by masks in ranked order. It needs no new sort."""
        p, n = np.flatnonzero(positives), np.flatnonzero(negatives)
        return Ranking(self.positives[p], self.negatives[n], self.positive_rows[p], self.negative_rows[n])


@dataclass(frozen=True, eq=False)
class Scored:
    """One row per user. Scores are out-of-fold probabilities at the cohort's own prevalence."""

    label: Bools
    fold: Integers
    score: Floats

    def __post_init__(self) -> None:
        if not len(self.label) == len(self.fold) == len(self.score):
            raise ValueError("Labels, folds and scores differ in length.")

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.label, self.score)
