"""Sessionize: bring the timelines up to date with the events, tagging only those that are new."""

import json
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from searchlogs.errors import DataError
from searchlogs.pipeline.recipe import Recipe, digest
from searchlogs.pipeline.stages.ingest import EVENTS
from searchlogs.pipeline.workspace import Workspace
from searchlogs.readers.events import EVENT_SCHEMA
from searchlogs.storage.delta_log import delta_state
from searchlogs.storage.directory import StudyDirectory
from searchlogs.storage.manifest import Output
from searchlogs.storage.spark import partitions_for
from searchlogs.storage.spark_tables import (
    read_delta,
    read_parquet,
    read_parquet_whole,
    write_parquet,
)
from searchlogs.tables import TIMELINES
from searchlogs.timelines.build import build_timelines, count_by_state

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

STAGE = "sessionize"
# Timelines tagged as the saved model needs them, while the study's settings ask for something else.
MODEL_STAGE = "sessionize_for_model"
_ROWS, _SOURCES = "rows", "sources.json"


@dataclass(frozen=True)
class Timelines:
    workspace: Workspace
    output: Output

    @property
    def frame(self) -> "DataFrame":
        return read_parquet(
            self.workspace.spark, [self.workspace.directory.inside(self.output, _ROWS)], TIMELINES
        )

    @property
    def users(self) -> int:
        return int(self.output.facts["users"])

    @property
    def last_at(self) -> int:
        return int(self.output.facts["last_at"])

    def __str__(self) -> str:
        return "{users:,} users, {queries:,} queries, {sessions:,} sessions.".format_map(self.output.facts)


def current_timelines(workspace: Workspace, recipe: Recipe | None = None, stage: str = STAGE) -> Timelines:
    recipe = recipe or workspace.recipe
    fingerprint = digest(recipe.for_timelines, events_state(workspace.directory))
    earlier = workspace.manifest.working.get(stage)
    build = partial(write_timelines, workspace, workspace.directory, recipe, earlier)
    return Timelines(workspace, workspace.staged(stage, fingerprint, build))


def events_state(study: StudyDirectory) -> str:
    state = delta_state(study.files, study.path(EVENTS))
    if state is None:
        raise DataError(f"{study.root} has no events yet. Load some with `searchlogs ingest LOG --out DIR`.")
    return state


def write_timelines(
    workspace: Workspace, study: StudyDirectory, recipe: Recipe, earlier: Output | None, output: Output
) -> None:
    """Tag `study`'s events into `output`. `earlier` is built on, if it was tagged alike and no event has gone."""
    from pyspark.sql import functions as sql

    spark, directory = workspace.spark, workspace.directory
    sources = {uri.rsplit("/", 1)[1] for uri in read_delta(spark, study.path(EVENTS)).inputFiles()}
    if not sources:
        raise DataError(f"{study.root} has no events left. Load some with `searchlogs ingest LOG --out DIR`.")
    base, new, rows, states = None, sources, 0, set()
    if earlier is not None and earlier.facts["recipe"] == recipe.for_timelines:
        taken_in = set(json.loads(workspace.files.read(directory.inside(earlier, _SOURCES))))
        if taken_in < sources:
            base, new = Timelines(workspace, earlier).frame, sources - taken_in
            rows, states = earlier.facts["rows"], set(earlier.facts["states"])

    files = [study.path(f"{EVENTS}/{name}") for name in sorted(new)]
    added, seen = count_by_state(read_parquet(spark, files, EVENT_SCHEMA))
    events = read_parquet_whole(spark, files)
    timelines = build_timelines(
        events, recipe.tagger, recipe.rules, partitions_for(spark, rows + added), base
    )
    write_parquet(timelines, directory.inside(output, _ROWS))
    workspace.files.write(directory.inside(output, _SOURCES), json.dumps(sorted(sources)).encode())
    totals = Timelines(workspace, output).frame.select(
        sql.count("*").alias("users"),
        sql.sum("queries").alias("queries"),
        sql.sum("sessions").alias("sessions"),
        sql.unix_micros(sql.max("last_at")).alias("last_at"),
    )
    output.facts = totals.collect()[0].asDict()
    output.facts |= {"recipe": recipe.for_timelines, "rows": rows + added, "states": sorted(states | seen)}
