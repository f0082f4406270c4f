import numpy as np
import pytest
from evaluation.samples import best_alerts, binormal, scored
from sklearn.metrics import roc_auc_score

from searchlogs.evaluation.roc import auroc
from searchlogs.evaluation.subgroups import subgroup_table
from searchlogs.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(fprs=(0.0001, 0.05, 0.2))


def table(users, **members):
    return subgroup_table(users, members, dict.fromkeys(members, "symptom"), SETTINGS)


def test_a_subgroup_is_counted_at_the_whole_cohorts_threshold():
    rng = np.random.default_rng(0)
    drawn, order = binormal(rng, 100, 600, 1.5), rng.permutation(700)
    users = scored(drawn.label[order], drawn.score.round(2)[order])
    member = rng.random(700) < 0.2 + users.score / 2
    (row,) = table(users, itch=member)
    alerts = best_alerts(users, 0.05) & member
    capture, cost = (alerts & users.label).sum(), (alerts & ~users.label).sum()
    assert row["auroc"] == pytest.approx(roc_auc_score(users.label[member], users.score[member]))
    assert (row["capture_fpr"], row["capture"], row["cost"], row["ratio"]) == (
        0.05,
        capture,
        cost,
        capture / cost,
    )
    assert row["nominal_cost"] == pytest.approx(0.05 * (member & ~users.label).sum())
    assert [point["tpr"] for point in row["tpr_at_fpr"][:2]] == [None, capture / (member & users.label).sum()]


def test_subgroups_need_ten_positives_and_only_those_tested_are_corrected_for():
    users, place = binormal(np.random.default_rng(0), 50, 200, 1), np.arange(250)
    rows = table(users, nine=place >= 41, ten=place >= 40, even=place % 2 == 0, no_negatives=place < 50)
    tests = {row["name"]: row["delong"] for row in rows}
    assert tests.keys() == {"ten", "even", "no_negatives"}
    assert tests["no_negatives"] is None
    assert all(tests[name]["p_bonferroni"] == min(1, 2 * tests[name]["p"]) for name in ("ten", "even"))


@pytest.mark.parametrize("share", [0.3, 0.9])
def test_the_variance_allows_for_overlap_as_a_bootstrap_does(share):
    rng = np.random.default_rng(2)
    users, member = binormal(rng, 400, 600, 1), rng.random(1000) < share
    differences = []
    for _ in range(1500):
        rows = np.append(rng.integers(0, 400, 400), rng.integers(400, 1000, 600))
        inside = rows[member[rows]]
        differences.append(
            auroc(users.label[inside], users.score[inside]) - auroc(users.label, users.score[rows])
        )
    test = table(users, itch=member)[0]["delong"]
    assert test["difference"] / test["z"] == pytest.approx(np.std(differences), rel=0.12)


@pytest.mark.parametrize("share", [0.06, 0.5, 0.9])
def test_random_subgroups_are_seldom_significant(share):
    rng = np.random.default_rng(0)
    rows = table(binormal(rng, 200, 1000, 2), **{str(at): rng.random(1200) < share for at in range(400)})
    assert np.mean([row["delong"]["p"] < 0.05 for row in rows]) <= 0.07


def test_a_subgroup_in_which_the_model_fails_is_found():
    rng = np.random.default_rng(0)
    users, member = binormal(rng, 200, 1000, 2), rng.random(1200) < 0.25
    users.score[member] = rng.permutation(users.score[member])
    test = table(users, itch=member)[0]["delong"]
    assert test["difference"] < -0.2
    assert test["p_bonferroni"] < 0.001


def test_a_subgroup_of_everyone_has_nothing_to_test():
    (row,) = table(binormal(np.random.default_rng(0), 50, 200, 1), everyone=np.ones(250, bool))
    assert (row["delong"]["difference"], row["delong"]["p"]) == (0, None)
