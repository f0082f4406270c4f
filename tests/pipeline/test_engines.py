from itertools import cycle

import pandas as pd
import pytest

from searchlogs import Study, pipeline

SETTINGS = {"cohort.lead_weeks": [1, 5], "model.folds": 2, "experiments.feature_classes": False}
OWNERS_SETTINGS = {
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MILLIS",
    "spark.sql.session.timeZone": "Asia/Tokyo",
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.parquet.writeLegacyFormat": "true",
    "spark.sql.execution.arrow.useLargeVarTypes": "true",
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.ansi.enabled": "false",
    "spark.sql.caseSensitive": "true",
    "spark.databricks.delta.properties.defaults.enableDeletionVectors": "true",
    "spark.databricks.delta.properties.defaults.columnMapping.mode": "name",
    "spark.databricks.delta.optimizeWrite.enabled": "true",
}


def whole_study(simulation, out, engines):
    engines, settings = cycle(engines), SETTINGS | {"users": simulation / "_users.csv"}

    def on_next(**more):
        return {"settings": {"engine": next(engines)} | more}

    pipeline.ingest(simulation, out, **on_next(**settings))
    pipeline.forget("s0u00000007", out, **on_next())
    for command in (pipeline.sessionize, pipeline.cohort, pipeline.features, pipeline.report, pipeline.score):
        command(out, **on_next())
    return Study(out)


@pytest.fixture(scope="module")
def local(simulation, tmp_path_factory):
    return whole_study(simulation, tmp_path_factory.mktemp("local"), ["local"])


@pytest.mark.parametrize("engines", [["spark"], ["spark", "local"], ["local", "spark"]])
def test_engines_agree_and_take_turns_whatever_the_sessions_owner_has_set(
    spark, spark_settings, local, simulation, tmp_path, engines, holders
):
    spark_settings(OWNERS_SETTINGS)
    study = whole_study(simulation, tmp_path / "study", engines)
    assert OWNERS_SETTINGS.items() <= spark.conf.getAll.items()
    for table in ("cohort", "features", "predictions", "scores"):
        pd.testing.assert_frame_equal(getattr(study, table)(), getattr(local, table)(), check_exact=True)
    assert study.metrics() == local.metrics()
    assert holders(tmp_path / "study", "s0u00000007") == set()
