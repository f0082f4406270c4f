import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from searchlogs.text import (
    ChiSquareSelector,
    Trial,
    chi_square,
    compare,
    mcnemar_test,
    overlap,
    paired_t_test,
)


def trial(right, answered=None, size=None):
    answered = np.ones(len(right), bool) if answered is None else np.array(answered, bool)
    return Trial(np.ones(len(right), int), np.array(right), answered, size)


def test_chi_square_of_table_3():
    assert chi_square(39, 14, 167, 26) == pytest.approx(5.116237, abs=5e-7)


def test_the_printed_chi_square_comes_from_truncated_expected_counts():
    observed = np.array([[39, 14], [167, 26]])
    truncated = np.floor(stats.contingency.expected_freq(observed))
    assert truncated.ravel().tolist() == [44, 8, 161, 31]
    assert ((observed - truncated) ** 2 / truncated).sum() == pytest.approx(6.098236, abs=5e-7)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 10**6), min_size=4, max_size=4))
def test_chi_square_agrees_with_scipy(cells):
    expected = stats.chi2_contingency(np.reshape(cells, (2, 2)), correction=False).statistic
    assert chi_square(*cells) == pytest.approx(expected, abs=1e-6)


def test_the_selector_keeps_estrogen_and_drops_what_says_nothing():
    estrogen = np.repeat([1, 1, 0, 0], [39, 14, 167, 26])
    relevant = np.repeat([1, 0, 1, 0], [39, 14, 167, 26])
    X = sparse.csr_array(np.column_stack([np.ones(246), estrogen * 3, np.arange(246) % 2, np.zeros(246)]))
    selector = ChiSquareSelector().fit(X, relevant)
    assert selector.scores_[1] == pytest.approx(5.116237, abs=5e-7)
    assert selector.get_support().tolist() == [False, True, False, False]


def test_t_test_of_the_tree_sizes_in_table_5():
    assert paired_t_test([57, 51, 21, 23, 39], [29, 27, 3, 7, 3]) == pytest.approx(0.001236616, abs=5e-10)


def test_t_test_of_the_accuracies_in_table_7():
    selected, every = [79.54, 64.06, 78.38, 87.5, 81.03], [86.36, 65.25, 73.0, 87.5, 67.24]
    assert paired_t_test(selected, every) == pytest.approx(0.278, abs=1e-3)


def test_t_test_is_undefined_without_variation():
    assert math.isnan(paired_t_test([0.3, 0.4], [0.2, 0.3]))


@pytest.mark.parametrize(("counts", "p"), [((1, 5), 2 * 7 / 64), ((0, 4), 2 / 16), ((3, 3), 1), ((0, 0), 1)])
def test_mcnemar_is_the_exact_binomial_test(counts, p):
    assert mcnemar_test(*counts) == pytest.approx(p)


def test_comparison_asks_whether_the_second_is_better_and_smaller():
    first = [trial([1, 0, 0, 0], size=9), trial([1, 1, 0, 0], size=7)]
    second = [trial([0, 1, 1, 1], size=3), trial([1, 1, 1, 0], size=5)]
    result = compare(first, second)
    assert (result.only_first, result.only_second) == (1, 4)
    # With one degree of freedom t follows Cauchy's law. Here t is 3 for accuracy and 2 for size.
    assert result.more_accurate_p == pytest.approx(0.5 - math.atan(3) / math.pi)
    assert result.smaller_p == pytest.approx(0.5 - math.atan(2) / math.pi)


def test_accuracy_leaves_out_abstentions_and_coverage_shows_them():
    result = trial([1, 1, 0, 1], answered=[1, 1, 1, 0])
    assert (result.accuracy, result.coverage, result.forced_accuracy) == (2 / 3, 3 / 4, 3 / 4)


def test_overlap_counts_an_abstention_as_wrong():
    trials = {"a": [trial([1, 1, 1, 0])], "b": [trial([1, 1, 0, 1], answered=[1, 0, 1, 1])]}
    assert overlap(trials) == {"a": {"a": 0, "b": 0.5}, "b": {"a": 0.25, "b": 0}}
