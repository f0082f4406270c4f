"""How often the 95% interval of a TPR covers the truth, beside a plain binomial interval.

Usage: python benchmarks/interval_coverage.py [DRAWS]. Each row pools nine simulated designs: 20, 200 and
1,000 positives, with a weak signal, a strong one, and a strong one whose scores are heavily tied.
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import beta, norm

from searchlogs.evaluation import roc
from searchlogs.evaluation.intervals import proportion_interval, tpr_interval
from searchlogs.evaluation.scored import Ranking
from searchlogs.segments import Floats

SIZES = [(0.1, 10), (0.1, 1000), (0.01, 100), (0.01, 10_000), (0.001, 1000), (0.001, 3000)]
SIZES += [(0.00001, 100_000), (0.00001, 300_000), (0.00001, 3_000_000)]
POSITIVES = (20, 200, 1000)
# The positives' mean, in the negatives' standard deviations, and the step that scores are rounded up to.
SIGNALS = [(1.0, 1e-9), (3.0, 1e-9), (3.0, 0.25)]
DRAWN_NEGATIVES = 250


def highest_negatives(rng: np.random.Generator, negatives: int) -> Floats:
    """The top of a normal sample, ascending, drawn exactly without the rest, which no threshold reaches."""
    drawn = min(negatives, DRAWN_NEGATIVES)
    tail = beta.rvs(drawn + 1, negatives - drawn, random_state=rng) if drawn < negatives else 1
    return np.sort(norm.isf(rng.random(drawn) * tail))


def measure(fpr: float, negatives: int, positives: int, shift: float, step: float, draws: int) -> Floats:
    """The coverage of each interval, and the mean width of ours."""
    rng = np.random.default_rng(0)
    truth = norm.sf(np.ceil(norm.isf(fpr) / step) * step - shift)
    controls, no_rows = np.full(negatives, -np.inf), np.empty(0, np.int64)
    results = []
    for _ in range(draws):
        controls[-DRAWN_NEGATIVES:] = np.ceil(highest_negatives(rng, negatives) / step) * step
        cases = np.sort(np.ceil(rng.normal(shift, size=positives) / step) * step)
        low, high = tpr_interval(Ranking(cases, controls, no_rows, no_rows), fpr)
        threshold = roc.threshold_of_sorted(controls, fpr)
        assert threshold is not None
        plain = proportion_interval(roc.count_above(cases, threshold), positives)
        results.append((low <= truth <= high, plain[0] <= truth <= plain[1], high - low))
    return np.asarray(np.mean(results, axis=0))


def main(draws: int) -> None:
    print("| FPR | Negatives | Lowest coverage | Mean coverage | Mean width | Plain binomial, lowest |")
    print("|---|---|---|---|---|---|")
    for fpr, negatives in SIZES:
        designs = product(POSITIVES, SIGNALS)
        ours, plain, width = np.transpose(
            [measure(fpr, negatives, n, *signal, draws) for n, signal in designs]
        )
        cells = (f"{rate:.1%}" for rate in (ours.min(), ours.mean(), width.mean(), plain.min()))
        print(f"| {np.format_float_positional(fpr)} | {negatives:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
