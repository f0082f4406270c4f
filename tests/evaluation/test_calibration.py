import numpy as np
import pytest
from evaluation.samples import binormal, scored
from sklearn.metrics import brier_score_loss

from searchlogs.evaluation.calibration import calibration
from searchlogs.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(prevalence=0.001)


@pytest.fixture(scope="module")
def users():
    return binormal(np.random.default_rng(0), 3000, 30_000, 1.5)


def test_true_probabilities_are_calibrated_at_both_prevalences(users):
    for result in calibration(users, SETTINGS).values():
        assert sum(band["users"] for band in result["bins"]) == 33_000
        assert result["mean_predicted"] == pytest.approx(result["prevalence"], rel=0.05)
        assert all(band["observed"] == pytest.approx(band["predicted"], rel=0.2) for band in result["bins"])


def test_inflated_scores_fall_outside_the_intervals(users):
    bands = calibration(scored(users.label, users.score**0.5), SETTINGS)["corrected"]["bins"]
    assert all(band["predicted"] > band["interval"][1] for band in bands)


def test_brier_scores_agree_with_scikit_learn(users):
    result = calibration(users, SETTINGS)
    assert result["cohort"]["brier"] == pytest.approx(brier_score_loss(users.label, users.score))
    # Ten negatives per positive stand for 999.
    odds, weight = users.score / (1 - users.score) / 99.9, np.where(users.label, 1, 99.9)
    expected = brier_score_loss(users.label, odds / (1 + odds), sample_weight=weight)
    assert result["corrected"]["brier"] == pytest.approx(expected)


def test_giving_everyone_the_prevalence_has_no_skill():
    result = calibration(scored([1] * 100 + [0] * 300, [0.25] * 400), SETTINGS)["corrected"]
    assert result["brier_skill"] == pytest.approx(0, abs=1e-9)
    assert [band["observed"] for band in result["bins"]] == pytest.approx([0.001])
