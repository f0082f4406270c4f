import numpy as np
import pytest

from searchlogs.evaluation.overlap import Term, overlap_weights


def test_weights_by_hand():
    # One in four is a case in the first group, and three in four in the second.
    group, label = np.repeat([0.0, 1.0], 400), np.r_[np.arange(400) < 100, np.arange(400) < 300]
    found = overlap_weights(label, {"group": Term(group, 1)})
    assert found.weight[[0, 399, 400, 799]] == pytest.approx([0.75, 0.25, 0.25, 0.75], abs=1e-3)
    assert found.share == pytest.approx(0.75, abs=1e-3)


def test_a_term_that_differs_is_balanced_and_one_that_does_not_is_left_out():
    rng, label = np.random.default_rng(0), np.arange(1000) < 300
    differs, alike = rng.normal(size=1000) + label, rng.normal(size=(1000, 5))
    found = overlap_weights(label, {"alike": Term(alike, 0.01), "differs": Term(differs, 0.01)})
    means = [np.average(differs[side], weights=found.weight[side]) for side in (label, ~label)]
    assert (found.terms, means[0]) == (["differs"], pytest.approx(means[1], abs=0.002))


def test_classes_that_never_meet_have_no_overlap():
    assert overlap_weights(np.arange(200) < 60, {"date": Term(np.r_[0:60, 100:240], 1)}).share < 0.02
