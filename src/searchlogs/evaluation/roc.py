"""The ROC curve and what is read from it. Tied scores pass or fail together."""

import math

import numpy as np
from numpy.typing import ArrayLike

from searchlogs.evaluation.scored import Integers, Json, Ranking
from searchlogs.segments import Floats

PARTIAL_FPR = 0.01
_POINTS_PER_DECADE = 40
# 0.29 × 100 is 28.999999999999996 in floating point, and must count as 29.
_ROUNDING_SLACK = 1 + 1e-12


def allowed_false_alerts(fpr: float, negatives: int) -> int:
    return math.floor(fpr * negatives * _ROUNDING_SLACK)


def negatives_needed(fpr: float) -> int:
    return math.ceil(1 / fpr / _ROUNDING_SLACK)


def threshold_at_fpr(negative_scores: ArrayLike, fpr: float) -> float | None:
    """A score strictly above this alerts. None with fewer than 1/FPR negatives."""
    return threshold_of_sorted(np.sort(np.asarray(negative_scores, dtype=np.float64)), fpr)


def threshold_of_sorted(negatives: Floats, fpr: float) -> float | None:
    allowed = allowed_false_alerts(fpr, len(negatives))
    if allowed == 0:
        return None
    return float(negatives[-allowed - 1]) if allowed < len(negatives) else -math.inf


def counts_above(ascending: Floats, thresholds: Floats) -> Integers:
    return len(ascending) - np.searchsorted(ascending, thresholds, side="right")


def count_above(ascending: Floats, threshold: float) -> int:
    return int(counts_above(ascending, np.array([threshold]))[0])


def share_above(ascending: Floats, threshold: float | None) -> float | None:
    if threshold is None or len(ascending) == 0:
        return None
    return count_above(ascending, threshold) / len(ascending)


def share_outranked(scores: Floats, ascending: Floats) -> Floats:
    """For each score, the share of the other class below it. A tie counts as half."""
    below = np.searchsorted(ascending, scores, side="left")
    return (below + np.searchsorted(ascending, scores, side="right")) / (2.0 * len(ascending))


def area(ranking: Ranking) -> float | None:
    if not ranking.has_both_classes:
        return None
    return float(share_outranked(ranking.positives, ranking.negatives).mean())


def partial_area(ranking: Ranking, max_fpr: float) -> float | None:
    if not ranking.has_both_classes:
        return None
    # Each positive adds a ramp to the curve, which rises across the negatives that tie with it.
    negatives = len(ranking.negatives)
    start = 1 - np.searchsorted(ranking.negatives, ranking.positives, side="right") / negatives
    end = 1 - np.searchsorted(ranking.negatives, ranking.positives, side="left") / negatives
    climbed = np.clip(max_fpr, start, end) - start
    ramp = np.divide(climbed**2, 2 * (end - start), out=np.zeros_like(climbed), where=end > start)
    return float((ramp + np.maximum(max_fpr - end, 0)).mean() / max_fpr)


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
        tpr = share_above(ranking.positives, threshold_of_sorted(ranking.negatives, fpr))
        if tpr is not None:
            points["fpr"].append(fpr)
            points["tpr"].append(tpr)
    return points
