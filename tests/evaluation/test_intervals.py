from dataclasses import replace

import numpy as np
import pytest
from evaluation.samples import binormal, scored, seeded, tied_scores, wins
from hypothesis import given
from scipy.stats import binomtest, norm

from searchlogs.evaluation.delong import Placements
from searchlogs.evaluation.intervals import proportion_interval, tpr_interval
from searchlogs.evaluation.roc import auroc
from searchlogs.evaluation.summary import summarise
from searchlogs.settings.evaluation import EvaluationSettings


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (3, 10), (10, 10), (52, 1072)])
def test_proportion_interval_agrees_with_scipy(hits, trials):
    assert proportion_interval(hits, trials) == pytest.approx(
        binomtest(hits, trials).proportion_ci(), abs=1e-9
    )


@pytest.mark.parametrize(
    ("positives", "negatives", "fpr"),
    [(20, 10, 0.1), (1000, 100, 0.01), (300, 1000, 0.001), (300, 3000, 0.001), (100, 2000, 0.1)],
)
def test_tpr_intervals_cover_the_truth(positives, negatives, fpr):
    rng, truth = np.random.default_rng(0), norm.sf(norm.isf(fpr) - 2)
    intervals = [tpr_interval(binormal(rng, positives, negatives, 2).ranking, fpr) for _ in range(150)]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.9


def test_a_well_known_threshold_leaves_the_binomial_interval():
    # No positive lies near the threshold, so only their own sampling is uncertain.
    users = scored([1] * 100 + [0] * 5000, [1e4] * 30 + [-1] * 70 + list(range(5000)))
    assert tpr_interval(users.ranking, 0.1) == pytest.approx(binomtest(30, 100).proportion_ci(), abs=1e-6)


@seeded
@given(tied_scores())
def test_intervals_hold_their_estimates(users):
    summary = summarise(users, EvaluationSettings(fprs=(0.02, 0.1, 0.5)))
    pairs = [(point["tpr"], point["interval"]) for point in summary["tpr_at_fpr"] if point["interval"]]
    for estimate, (low, high) in [*pairs, (summary["auroc"], summary["auroc_interval"])]:
        assert 0 <= low <= estimate <= high <= 1


@seeded
@given(tied_scores())
def test_delong_variance_equals_its_definition_over_all_pairs(users):
    pairs = wins(users)
    expected = sum(pairs.mean(axis).var(ddof=1) / pairs.shape[1 - axis] for axis in (0, 1))
    assert Placements.of(users.ranking).variance == pytest.approx(expected)


@pytest.mark.parametrize("decimals", [1, 9])
def test_delong_variance_agrees_with_a_bootstrap(decimals):
    rng = np.random.default_rng(1)
    drawn = binormal(rng, 80, 300, 1.2)
    label, score = drawn.label, drawn.score.round(decimals)
    resampled = [
        auroc(label, np.append(rng.choice(score[label], 80), rng.choice(score[~label], 300)))
        for _ in range(3000)
    ]
    assert Placements.of(scored(label, score).ranking).variance == pytest.approx(np.var(resampled), rel=0.1)


@pytest.mark.parametrize("shift", [0, 2.5])
def test_auroc_intervals_cover_the_truth(shift):
    rng, truth = np.random.default_rng(0), norm.cdf(shift / 2**0.5)
    intervals = [Placements.of(binormal(rng, 40, 160, shift).ranking).interval for _ in range(400)]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.9


def test_perfect_separation_of_a_few_is_not_certainty():
    users = scored([1] * 5 + [0] * 50, range(55, 0, -1))
    assert Placements.of(users.ranking).interval == pytest.approx(binomtest(5, 5).proportion_ci())


def test_weighted_intervals_cover_the_truth():
    # Weights that follow something else leave the truth as it is, but are worth fewer people.
    rng, settings, covered = np.random.default_rng(0), EvaluationSettings(fprs=0.1), []
    for _ in range(300):
        drawn = binormal(rng, 100, 300, 1.5)
        summary = summarise(replace(drawn, weight=rng.random(400) ** 3), settings)
        intervals = (summary["auroc_interval"], summary["tpr_at_fpr"][0]["interval"])
        truths = (norm.cdf(1.5 / 2**0.5), norm.sf(norm.isf(0.1) - 1.5))
        covered.append([low <= truth <= high for (low, high), truth in zip(intervals, truths, strict=True)])
    assert np.mean(covered, axis=0).min() >= 0.92
