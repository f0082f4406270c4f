import json

import numpy as np
import pytest
from evaluation.samples import best_alerts, binormal, scored, seeded, tied_scores
from hypothesis import given
from sklearn.metrics import roc_auc_score

from searchlogs.evaluation.calibration import calibration
from searchlogs.evaluation.leaks import leak_check
from searchlogs.evaluation.scored import Scored
from searchlogs.evaluation.subgroups import subgroup_table
from searchlogs.evaluation.summary import summarise
from searchlogs.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(fprs=(0.02, 0.3))


def test_alerts_and_ppv_by_hand():
    # Negatives score 0 to 99, so an FPR of 0.02 lets floor(0.02 × 101) − 1 through, with three of four positives.
    users = scored([1] * 4 + [0] * 100, [200, 150, 98.5, 98, *range(100)])
    (point,) = summarise(users, EvaluationSettings(fprs=0.02, prevalence=0.01))["tpr_at_fpr"]
    assert (point["tpr"], point["threshold"], point["fpr_reached"]) == (0.75, 98, 0.01)
    assert (point["true_alerts"], point["false_alerts"], point["ppv"]) == (3, 1, 0.75)
    assert point["ppv_at_prevalence"] == pytest.approx(75 / (75 + 198))


def test_no_false_alert_by_luck_does_not_promise_a_perfect_ppv():
    users = scored([1] * 10 + [0] * 100, [1] * 10 + [0] * 100)
    (point,) = summarise(users, EvaluationSettings(fprs=0.01, prevalence=0.01))["tpr_at_fpr"]
    assert point["false_alerts"] == 0
    assert point["ppv_at_prevalence"] == pytest.approx(1 / 1.99)


@seeded
@given(tied_scores())
def test_row_order_changes_nothing(users):
    order = np.random.default_rng(0).permutation(len(users.label))
    shuffled = Scored(users.label[order], users.fold[order], users.score[order])
    assert summarise(shuffled, SETTINGS) == summarise(users, SETTINGS)


@seeded
@given(tied_scores())
def test_folds_use_the_pooled_threshold(users):
    for row in summarise(users, SETTINGS)["per_fold"]:
        inside = users.fold == row["fold"]
        label = users.label[inside]
        auroc = roc_auc_score(label, users.score[inside]) if 0 < label.sum() < len(label) else None
        assert row["auroc"] == pytest.approx(auroc)
        for point in row["tpr_at_fpr"]:
            alerts = best_alerts(users, point["fpr"])
            tpr = alerts[inside & users.label].mean() if alerts is not None and label.any() else None
            assert point["tpr"] == pytest.approx(tpr)


def test_a_small_study_says_what_it_would_take():
    summary = summarise(binormal(np.random.default_rng(0), 120, 80, 1), EvaluationSettings())
    unmeasured = [point["negatives_needed"] for point in summary["tpr_at_fpr"] if point["tpr"] is None]
    assert unmeasured == [100_000, 10_000, 1_000, 100]
    assert summary["partial_auroc"] is None
    assert len({frozenset(point) for point in summary["tpr_at_fpr"]}) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("positives", "negatives"), [(0, 0), (0, 200), (12, 0), (1, 1), (12, 1), (1, 200)])
@pytest.mark.parametrize("score", [0, 0.3, 1])
def test_degenerate_studies_give_valid_json(positives, negatives, score):
    users = scored([1] * positives + [0] * negatives, [score] * (positives + negatives))
    everyone = {"all": np.ones(positives + negatives, bool)}
    results = [summarise(users, SETTINGS), calibration(users, SETTINGS), leak_check(users)]
    results += subgroup_table(users, everyone, {"all": "symptom"}, SETTINGS)
    assert json.loads(json.dumps(results, allow_nan=False)) == results
    assert results[0]["auroc"] == (0.5 if positives and negatives else None)


def cross_validated_on_noise(rng):
    """Each fold is scored by the difference between the classes' mean features in the other folds."""
    label, features = np.arange(400) < 60, rng.normal(size=(400, 30))
    users, contrast = scored(label, np.zeros(400)), np.where(label, 1 / 60, -1 / 340)
    for fold in range(10):
        held_out = users.fold == fold
        users.score[held_out] = features[held_out] @ (contrast[~held_out] @ features[~held_out])
    return users


def test_leak_checks_allow_for_the_spread_of_cross_validation():
    rng = np.random.default_rng(0)
    checks = [leak_check(cross_validated_on_noise(rng)) for _ in range(1000)]
    independent_error = (401 / (12 * 60 * 340)) ** 0.5
    assert np.std([check["auroc"] for check in checks]) / independent_error == pytest.approx(2**0.5, rel=0.1)
    assert sum(check["suspicious"] for check in checks) <= 4
    assert 0 < sum(check["inconclusive"] for check in checks) <= 25


def test_leak_checks_catch_a_slight_leak():
    check = leak_check(binormal(np.random.default_rng(0), 1000, 10_000, 0.3))
    assert (check["suspicious"], check["inconclusive"]) == (True, False)


def test_fprs_are_put_in_order_once_each():
    assert EvaluationSettings(fprs=[0.1, 0.001, 0.1]).fprs == (0.001, 0.1)
