import numpy as np
import pytest
from scipy.stats import ks_2samp

from searchlogs.cohort.matching import Group, matched
from searchlogs.settings.study import MatchingSettings


def group(rng, size, days, busyness, later=0):
    duration = 28 + rng.gamma(3, days / 3, size)
    queries = np.ceil(duration * rng.lognormal(busyness, 0.9, size))
    cutoff = rng.normal(16_000 + later, 100, size)
    return Group(
        np.sort(rng.integers(-(2**62), 2**62, size)),
        np.column_stack([duration, queries, cutoff, cutoff - duration]),
        np.ones(size),
    )


@pytest.mark.parametrize(("seed", "positives"), [(0, 30), (1, 200), (2, 1000), (3, 1000), (4, 2000)])
def test_every_ks_test_passes_and_many_negatives_stay(seed, positives):
    rng = np.random.default_rng(seed)
    cases, controls = group(rng, positives, 170, 0.4), group(rng, 80_000, 140, 0, later=20)
    kept = matched(cases, controls, MatchingSettings(), seed)
    for variable in range(4):
        assert ks_2samp(cases.values[:, variable], controls.values[kept, variable]).pvalue >= 0.2
    assert kept.mean() > 0.2
    days = cases.values[:, 0]
    assert np.abs(controls.values[kept, 0] - days.mean()).max() <= 3 * days.std(ddof=1)


def test_negatives_are_thinned_in_proportion_to_their_corrections():
    rng = np.random.default_rng(0)
    cases, controls = group(rng, 1000, 170, 0.4), group(rng, 80_000, 140, 0, later=20)
    controls.correction[::2] = 0.5
    kept = matched(cases, controls, MatchingSettings(), 0)
    quiet = controls.values[:, 1] < np.median(controls.values[:, 1])
    assert (kept & quiet)[::2].sum() / (kept & quiet)[1::2].sum() == pytest.approx(0.5, abs=0.07)


def test_negatives_that_already_match_all_stay():
    cases = group(np.random.default_rng(0), 200, 150, 0)
    cases.values[:, 0] = np.linspace(30, 300, 200)
    assert matched(
        cases, Group(np.arange(2000), np.tile(cases.values, (10, 1)), np.ones(2000)), MatchingSettings(), 0
    ).all()


def test_a_hopeless_match_still_keeps_two_negatives_for_each_positive():
    rng = np.random.default_rng(0)
    assert matched(group(rng, 100, 150, 6), group(rng, 2000, 150, 0), MatchingSettings(), 0).sum() >= 200
