"""A study shares its Delta tables with other programs, and its engine with whoever owns the session."""

import random
import shutil
from contextlib import ExitStack

import pandas as pd
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable
from twin.logs import ONTOLOGY, as_events, random_log

from searchlogs import Study, pipeline
from searchlogs.engine.delta import local_snapshot
from searchlogs.engine.spark.engine import SparkEngine
from searchlogs.errors import DataError

pytestmark = pytest.mark.usefixtures("on_each_engine")
SMALL = {"ontology": ONTOLOGY, "topics.model": "none", "cohort.lead_weeks": [1]}
LEAVER = "leaver-7f3"


@pytest.fixture
def logs(tmp_path):
    """Two files, the second with the rows of one more user."""
    rows = random_log(random.Random(0), users=40)
    (tmp_path / "logs").mkdir()
    pq.write_table(as_events(rows), tmp_path / "logs" / "first.parquet")
    theirs = [row._replace(user=LEAVER) for row in rows if row.user == rows[0].user]
    pq.write_table(
        as_events([*theirs, rows[0]._replace(user="stayer")]), tmp_path / "logs" / "second.parquet"
    )
    return tmp_path / "logs"


@pytest.fixture
def study(logs, tmp_path):
    for name in ("first", "second"):
        pipeline.run(
            logs / f"{name}.parquet", tmp_path / "study", until="cohort", settings=SMALL | {"engine": "local"}
        )
    return tmp_path / "study"


@pytest.fixture
def sql(spark, study):
    """Runs statements on the study's events, in a session that writes times as INT96."""

    def run(*statements):
        assert spark.conf.get("spark.sql.parquet.outputTimestampType") == "INT96"
        for statement in statements:
            spark.sql(statement.format(f"delta.`{study}/events`")).collect()

    return run


def properties(**values):
    return (
        "alter table {} set tblproperties ("
        + ", ".join(f"delta.{key} = '{value}'" for key, value in values.items())
        + ")"
    )


def cohort_after(study):
    pipeline.cohort(study)
    return Study(study).cohort()


@pytest.mark.parametrize(
    "statements",
    [
        ["optimize {}"],
        [properties(dataSkippingStatsColumns="query"), "optimize {}"],
        [properties(checkpointPolicy="v2", checkpointInterval=1), "optimize {}"],
    ],
)
def test_upkeep_changes_no_result(study, sql, logs, statements):
    before = Study(study).cohort()
    sql(*statements)
    if "v2" in statements[0]:
        # As after 30 days, when Delta removes the commits that a checkpoint covers.
        for version in range(3):
            (study / "events" / "_delta_log" / f"{version:020}.json").unlink()
    pd.testing.assert_frame_equal(cohort_after(study), before)
    assert pipeline.ingest(logs, study).unchanged_files == 2
    again = pipeline.ingest(shutil.copy(logs / "first.parquet", logs / "again.parquet"), study)
    assert (again.stored, again.duplicate > 1000) == (0, True)


@pytest.mark.parametrize("vectors", [False, True])
def test_deleted_rows_leave_the_study_and_a_reload_brings_them_back(study, sql, logs, vectors):
    before = Study(study).cohort()
    sql(properties(enableDeletionVectors=vectors), f"delete from {{}} where user_id = '{LEAVER}'")
    after = cohort_after(study).set_index("user_id")[["queries", "sessions", "lookup_start"]]
    pd.testing.assert_frame_equal(after, before.set_index("user_id").drop(LEAVER)[after.columns])
    assert pipeline.ingest(logs, study).stored > 0
    pd.testing.assert_frame_equal(cohort_after(study), before)


@pytest.mark.parametrize("loss", ["restore", "remove"])
def test_files_are_loaded_again_after_their_rows_are_lost(study, logs, loss):
    before = Study(study).cohort()
    if loss == "restore":
        DeltaTable(study / "events").restore(0)
        assert LEAVER not in set(cohort_after(study).user_id)
    else:
        shutil.rmtree(study / "events")
    pipeline.ingest(logs / "first.parquet", study)
    assert pipeline.ingest(logs, study).unchanged_files == 1
    pd.testing.assert_frame_equal(cohort_after(study), before)


def test_a_restore_by_spark_is_followed(study, sql, logs):
    before = Study(study).cohort()
    sql("restore table {} to version as of 0")
    assert len(cohort_after(study)) == len(before) - 2
    pipeline.ingest(logs, study)
    pd.testing.assert_frame_equal(cohort_after(study), before)


@pytest.mark.parametrize(
    "statements",
    [
        [properties(enableDeletionVectors=True)],
        [properties(enableDeletionVectors=True), f"delete from {{}} where user_id = '{LEAVER}'"],
        [properties(enableChangeDataFeed=True, checkpointPolicy="v2"), "optimize {}"],
    ],
)
def test_forget_erases_whatever_features_the_table_has(spark, study, sql, holders, statements):
    rows = spark.read.format("delta").load(str(study / "events"))
    others = rows.where(rows.user_id != LEAVER).count()
    sql(*statements)
    pipeline.forget(LEAVER, study)
    assert holders(study, LEAVER) == set()
    assert spark.read.format("delta").load(str(study / "events")).count() == others
    assert len(cohort_after(study)) == 41


def test_column_mapping_is_refused_by_name_and_the_table_can_be_a_log(study, sql, tmp_path):
    sql(properties(**{"columnMapping.mode": "name"}), "optimize {}")
    for command in (lambda: pipeline.cohort(study), lambda: pipeline.forget(LEAVER, study)):
        with pytest.raises(DataError, match="column mapping"):
            command()
    pipeline.run(study / "events", tmp_path / "new", until="cohort", settings=SMALL)
    pd.testing.assert_frame_equal(Study(tmp_path / "new").cohort(), Study(study).cohort())


def test_spark_and_deltalake_see_one_table_alike(study, sql):
    sql(properties(enableDeletionVectors=True), f"delete from {{}} where user_id = '{LEAVER}'")
    with ExitStack() as stack:
        assert SparkEngine(stack).delta(f"{study}/events").snapshot_by_spark() == local_snapshot(
            f"{study}/events"
        )
