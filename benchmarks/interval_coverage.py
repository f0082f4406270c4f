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
from searchlogs.evaluation.overlap import Term, overlap_weights
from searchlogs.evaluation.scored import Ranking, Scored, Side
from searchlogs.evaluation.summary import summarise
from searchlogs.segments import Floats
from searchlogs.settings.evaluation import EvaluationSettings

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
    controls = Side.of(np.full(negatives, -np.inf))
    results = []
    for _ in range(draws):
        controls.scores[-DRAWN_NEGATIVES:] = np.ceil(highest_negatives(rng, negatives) / step) * step
        cases = np.sort(np.ceil(rng.normal(shift, size=positives) / step) * step)
        low, high = tpr_interval(Ranking(Side.of(cases), controls), fpr)
        threshold = roc.threshold_at_fpr(controls, fpr)
        assert threshold is not None
        plain = proportion_interval(Side.of(cases).count_above(threshold), positives)
        results.append((low <= truth <= high, plain[0] <= truth <= plain[1], high - low))
    return np.asarray(np.mean(results, axis=0))


def measure_weighted(cases: int, controls: int, apart: float, draws: int) -> Floats:
    """The coverage of the AUROC's interval and of the TPR's at 0.1, where scores follow a date that differs by class.

    Under overlap weights the date is alike in both classes, so the truth comes from one very large sample.
    """
    rng, settings = np.random.default_rng(0), EvaluationSettings(fprs=0.1)

    def summary(scale: int) -> dict:
        label = np.arange(scale * (cases + controls)) < scale * cases
        date = rng.normal(size=len(label)) + apart * label
        weight = overlap_weights(label, {"date": Term(date, 1)}).weight
        score = rng.normal(size=len(label)) + 1.2 * label + 0.5 * date
        return summarise(Scored(label, np.zeros(len(label), int), score, weight), settings)

    truth, covered = summary(2_000_000 // (cases + controls)), []
    for found in (summary(1) for _ in range(draws)):
        (low, high), (least, most) = found["auroc_interval"], found["tpr_at_fpr"][0]["interval"]
        covered.append((low <= truth["auroc"] <= high, least <= truth["tpr_at_fpr"][0]["tpr"] <= most))
    return np.asarray(np.mean(covered, axis=0))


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
    for design in product((60, 300), (175, 700), (0, 0.7, 1.5)):
        auroc, tpr = measure_weighted(*design, draws)
        print(f"Weighted; cases, controls, SDs apart {design}: AUROC {auroc:.1%}, TPR {tpr:.1%}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
