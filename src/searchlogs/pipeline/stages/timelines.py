"""Sessionize: bring the timelines up to date with the events, tagging only those that are new."""

import json
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from searchlogs.errors import DataError
from searchlogs.pipeline.recipe import Recipe, digest
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import TIMELINES
from searchlogs.store.delta_log import data_files, delta_state
from searchlogs.store.directory import EVENTS, StudyDirectory
from searchlogs.store.manifest import Output
from searchlogs.store.spark import partitions_for
from searchlogs.store.spark_tables import (
    read_parquet,
    read_parquet_whole,
    write_parquet,
)
from searchlogs.timelines.build import build_timelines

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
    def batches(self) -> "DataFrame":
        """The same rows, quicker, but for `map_batches` only."""
        return read_parquet_whole(self.workspace.spark, [self.workspace.directory.inside(self.output, _ROWS)])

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
    rows_in = data_files(study.files, study.path(EVENTS))
    sources = {name for name, rows in rows_in.items() if rows}
    if not sources:
        raise DataError(f"{study.root} has no events left. Load some with `searchlogs ingest LOG --out DIR`.")
    base, new, states = None, sources, set()
    if earlier is not None and earlier.facts["recipe"] == recipe.for_timelines:
        taken_in = set(json.loads(workspace.files.read(directory.inside(earlier, _SOURCES))))
        if taken_in < sources:
            base, new = Timelines(workspace, earlier).frame, sources - taken_in
            states = set(earlier.facts["states"])

    events = read_parquet_whole(spark, [study.path(f"{EVENTS}/{name}") for name in sorted(new)])
    partitions = partitions_for(spark, sum(rows_in.values()))
    timelines, seen = build_timelines(events, recipe.tagger, recipe.rules, partitions, base)
    write_parquet(timelines, directory.inside(output, _ROWS))
    workspace.files.write(directory.inside(output, _SOURCES), json.dumps(sorted(sources)).encode())
    totals = Timelines(workspace, output).frame.select(
        sql.count("*").alias("users"),
        sql.sum("queries").alias("queries"),
        sql.sum("sessions").alias("sessions"),
        sql.unix_micros(sql.max("last_at")).alias("last_at"),
    )
    output.facts = totals.collect()[0].asDict()
    output.facts |= {"recipe": recipe.for_timelines, "states": sorted(states | seen.value)}
