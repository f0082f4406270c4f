import numpy as np
import pytest
from evaluation.samples import best_alerts, scored, seeded, tied_scores, wins
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from searchlogs.evaluation import roc
from searchlogs.evaluation.scored import Ranking, Side
from searchlogs.evaluation.summary import summarise
from searchlogs.settings.evaluation import EvaluationSettings


def test_positives_tied_with_too_many_negatives_are_not_found():
    label = np.arange(100_005) < 5
    score = np.where(np.arange(100_005) < 55, 0.9, 0.1)
    points = summarise(scored(label, score), EvaluationSettings())["tpr_at_fpr"]
    found = {point["fpr"]: (point["tpr"], point["false_alerts"]) for point in points}
    assert found[0.00001] == found[0.0001] == (0, 0)
    assert found[0.001] == (1, 50)


def test_partial_auroc_stops_between_two_corners_of_the_curve():
    assert roc.partial_auroc([1, 0, 1, 0], [0.4, 0.3, 0.2, 0.1], max_fpr=0.2) == pytest.approx(0.5)


@seeded
@given(tied_scores())
def test_auroc_is_the_share_of_pairs_ranked_rightly(users):
    auroc = roc.auroc(users.label, users.score)
    assert auroc == pytest.approx(wins(users).mean())
    assert auroc == pytest.approx(roc_auc_score(users.label, users.score))


@seeded
@given(tied_scores(), st.sampled_from([0.01, 0.1, 0.25, 0.73]))
def test_partial_auroc_agrees_with_scikit_learn(users, max_fpr):
    # scikit-learn rescales the area so that chance is 0.5; this undoes that.
    rescaled, chance = roc_auc_score(users.label, users.score, max_fpr=max_fpr), max_fpr**2 / 2
    area = chance + (2 * rescaled - 1) * (max_fpr - chance)
    assert roc.partial_auroc(users.label, users.score, max_fpr) == pytest.approx(area / max_fpr, abs=1e-9)


@seeded
@given(tied_scores(), st.sampled_from([0.01, 0.07, 0.1, 0.29, 0.5]))
def test_the_threshold_is_the_best_that_keeps_to_the_fpr(users, fpr):
    expected, threshold = best_alerts(users, fpr), roc.threshold_at_fpr(users.ranking.negatives, fpr)
    if expected is None:
        assert threshold is None
    else:
        assert np.array_equal(users.score > threshold, expected)


@seeded
@given(tied_scores())
def test_the_curve_holds_the_tpr_at_each_of_its_fprs(users):
    curve = roc.curve(users.ranking)
    assert (curve["fpr"][-1], curve["tpr"][-1]) == (1, 1)
    for fpr, tpr in list(zip(curve["fpr"], curve["tpr"], strict=True))[::10]:
        assert tpr == pytest.approx(best_alerts(users, fpr)[users.label].mean())


@pytest.mark.parametrize(
    ("fpr", "negatives", "allowed"), [(0.29, 99, 28), (0.29, 100, 28), (1e-5, 199_999, 1), (1e-5, 199_998, 0)]
)
def test_floating_point_never_costs_or_adds_a_false_alert(fpr, negatives, allowed):
    assert roc.threshold_at_fpr(Side.of(np.arange(negatives)), fpr) == negatives - 1 - allowed


@pytest.mark.parametrize(("fpr", "needed"), [(0.00001, 100_000), (0.003, 334), (0.1, 10)])
def test_an_fpr_needs_its_inverse_in_negatives(fpr, needed):
    assert roc.negatives_needed(fpr) == needed
    assert roc.threshold_at_fpr(Side.of(np.arange(needed)), fpr) == needed - 1
    assert roc.threshold_at_fpr(Side.of(np.arange(needed - 1)), fpr) is None


@pytest.mark.parametrize(("score", "cause"), [([0.1, np.nan], "NaN"), ([0.1], "length")])
def test_scores_that_cannot_be_ranked_are_refused(score, cause):
    with pytest.raises(ValueError, match=cause):
        roc.auroc([1, 0], score)


@pytest.mark.parametrize(
    ("negatives", "spread"), [(100, 0), (150, 0), (199, 0), (1000, 0), (400, 1), (1000, 1)]
)
def test_the_threshold_keeps_to_its_fpr_on_fresh_negatives(negatives, spread):
    # Scores are uniform, so a threshold t lets 1 - t of fresh negatives through.
    rng, passed = np.random.default_rng(0), []
    for _ in range(3000):
        weight = 1 + spread * rng.uniform(-1, 1, negatives)
        passed.append(
            1
            - roc.threshold_at_fpr(Ranking.of([0] * negatives, rng.random(negatives), weight).negatives, 0.01)
        )
    assert 0.005 < np.mean(passed) < 0.01 + 2 * np.std(passed) / 3000**0.5


@seeded
@given(tied_scores())
def test_weighted_areas_agree_with_scikit_learn(users):
    weight = np.random.default_rng(0).random(len(users.label))
    ranking, chance = Ranking.of(users.label, users.score, weight), 0.2**2 / 2
    assert roc.area(ranking) == pytest.approx(roc_auc_score(users.label, users.score, sample_weight=weight))
    rescaled = roc_auc_score(users.label, users.score, sample_weight=weight, max_fpr=0.2)
    assert roc.partial_area(ranking, 0.2) * 0.2 == pytest.approx(chance + (2 * rescaled - 1) * (0.2 - chance))
