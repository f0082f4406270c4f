"""95% intervals for rates."""

from typing import Literal

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc
from scipy.stats import binom

from searchlogs.evaluation.scored import Ranking, Side
from searchlogs.segments import Floats

TAIL = 0.025
_NEGLIGIBLE = 1e-10


def proportion_interval(hits: float, trials: float) -> list[float]:
    """Clopper and Pearson's interval."""
    certain = np.ones(1)
    return [
        _lower_bound(np.array([hits]), trials, certain),
        1 - _lower_bound(np.array([trials - hits]), trials, certain),
    ]


def tpr_interval(ranking: Ranking, fpr: float) -> list[float]:
    """An interval for the TPR at the population's threshold, which the sample only brackets.

    If k negatives lie above that threshold, it is between the kth and the next highest of them, and k is
    binomial. Each bound averages Clopper and Pearson's over k, taking the less favourable of the two.
    With weights, both classes count at their effective sizes.
    """
    positives, negatives = ranking.positives, ranking.negatives
    trials = int(negatives.size + _NEGLIGIBLE)
    fewest, most = binom.interval(1 - _NEGLIGIBLE, trials, fpr)
    k = np.arange(int(fewest), int(most) + 1)
    chance = binom.pmf(k, trials, fpr)
    surely_missed = positives.share_below(_at_share(negatives, (k + 1) / trials, "right"), "right")
    possibly_missed = positives.share_below(_at_share(negatives, k / trials, "left"), "right")
    return [
        _lower_bound((1 - possibly_missed) * positives.size, positives.size, chance),
        1 - _lower_bound(surely_missed * positives.size, positives.size, chance),
    ]


def _at_share(side: Side, shares: Floats, rounding: Literal["left", "right"]) -> Floats:
    """The score down to which that share of the weight reaches. Between two, "left" takes the higher."""
    slack = _NEGLIGIBLE if rounding == "right" else -_NEGLIGIBLE
    place = np.searchsorted(side.running, (1 - shares + slack) * side.running[-1]) - (rounding == "right")
    return np.select([place < 0, place >= len(side)], [-np.inf, np.inf], side.scores.take(place, mode="clip"))


def _lower_bound(hits: Floats, trials: float, chance: Floats) -> float:
    some = hits > _NEGLIGIBLE
    left = TAIL - chance[~some].sum()
    if left <= 0:
        return 0.0

    def excess(rate: float) -> float:
        return float((chance[some] * betainc(hits[some], trials - hits[some] + 1, rate)).sum() - left)

    return float(brentq(excess, 0, 1))
