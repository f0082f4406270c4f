"""The ROC curve and what is read from it. Tied scores pass or fail together."""

import math

import numpy as np
from numpy.typing import ArrayLike

from searchlogs.evaluation.scored import Json, Ranking, Side
from searchlogs.segments import Floats

PARTIAL_FPR = 0.01
_POINTS_PER_DECADE = 40
# 0.29 × 100 is 28.999999999999996 in floating point, and must count as 29.
_ROUNDING_SLACK = 1 + 1e-12


def negatives_needed(fpr: float) -> int:
    return math.ceil(1 / fpr / _ROUNDING_SLACK)


def threshold_at_fpr(negatives: Side, fpr: float) -> float | None:
    """A score strictly above this alerts. None with fewer than 1/FPR negatives, by effective size.

    A fresh negative outscores the kth highest of N with a chance of k / (N + 1), so this is the lowest for which
    that keeps to the FPR. With weights, the fresh one weighs what the negative behind a typical alert does.
    """
    if negatives.size * _ROUNDING_SLACK < negatives_needed(fpr):
        return None
    if fpr >= 1:
        return -math.inf
    total = negatives.running[-1]
    allowed = fpr * (total + total / negatives.size) * _ROUNDING_SLACK
    return float(
        negatives.scores[min(int(np.searchsorted(negatives.running, total - allowed)), len(negatives) - 1)]
    )


def share_outranked(scores: Floats, others: Side) -> Floats:
    """For each score, the share of the other class below it. A tie counts as half."""
    return (others.share_below(scores, "left") + others.share_below(scores, "right")) / 2


def area(ranking: Ranking) -> float | None:
    if not ranking.has_both_classes:
        return None
    return ranking.positives.mean(share_outranked(ranking.positives.scores, ranking.negatives))


def partial_area(ranking: Ranking, max_fpr: float) -> float | None:
    if not ranking.has_both_classes:
        return None
    # Each positive adds a ramp to the curve, which rises across the negatives that tie with it.
    start = 1 - ranking.negatives.share_below(ranking.positives.scores, "right")
    end = 1 - ranking.negatives.share_below(ranking.positives.scores, "left")
    climbed = np.clip(max_fpr, start, end) - start
    ramp = np.divide(climbed**2, 2 * (end - start), out=np.zeros_like(climbed), where=end > start)
    return ranking.positives.mean(ramp + np.maximum(max_fpr - end, 0)) / max_fpr


def auroc(label: ArrayLike, score: ArrayLike) -> float | None:
    """None unless both classes are present."""
    return area(Ranking.of(label, score))


def partial_auroc(label: ArrayLike, score: ArrayLike, max_fpr: float = PARTIAL_FPR) -> float | None:
    """The area up to `max_fpr`, divided by `max_fpr`."""
    return partial_area(Ranking.of(label, score), max_fpr)


def curve(ranking: Ranking) -> Json:
    """The TPR at each measurable FPR of a fixed logarithmic grid."""
    points: Json = {"fpr": [], "tpr": []}
    if not ranking.has_both_classes:
        return points
    steps = math.ceil(math.log10(len(ranking.negatives)) * _POINTS_PER_DECADE)
    for step in range(-steps, 1):
        fpr = float(f"{10 ** (step / _POINTS_PER_DECADE):.3g}")
        tpr = ranking.positives.share_above(threshold_at_fpr(ranking.negatives, fpr))
        if tpr is not None:
            points["fpr"].append(fpr)
            points["tpr"].append(tpr)
    return points
