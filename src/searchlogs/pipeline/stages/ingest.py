"""Ingest: check a batch of logs, and add its new rows to the events table."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.errors import DataError, SearchlogsError
from searchlogs.ingest import batch
from searchlogs.pipeline.logs import Logs, open_table
from searchlogs.pipeline.workspace import Workspace
from searchlogs.store.delta_log import data_files, delta_state
from searchlogs.store.directory import EVENTS, REJECTED
from searchlogs.store.files import is_local, without_globs
from searchlogs.store.spark import EVENTS_PER_PARTITION, partitions_for
from searchlogs.store.spark_tables import append_delta, read_delta

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_LISTED_FAULTS = 5


@dataclass(frozen=True)
class Load:
    """What became of every row that was read."""

    stored: int = 0
    duplicate: int = 0
    skipped: int = 0
    forgotten: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    # Files that were not read, since they had been loaded as they are.
    unchanged_files: int = 0

    @property
    def read(self) -> int:
        return self.stored + self.duplicate + self.skipped + self.forgotten + sum(self.rejected.values())

    def __str__(self) -> str:
        parts = [
            f"{self.stored:,} stored",
            f"{self.duplicate:,} duplicate",
            f"{self.skipped:,} skipped (empty)",
        ]
        parts += [f"{rows:,} rejected ({reason})" for reason, rows in self.rejected.items()] or ["0 rejected"]
        parts += [f"{self.forgotten:,} of forgotten users"] if self.forgotten else []
        unchanged = (
            f" Files loaded before and unchanged: {self.unchanged_files:,}." if self.unchanged_files else ""
        )
        return f"{self.read:,} rows read: {', '.join(parts)}.{unchanged}"


def load_logs(workspace: Workspace, logs: Logs) -> Load:
    if logs.tasks or logs.tables:
        with workspace.progress.stage("ingest"):
            load = _loaded(workspace, logs)
        workspace.manifest.loaded |= logs.digests
        workspace.commit()
    else:
        workspace.progress.skipped("ingest")
        load = Load(unchanged_files=logs.unchanged_files)
    workspace.progress.result(str(load))
    return load


def _loaded(workspace: Workspace, logs: Logs) -> Load:
    suite = workspace.suite("events")
    checked = pa.schema(
        column for column in batch.CHECKABLE if column.name == "reason" or suite.mentions(column.name)
    )
    tables = {name: open_table(workspace, name) for name in logs.tables}
    expected = sum(task.estimated_rows for task in logs.tasks) + sum(
        table.count() for table in tables.values()
    )
    # Stored events that overlap the batch in time share its buckets, so there are some to spare.
    buckets = (
        4 * partitions_for(workspace.spark, expected)
        if _has_events(workspace)
        else partitions_for(workspace.spark, expected)
    )
    intake = batch.Intake(workspace.settings.input, workspace.forgotten, buckets, checked)
    frames = [intake.of_table(table, name) for name, table in tables.items()] + _of_files(
        workspace, intake, logs, expected
    )
    parcels = batch.united(frames).persist()
    try:
        tally = batch.tally_of(parcels)
        if unread := {task.uri for task in logs.tasks} - set(tally["source"].to_pylist()):
            raise SearchlogsError(
                f"Spark did not read {min(unread)}, so nothing was stored. Is it empty, or gone?"
            )
        totals = dict(
            zip(*tally.group_by("outcome").aggregate([("rows", "sum")]).to_pydict().values(), strict=True)
        )
        good, skipped, forgotten = (
            totals.pop(name, 0) for name in (batch.GOOD, batch.SKIPPED, batch.FORGOTTEN)
        )
        if good or totals:
            tomorrow = datetime.now(UTC) + timedelta(days=1)
            workspace.check(
                "events", batch.checked_rows(parcels, checked), {"tomorrow": tomorrow}, _described(tally)
            )
        if not good and not _has_events(workspace):
            raise DataError("The logs hold no query or click. Check the files, and input.columns.")
        if totals:
            _store_rejected(workspace, batch.rejected_rows(parcels))
        workspace.manifest.simulated |= logs.simulated
        stored = _store_events(workspace, parcels, tally, buckets, good) if good else 0
    finally:
        parcels.unpersist()
    return Load(stored, good - stored, skipped, forgotten, totals, logs.unchanged_files)


def _has_events(workspace: Workspace) -> bool:
    return delta_state(workspace.files, workspace.directory.path(EVENTS)) is not None


def _of_files(workspace: Workspace, intake: batch.Intake, logs: Logs, rows: int) -> list["DataFrame"]:
    spark, frames = workspace.spark, []
    if local := [task for task in logs.tasks if is_local(task.uri)]:
        partitions = min(len(local), max(spark.sparkContext.defaultParallelism, rows // EVENTS_PER_PARTITION))
        frames.append(intake.of_local_files(spark.range(len(local), numPartitions=partitions), local))
    if remote := [task for task in logs.tasks if not is_local(task.uri)]:
        contents = spark.read.format("binaryFile").load(
            [without_globs(uri) for uri in {task.uri for task in remote}]
        )
        frames.append(intake.of_remote_files(contents.select("path", "content"), remote))
    return frames


def _described(tally: pa.Table) -> str:
    """What the batch held, for someone who has to find out why it was refused."""
    accounted = pa.array([batch.GOOD, batch.SKIPPED, batch.FORGOTTEN])
    faults = tally.filter(pc.invert(pc.is_in(tally["outcome"], accounted))).sort_by([("rows", "descending")])
    lines = [
        f"Of {pc.sum(tally['rows']).as_py():,} rows, {pc.sum(faults['rows'], min_count=0).as_py():,} are bad."
    ]
    lines += [
        f"  {row['source']}: {row['rows']:,} {row['outcome']}" for row in faults[:_LISTED_FAULTS].to_pylist()
    ]
    for column, order in (("earliest", "ascending"), ("latest", "descending")):
        end = tally.sort_by([(column, order)])
        if end[column][0].is_valid:
            day = pc.strftime(end[column][0], "%Y-%m-%d").as_py()
            lines.append(f"The {column} time is on {day}, in {end['source'][0].as_py()}.")
    return "".join(f"\n{line}" for line in lines)


def _store_rejected(workspace: Workspace, rejected: "DataFrame") -> None:
    location = workspace.directory.path(REJECTED)
    if delta_state(workspace.files, location):
        stored = read_delta(workspace.spark, location)
        same = [rejected[name].eqNullSafe(stored[name]) for name in ("reason", "user_id", "row")]
        rejected = rejected.join(stored, same, "left_anti")
    append_delta(rejected.repartition(1), location)


def _store_events(
    workspace: Workspace, parcels: "DataFrame", tally: pa.Table, buckets: int, rows: int
) -> int:
    from pyspark.sql import functions as sql

    location = workspace.directory.path(EVENTS)
    before, stored = sum(data_files(workspace.files, location).values()), None
    if before:
        first, last = (end.value for end in (pc.min(tally["earliest"]), pc.max(tally["latest"])))
        period = (sql.timestamp_micros(sql.lit(end)) for end in (first, last))
        stored = read_delta(workspace.spark, location).where(sql.col("timestamp").between(*period))
        rows += stored.count()
    # The zone is on record before any time that was read in it.
    workspace.manifest.timezone = workspace.settings.input.timezone
    workspace.commit()
    partitions = min(buckets, partitions_for(workspace.spark, rows))
    append_delta(batch.new_events(parcels, stored, buckets, partitions), location)
    return sum(data_files(workspace.files, location).values()) - before
