import json
import random

import pandas as pd
import pyarrow.parquet as pq
import pytest
from twin.logs import DAY, ONTOLOGY, WEEK, as_events, random_log
from twin.rules import count_sessions, people

from searchlogs import Study, pipeline
from searchlogs.engine import protocol
from searchlogs.errors import DataError

BARE = {"experiments": dict.fromkeys(("forward", "feature_classes", "leak_checks", "common_users"), False)}
SMALL = {"ontology": ONTOLOGY, "topics.model": "none", "cohort.lead_weeks": [1], "model.folds": 2, **BARE}


@pytest.mark.usefixtures("on_each_engine")
@pytest.mark.parametrize("seed", range(2))
def test_any_split_of_a_log_gives_the_results_of_one_load_and_of_the_twin(
    tmp_path, engine_name, request, monkeypatch, seed
):
    rng = random.Random(seed)
    rows = random_log(rng, users=150)

    def saved(name, part):
        pq.write_table(as_events(part), tmp_path / f"{name}.parquet", row_group_size=997)
        return tmp_path / f"{name}.parquet"

    whole, split = tmp_path / "whole", tmp_path / "split"
    pipeline.run(saved("all", rows), whole, until="train", settings=SMALL)
    pipeline.score(whole, as_of="2014-07-01")

    # Tiny batches and splits cut users apart, as large inputs do.
    monkeypatch.setattr(protocol, "_EVENTS_PER_BUCKET", 4000)
    monkeypatch.setattr(protocol, "_BATCH_ROWS", 470 + seed)
    if engine_name == "spark":
        tiny = {
            "spark.sql.execution.arrow.maxRecordsPerBatch": 47 + seed,
            "spark.sql.files.maxPartitionBytes": "40k",
        }
        request.getfixturevalue("spark_settings")({**tiny, "spark.sql.files.openCostInBytes": 0})
    loads = [[], [], []]
    for row in rng.sample(rows, len(rows)):
        for load in rng.sample(loads, rng.choice([1, 1, 1, 2])):
            load.append(row)
    for number, load in enumerate(loads):
        pipeline.run(saved(number, load), split, until="sessionize", settings=SMALL)
    pipeline.train(split)
    pipeline.score(split, as_of="2014-07-01")
    for table in ("cohort", "features", "predictions", "scores"):
        found, expected = (getattr(Study(out), table)() for out in (split, whole))
        assert len(expected) > 5
        pd.testing.assert_frame_equal(found, expected, check_exact=True)

    everyone = people(rows)
    for row in Study(split).cohort().itertuples():
        person, cutoff = (
            everyone[row.user_id],
            0 if row.index_at is pd.NaT else row.index_at.value // 1000 - WEEK,
        )
        assert (row.queries, row.sessions) == (len(person.all_queries), count_sessions(person.all_queries))
        assert row.status.replace("unmatched", "negative") == person.status(cutoff)
    moment = pd.Timestamp("2014-07-01").value // 1000
    earlier = people([row for row in rows if row.time < moment])
    assert set(Study(split).scores().user_id) == {
        user
        for user, person in earlier.items()
        if person.status(moment) == "negative" and person.queries[-1].time >= moment - 28 * DAY
    }


def test_refresh_rescores_and_leaves_the_cohort_and_model_alone(copy, finished, csv, recorder):
    record = pipeline.score(copy)
    before = Study(copy).scores()
    assert record["scored"] == len(before) > 100
    assert list(before.alert) == list(before.score > record["threshold"])
    assert list(before.trained_on) == list(before.user_id.isin(Study(copy).predictions().user_id))
    assert record["drift"]["scores"] == record["drift"]["inputs"] == 0

    worse, diagnosed = before.sort_values("score").user_id.iloc[[0, -1]]
    day = before.as_of[0].date() - pd.Timedelta(days=1)
    signs = ["yellow skin", "dark urine", "sudden weight loss", "itchy skin"]
    lines = [f"{worse},{day} 0{hour}:00,{sign}" for hour, sign in enumerate(signs)]
    lines += [f"{worse},{day} 10:{minute:02},weather" for minute in range(40)]
    record = pipeline.refresh(
        csv(*lines, f"{diagnosed},{day} 09:00,pancreatic cancer"), copy, progress=recorder
    )
    after, before = (scores.set_index("user_id").score for scores in (Study(copy).scores(), before))
    assert recorder.ran == ["ingest", "sessionize", "score"]
    assert record["rows"]["stored"] == 45
    assert after[worse] > before[worse]
    assert after.drop(worse).equals(before.drop([worse, diagnosed]))
    assert len(json.loads((copy / "refreshes.json").read_text())) == 2

    pipeline.report(copy, progress=recorder)
    assert recorder.ran == ["ingest", "sessionize", "score"]
    assert (copy / "model.json").read_bytes() == (finished / "model.json").read_bytes()
    assert Study(copy).cohort().equals(Study(finished).cohort())


def test_a_model_scores_under_its_own_settings_whatever_the_studys_have_become(copy):
    pipeline.score(copy, as_of="2015-01-01")
    expected = Study(copy).scores().score
    pipeline.sessionize(copy, settings={"ontology": "lung_cancer", "features.window_days": 7})
    record = pipeline.score(copy, as_of="2015-01-01", settings={"scoring.fpr": 0.00001})
    assert Study(copy).scores().score.equals(expected)
    assert Study(copy).scores().alert.isna().all()
    assert any("settings have changed" in reason for reason in record["retraining_due"])


def test_an_old_model_is_due_for_retraining_even_when_nobody_is_eligible(copy):
    record = pipeline.score(copy, as_of="2020-01-01")
    assert (record["scored"], len(Study(copy).scores())) == (0, 0)
    assert "days before this date" in record["retraining_due"][0]


def test_refresh_without_a_model_says_so(csv, tmp_path):
    log = csv("a,2020-01-01,itch")
    pipeline.ingest(log, tmp_path / "study")
    with pytest.raises(DataError, match="no model yet"):
        pipeline.refresh(log, tmp_path / "study")
