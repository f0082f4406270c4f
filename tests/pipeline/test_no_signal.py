"""Studies whose classes differ in how they were made, and in no early sign."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from searchlogs import Study, pipeline
from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.writer import simulate

QUICK = {"cohort.lead_weeks": [1], "model.folds": 5} | {
    f"experiments.{name}": False for name in ("feature_classes", "forward")
}


@pytest.fixture
def clinic(tmp_path):
    def run(signal=False, settings=None, cases=200, controls=400, **leak):
        world = SimulationSettings(
            seed=3, signal=signal, clinic={"cases": cases, "controls": controls, **leak}
        )
        simulate(world, tmp_path / "world")
        pipeline.run(
            tmp_path / "world",
            tmp_path / "study",
            settings=QUICK | {"labels": tmp_path / "world/_labels.csv"} | (settings or {}),
        )
        return Study(tmp_path / "study")

    return run


@pytest.mark.parametrize(
    ("leak", "term"),
    [
        ({"controls_later_days": 70}, "date"),
        ({"controls_export_ratio": 1.5}, "duration"),
        ({"cases_stop_weeks": 4}, "silence"),
        ({"local_cases": 0.8}, "region"),
        ({"clickless_controls": 0.5}, "clicks"),
        ({"controls_clock_hours": -5}, "clock"),
    ],
)
def test_how_a_clinic_recruited_is_no_signal(clinic, leak, term):
    metrics = clinic(**leak).metrics()
    assert metrics["verdict"] != "signal"
    assert (term in metrics["overall"]["weighted_for"], metrics["overall"]["overlap"] < 0.95) == (True, True)


def test_classes_recruited_half_a_year_apart_are_confounded_and_still_have_predictions(clinic, tmp_path):
    study = clinic(controls_later_days=180)
    assert (study.metrics()["verdict"], len(study.predictions()) > 500) == ("confounded", True)
    assert "confounded" in (tmp_path / "study" / "report.html").read_text()


def test_naming_the_disease_is_withheld_unless_a_setting_lets_it_in(clinic, tmp_path):
    assert clinic(referred_cases=0.8).metrics()["verdict"] == "no_signal"
    assert (
        pipeline.report(tmp_path / "study", settings={"cohort.withhold_disease": False})["verdict"]
        == "signal"
    )


def test_a_true_signal_survives_the_weights_and_has_no_ppv_until_a_prevalence_is_set(clinic, tmp_path):
    study = clinic(signal=True, controls_later_days=70)
    metrics, rows = study.metrics(), study.predictions()
    assert metrics["verdict"] == "signal"
    assert metrics["overall"]["auroc"] == pytest.approx(
        roc_auc_score(rows.label, rows.score, sample_weight=rows.weight)
    )
    assert metrics["overall"]["unweighted_auroc"] == pytest.approx(roc_auc_score(rows.label, rows.score))
    cutoff = study.cohort().set_index("user_id").lookup_end[rows.user_id].astype("int64").to_numpy() / 864e11
    apart = [
        np.average(cutoff[rows.label == side], weights=rows.weight[rows.label == side]) for side in (0, 1)
    ]
    assert apart[0] == pytest.approx(apart[1], abs=1)

    assert metrics["overall"]["tpr_at_fpr"][-1]["ppv_at_prevalence"] is None
    point = pipeline.report(tmp_path / "study", settings={"evaluation.prevalence": 0.5})["overall"][
        "tpr_at_fpr"
    ][-1]
    assert point["ppv_at_prevalence"] == pytest.approx(point["tpr"] / (point["tpr"] + 0.1))


def test_other_leads_change_no_score_and_filters_move_no_fold(clinic, tmp_path):
    alone = clinic(
        signal=True, cases=60, controls=175, settings={"cohort.lead_weeks": [5], "model.repeats": 2}
    ).predictions(5)
    pipeline.train(tmp_path / "study", settings={"cohort.lead_weeks": [1, 5, 21]})
    pd.testing.assert_frame_equal(Study(tmp_path / "study").predictions(5), alone, check_exact=True)
    pipeline.train(tmp_path / "study", settings={"cohort.min_days": 25})
    both = Study(tmp_path / "study").predictions(5).merge(alone, on="user_id")
    assert 20 < len(both) < len(alone)
    assert both.fold_x.equals(both.fold_y)


def test_with_statements_dates_are_matched_and_survivors_are_nobodys_class(tmp_path):
    world = SimulationSettings(
        users=4000, events_per_user=80, signal=False, winter_ratio=10, survivor_share=0.03
    )
    simulate(world, tmp_path / "world")
    pipeline.run(
        tmp_path / "world", tmp_path / "study", settings=QUICK | {"cohort.exploratory_negatives": True}
    )
    study, truth = Study(tmp_path / "study"), pd.read_csv(tmp_path / "world" / "_truth.csv")
    metrics, status = study.metrics(), study.cohort().set_index("user_id").status
    assert set(status[truth.user_id[truth.kind == "survivor"]]) == {"earlier_diagnosis"}
    tests, counts = metrics["cohort"][0]["matching"]["after"], status.value_counts()
    assert (len(tests), min(test["p"] for test in tests.values()) >= 0.2, metrics["verdict"]) == (
        4,
        True,
        "no_signal",
    )
    assert (
        metrics["overall"]["prevalence"]
        == counts.positive / counts[["positive", "negative", "unmatched"]].sum()
    )


@pytest.mark.parametrize(
    ("said", "status"),
    [
        (["2014-06-01,i was diagnosed with pancreatic cancer in 2014"], "positive"),
        (["2014-06-01,i was diagnosed with pancreatic cancer in 2005"], "earlier_diagnosis"),
        (
            ["2014-02-01,i am a pancreatic cancer survivor", "2014-06-01,i have pancreatic cancer"],
            "earlier_diagnosis",
        ),
        (
            ["2014-06-01,i have pancreatic cancer", "2014-06-02,my pancreatic cancer is back"],
            "earlier_diagnosis",
        ),
        (["2014-06-01,i have pancreatic cancer", "2015-06-01,my pancreatic cancer is back"], "positive"),
    ],
)
def test_only_a_new_diagnosis_makes_a_case(csv, tmp_path, said, status):
    lines = ["2014-01-01,back pain", *(f"2014-01-{day:02},weather" for day in range(2, 20)), *said]
    pipeline.run(csv(*(f"a,{line}" for line in lines)), tmp_path / "study", until="cohort", settings=QUICK)
    assert list(Study(tmp_path / "study").cohort().status) == [status]
