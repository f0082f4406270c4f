import numpy as np
import pytest
from evaluation.samples import best_alerts, binormal, seeded, tied_scores
from hypothesis import given
from scipy.stats import ks_2samp, ttest_rel
from sklearn.metrics import roc_auc_score

from searchlogs.evaluation.balance import balance
from searchlogs.evaluation.comparisons import compare, compare_unpaired_users, paired_t_test
from searchlogs.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(fprs=(0.0001, 0.1))


def fold_aurocs(users):
    return [roc_auc_score(users.label[users.fold == k], users.score[users.fold == k]) for k in range(10)]


def fold_tprs(users):
    alerts = best_alerts(users, 0.1)
    return [alerts[users.label & (users.fold == k)].mean() for k in range(10)]


def test_paired_tests_agree_with_scipy():
    rng = np.random.default_rng(0)
    strong, weak = binormal(rng, 100, 400, 1.5), binormal(rng, 100, 400, 0.8)
    baseline, other = compare(strong, {"all": strong, "weak": weak}, SETTINGS)
    assert baseline["tests"] is None
    unmeasured, tpr = other["tests"]["tpr_at_fpr"]
    assert (unmeasured["folds"], unmeasured["p"]) == (0, None)
    for test, by_fold in ((other["tests"]["auroc"], fold_aurocs), (tpr, fold_tprs)):
        expected = ttest_rel(by_fold(weak), by_fold(strong))
        assert (test["t"], test["p"]) == pytest.approx((expected.statistic, expected.pvalue))


def test_leads_with_different_users_are_paired_by_subset():
    rng = np.random.default_rng(0)
    near, far = binormal(rng, 100, 400, 1.5), binormal(rng, 60, 300, 1)
    first, second = compare_unpaired_users({1: near, 5: far}, SETTINGS)
    assert (first["lead_weeks"], first["tests"], second["lead_weeks"]) == (1, None, 5)
    assert second["tests"]["auroc"]["p"] == pytest.approx(
        ttest_rel(fold_aurocs(far), fold_aurocs(near)).pvalue
    )


def test_models_of_different_users_are_not_compared_as_if_alike():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="baseline's users"):
        compare(binormal(rng, 20, 80, 1), {"other": binormal(rng, 21, 79, 1)}, SETTINGS)


def test_only_folds_measured_on_both_sides_are_paired():
    test = paired_t_test({0: 0.9, 1: None, 2: 0.7, 3: 0.8, 4: 0.1}, {0: 0.6, 1: 0.5, 2: 0.6, 3: 0.4})
    assert test["folds"] == 3
    assert test["p"] == pytest.approx(ttest_rel([0.9, 0.7, 0.8], [0.6, 0.6, 0.4]).pvalue)


def test_a_constant_difference_gets_no_p_from_rounding_error():
    assert paired_t_test({0: 0.3, 1: 0.8}, {0: 0.2, 1: 0.7})["p"] is None


@pytest.mark.filterwarnings("ignore:ks_2samp")
@seeded
@given(tied_scores())
def test_ks_is_the_widest_gap_between_the_two_distributions(users):
    cases, controls = users.score[users.label], users.score[~users.label]
    result = balance(cases, controls)
    assert result["d"] == pytest.approx(
        max(abs((cases <= x).mean() - (controls <= x).mean()) for x in users.score)
    )
    assert result["p"] == pytest.approx(ks_2samp(cases, controls).pvalue)


def test_standardised_difference_by_hand():
    result = balance([4, 5, 6], [-4, 3, 10])
    assert result["negatives"] == {"n": 3, "mean": 3, "sd": 7}
    assert result["standardised_difference"] == pytest.approx(2 / 5)


@pytest.mark.filterwarnings("error")
def test_nearly_identical_groups_raise_no_warning():
    assert all(balance(np.arange(size), np.arange(size) + 0.5)["p"] > 0.99 for size in range(2, 60))


def test_balance_without_a_side_or_a_spread_is_not_measured():
    assert balance([], [1, 2])["p"] is None
    assert balance([2, 2], [2, 2])["standardised_difference"] is None
