"""The uncertainty of an AUROC, from DeLong's placement values."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from searchlogs.evaluation.intervals import TAIL
from searchlogs.evaluation.roc import share_outranked
from searchlogs.evaluation.scored import Json, Ranking
from searchlogs.segments import Bools, Floats

# A fold's labels train the other folds' models, so each chance likeness between two users counts twice.
CROSS_VALIDATION_SPREAD = math.sqrt(2)
_CHANCE_STANDARD_ERRORS = 3
_CHANCE_MARGIN = 0.05


@dataclass(frozen=True, eq=False)
class Placements:
    """For each user, in ranked order, the share of the other class that is ranked correctly against them."""

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, ranking: Ranking) -> "Placements | None":
        """None without two users in each class, which a variance needs."""
        if min(len(ranking.positives), len(ranking.negatives)) < 2:
            return None
        return cls(
            share_outranked(ranking.positives, ranking.negatives),
            1 - share_outranked(ranking.negatives, ranking.positives),
        )

    @property
    def auroc(self) -> float:
        return float(self.positives.mean())

    @property
    def variance(self) -> float:
        return float(sum(side.var(ddof=1) / len(side) for side in (self.positives, self.negatives)))

    @property
    def interval(self) -> list[float]:
        if self.auroc in (0, 1):
            # The variance is zero here. This many independent pairs all came out the same way.
            bound = TAIL ** (1 / min(len(self.positives), len(self.negatives)))
            return [bound, 1.0] if self.auroc == 1 else [0.0, 1 - bound]
        reach = -ndtri(TAIL) * math.sqrt(self.variance) / (self.auroc * (1 - self.auroc))
        return [float(expit(logit(self.auroc) + side * reach)) for side in (-1, 1)]


def is_above_chance(auroc: float, positives: int, negatives: int, spread: float = 1) -> bool:
    """Beyond noise, and by a margin that matters."""
    chance_error = spread * math.sqrt((positives + negatives + 1) / (12 * positives * negatives))
    return auroc - 0.5 > max(_CHANCE_MARGIN, _CHANCE_STANDARD_ERRORS * chance_error)


def overlap_variance(whole: Placements, part: Placements, positives: Bools, negatives: Bools) -> float:
    """The variance of a subgroup's AUROC minus the whole's, given that its members count in both."""
    return _side_variance(whole.positives, part.positives, positives) + _side_variance(
        whole.negatives, part.negatives, negatives
    )


def _side_variance(whole: Floats, part: Floats, is_member: Bools) -> float:
    influence = (whole.mean() - whole) / len(whole)
    if_drawn_at_random = float(np.square(influence).sum()) * (len(whole) / len(part) - 1)
    influence[is_member] += (part - part.mean()) / len(part)
    # Ten positives who all happen to score high show almost no spread, which would pass for certainty.
    return max(float(np.square(influence).sum()), if_drawn_at_random)


def subgroup_test(whole: Placements, part: Placements, positives: Bools, negatives: Bools) -> Json:
    difference = part.auroc - whole.auroc
    error = math.sqrt(overlap_variance(whole, part, positives, negatives))
    if error == 0:
        return {"difference": difference, "z": None, "p": None}
    return {"difference": difference, "z": difference / error, "p": float(2 * ndtr(-abs(difference) / error))}
