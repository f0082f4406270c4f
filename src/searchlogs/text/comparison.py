"""How methods differ on the same rows: Thenmozhi et al.'s tests (§4.2, §4.3) and Gatta et al.'s overlap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from searchlogs.text.trials import Trial


def paired_t_test(greater: Sequence[float], smaller: Sequence[float]) -> float:
    """The one-tailed p-value for "`greater` is greater"; NaN if the differences do not vary."""
    if np.ptp(np.subtract(greater, smaller)) < 1e-12:
        return float("nan")
    return float(stats.ttest_rel(greater, smaller, alternative="greater").pvalue)


def mcnemar_test(only_first: int, only_second: int) -> float:
    """The exact two-tailed p-value, from the numbers of rows that just one of two methods gets right."""
    discordant = only_first + only_second
    return float(stats.binomtest(only_first, discordant).pvalue) if discordant else 1.0


@dataclass(frozen=True)
class Comparison:
    """As in the paper, the t-tests ask whether the second method is more accurate, and smaller."""

    more_accurate_p: float
    smaller_p: float | None
    only_first: int
    only_second: int
    mcnemar_p: float


def compare(first: Sequence[Trial], second: Sequence[Trial]) -> Comparison:
    """Compare trials that pair up, by fold or by data set. An abstention counts as wrong."""
    one, other = Trial.pooled(first).right, Trial.pooled(second).right
    only_first, only_second = int((one & ~other).sum()), int((other & ~one).sum())
    sizes = [[trial.size for trial in trials if trial.size is not None] for trials in (first, second)]
    accuracies = [[float(trial.right.mean()) for trial in trials] for trials in (second, first)]
    return Comparison(
        more_accurate_p=paired_t_test(*accuracies),
        smaller_p=paired_t_test(*sizes) if len(sizes[0]) == len(sizes[1]) == len(first) else None,
        only_first=only_first,
        only_second=only_second,
        mcnemar_p=mcnemar_test(only_first, only_second),
    )


def overlap(trials: Mapping[str, Sequence[Trial]]) -> dict[str, dict[str, float]]:
    """`result[a][b]` is the share of all test rows that `a` gets right and `b` does not."""
    right = {method: Trial.pooled(each).right for method, each in trials.items()}
    return {one: {other: float((right[one] & ~right[other]).mean()) for other in right} for one in right}
