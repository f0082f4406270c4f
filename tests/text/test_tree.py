import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.datasets import load_iris

from searchlogs.text import C45
from searchlogs.text.lemmas import lemmas, preprocess
from searchlogs.text.splits import SplitFinder
from searchlogs.text.tree import pessimistic_errors


@pytest.mark.parametrize(
    ("counts", "rate"), [([6, 0], 0.206), ([9, 0], 0.143), ([1, 0], 0.75), ([15, 1], 0.157)]
)
def test_error_limits_of_quinlans_voting_example(counts, rate):
    assert pessimistic_errors(np.array(counts), 0.25) / sum(counts) == pytest.approx(rate, abs=0.003)


def test_iris_gives_the_tree_that_j48_is_known_for():
    iris = load_iris()
    tree = C45().fit(iris.data, iris.target)
    assert tree.size_ == 9
    assert tree.rules(["sl", "sw", "length", "width"], iris.target_names) == [
        "if width > 0.6 and width > 1.7: virginica (45 of 46)",
        "if width > 0.6 and length > 4.9 and width > 1.5: versicolor (2 of 3)",
        "if width > 0.6 and length > 4.9: virginica (3 of 3)",
        "if width > 0.6: versicolor (47 of 48)",
        "otherwise: setosa (50 of 50)",
    ]


def test_pruning_removes_a_split_that_gains_one_row():
    X, y = np.repeat([[0], [1]], [15, 5], axis=0), np.repeat([0, 1, 0, 1], [10, 5, 2, 3])
    assert C45().fit(X, y).rules() == ["always: 0 (12 of 20)"]


def slow_gain_ratios(X, y):
    def entropy(values):
        return stats.entropy(np.bincount(values), base=2)

    gains = {}
    for at, column in enumerate(X.T):
        if 2 <= column.sum() <= len(y) - 2:
            gain = entropy(y) - sum((column == side).mean() * entropy(y[column == side]) for side in (0, 1))
            if gain > 1e-6:
                gains[at] = gain
    least = np.mean([*gains.values()] or [0]) - 1e-3
    return {at: gain / entropy(X[:, at]) for at, gain in gains.items() if gain >= least}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.integers(4, 30), st.floats(0.1, 0.9))
def test_the_split_has_the_best_gain_ratio_among_those_of_average_gain(seed, rows, density):
    rng = np.random.default_rng(seed)
    X, y = (rng.random((rows, 6)) < density).astype(int), rng.integers(3, size=rows)
    finder = SplitFinder(sparse.csr_array(X.astype(float)), y, 3, 2)
    found = finder.best(np.arange(rows), np.bincount(y, minlength=3).astype(float))
    ratios = slow_gain_ratios(X, y)
    assert (found is None) == (not ratios)
    if found:
        assert ratios[found[0]] == pytest.approx(max(ratios.values()), abs=1e-5)


def test_preprocessing_spells_out_contractions():
    assert (
        " ".join(preprocess("I’m sure it isn't “B12” & we'll see"))
        == "I am sure it is not B12 and we will see"
    )


def test_features_are_noun_and_adjective_lemmas():
    assert lemmas("The cancers are common in children, and they have cancer.") == [
        "cancer",
        "common",
        "child",
    ]
