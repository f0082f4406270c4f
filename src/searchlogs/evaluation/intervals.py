"""95% intervals for rates."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc
from scipy.stats import binom

from searchlogs.evaluation.roc import counts_above
from searchlogs.evaluation.scored import Integers, Ranking
from searchlogs.segments import Floats

TAIL = 0.025
_NEGLIGIBLE = 1e-9


def proportion_interval(hits: int, trials: int) -> list[float]:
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
    """
    positives, negatives = len(ranking.positives), len(ranking.negatives)
    fewest, most = binom.interval(1 - _NEGLIGIBLE, negatives, fpr)
    k = np.arange(int(fewest), int(most) + 1)
    chance = binom.pmf(k, negatives, fpr)
    surely_found = counts_above(ranking.positives, _kth_highest(ranking.negatives, k))
    possibly_found = counts_above(ranking.positives, _kth_highest(ranking.negatives, k + 1))
    return [
        _lower_bound(surely_found, positives, chance),
        1 - _lower_bound(positives - possibly_found, positives, chance),
    ]


def _kth_highest(ascending: Floats, k: Integers) -> Floats:
    inside = ascending[np.clip(len(ascending) - k, 0, len(ascending) - 1)]
    return np.select([k == 0, k > len(ascending)], [np.inf, -np.inf], inside)


def _lower_bound(hits: Integers, trials: int, chance: Floats) -> float:
    some = hits > 0
    left = TAIL - chance[~some].sum()
    if left <= 0:
        return 0.0

    def excess(rate: float) -> float:
        return float((chance[some] * betainc(hits[some], trials - hits[some] + 1, rate)).sum() - left)

    return float(brentq(excess, 0, 1))
