import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from searchlogs.text import ESA, Ensemble, NearestNeighbours, Rocchio
from searchlogs.text.ensemble import ABSTAINED
from searchlogs.text.esa import choose_margin

# Term 0 is in three texts of class a and one of b; term 1 in two of b; term 2 in all; term 3 in one.
X = np.array([[1, 0, 1, 1], [1, 0, 1, 0], [5, 0, 1, 0], [1, 0, 1, 0], [0, 1, 1, 0], [0, 1, 1, 0]])
Y = list("aaabbb")


def fixed_esa(min_margin=0.0):
    return ESA(min_texts=2, max_entropy=0.9, smoothing=1, min_margin=min_margin).fit(X, Y)


def test_esa_drops_rare_terms_and_those_of_high_entropy():
    assert fixed_esa().terms_.tolist() == [0, 1]


def test_esa_scores_by_equation_2_and_takes_the_lowest():
    scores = np.exp(-fixed_esa().evidence([[1, 1, 1, 1]]))
    assert scores[0] == pytest.approx([1 - 3 / 5, (1 - 1 / 5) * (1 - 2 / 3)])
    assert fixed_esa().predict([[1, 1, 1, 1], [1, 0, 0, 0]]).tolist() == ["b", "a"]


def test_esa_abstains_on_close_scores_and_on_no_evidence():
    # The ratios of the two scores are 1.5, 2, 3 and 1.
    rows = [[1, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]
    assert fixed_esa(np.log(1.75)).abstains(rows).tolist() == [True, False, False, True]


@pytest.mark.parametrize(("target", "coverage", "margin"), [(0.5, 0.5, 0), (1, 0.5, 2), (1, 0.8, 1)])
def test_the_margin_is_the_lowest_that_reaches_the_target_within_the_coverage(target, coverage, margin):
    right = np.array([False, False, True, True, True])
    assert choose_margin(np.array([1.0, 2, 3, 4, 5]), right, target, coverage) == margin


@pytest.mark.parametrize(
    ("ours", "theirs"), [(Rocchio(), NearestCentroid()), (NearestNeighbours(), KNeighborsClassifier(5))]
)
def test_vector_space_classifiers_agree_with_scikit_learn(ours, theirs):
    rng = np.random.default_rng(0)
    rows, labels, asked = rng.random((80, 6)), rng.integers(2, size=80), rng.random((50, 6))
    expected = theirs.fit(rows, labels).predict(asked)
    assert (ours.fit(sparse.csr_array(rows), labels).predict(asked) == expected).all()


@pytest.mark.parametrize(
    ("rule", "votes", "winner"),
    [
        ("vote", [0, 1, 1], 1),
        ("weighted-vote", [0, 1, 1], 0),  # 7/10 against 3/10 + 3/10
        ("best-predictor", [0, 1, 1], 0),
        ("weighted-vote", [0, 2, 2], 2),  # 7/10 against 1/2 + 1/2
        ("best-predictor", [0, 2, 2], 0),
        ("vote", [0, 1, ABSTAINED], 0),  # a tie goes to the best predictor
        ("vote", [ABSTAINED, ABSTAINED, 1], 1),
        ("bks", [1, 0, 0], 2),  # what followed these votes before
        ("bks", [0, 2, 2], 0),  # never seen, so the best predictor's answer
    ],
)
def test_ensemble_rules(rule, votes, winner):
    ensemble = Ensemble([])
    ensemble.classes_ = np.arange(3)
    ensemble.measure(np.array([[0, 1, 1]] * 8 + [[1, 0, 0]] * 2), np.array([0] * 6 + [1] * 2 + [2] * 2))
    assert ensemble.combine(np.array([votes]), rule).argmax() == winner
