"""One load of logs: read once into cached parcels, from which it is counted, checked and stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.frames import map_batches, map_partitions
from searchlogs.hashing import hash_strings, mix
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.ingest.parcels import PARCELS, Kind, opened, parcel, parcels_by_user
from searchlogs.ingest.readers.logs import convert, read_log
from searchlogs.ingest.readers.rows import EventBatch
from searchlogs.ingest.readers.sources import ReadTask
from searchlogs.schemas import EVENTS, REJECTED, TIME, from_times
from searchlogs.segments import by_user_and_time, starts_run
from searchlogs.settings.input import InputSettings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

CHECKABLE = EVENTS.append(pa.field("reason", pa.string()))
GOOD, SKIPPED, FORGOTTEN = "good", "skipped", "forgotten"
# `outcome` is one of the three above, or the reason for a rejection.
TALLY = pa.schema(
    [
        ("source", pa.string()),
        ("outcome", pa.string()),
        ("rows", pa.int64()),
        ("earliest", TIME),
        ("latest", TIME),
    ]
)


@dataclass(frozen=True)
class Intake:
    """How to turn what is read into parcels."""

    settings: InputSettings
    forgotten: Forgotten
    buckets: int
    checked: pa.Schema

    def of_local_files(self, numbers: "DataFrame", tasks: Sequence[ReadTask]) -> "DataFrame":
        """`numbers` has an `id` for each task."""
        return map_batches(numbers, partial(self._read_local, tasks), PARCELS)

    def of_remote_files(self, contents: "DataFrame", tasks: Sequence[ReadTask]) -> "DataFrame":
        """`contents` has each file's `path` and `content`."""
        return map_batches(contents, partial(self._read_remote, {task.uri: task for task in tasks}), PARCELS)

    def of_table(self, table: "DataFrame", name: str) -> "DataFrame":
        return map_batches(table, partial(self._read_table, name), PARCELS)

    def _read_local(self, tasks: Sequence[ReadTask], numbers: pa.Table) -> Iterator[pa.Table]:
        for number in numbers["id"].to_pylist():
            yield from self._read_file(tasks[number], None)

    def _read_remote(self, tasks: dict[str, ReadTask], contents: pa.Table) -> Iterator[pa.Table]:
        for path, content in zip(contents["path"].to_pylist(), contents["content"], strict=True):
            yield from self._read_file(tasks.get(path) or tasks[unquote(path)], content.as_py())

    def _read_file(self, task: ReadTask, content: bytes | None) -> Iterator[pa.Table]:
        # Even an empty file leaves a tally, which proves that it was read.
        yield parcel(
            Kind.TALLY, pa.Table.from_pylist([{"source": task.uri, "outcome": GOOD, "rows": 0}], TALLY)
        )
        for batch in read_log(task, self.settings, content):
            yield from self._packed(task.uri, batch)

    def _read_table(self, name: str, rows: pa.Table) -> Iterator[pa.Table]:
        yield from self._packed(name, convert(rows, name, self.settings))

    def _packed(self, source: str, batch: EventBatch) -> Iterator[pa.Table]:
        events = self.forgotten.removed_from(batch.events)
        rejected = self.forgotten.removed_from_rejected(batch.rejected)
        yield from parcels_by_user(Kind.ARRIVING, events, self.buckets)
        if rejected.num_rows:
            yield parcel(Kind.REJECTED, rejected)
        for rows in (events, rejected.select(["reason"])):
            blank = partial(pa.nulls, rows.num_rows)
            columns = [rows[f.name] if f.name in rows.column_names else blank(f.type) for f in self.checked]
            yield parcel(Kind.CHECKED, pa.table(columns, schema=self.checked))

        counts = {item["values"]: item["counts"] for item in pc.value_counts(rejected["reason"]).to_pylist()}
        counts[SKIPPED] = batch.skipped
        counts[FORGOTTEN] = len(batch.events) + len(batch.rejected) - len(events) - len(rejected)
        outcomes = [GOOD, *counts]
        times = [
            pa.array([end.value, *[None] * len(counts)], TIME)
            for end in pc.min_max(events["timestamp"]).values()
        ]
        columns = [[source] * len(outcomes), outcomes, [len(events), *counts.values()], *times]
        yield parcel(Kind.TALLY, pa.table(columns, schema=TALLY))


def united(frames: Sequence["DataFrame"]) -> "DataFrame":
    return reduce(lambda left, right: left.union(right), frames)


def tally_of(parcels: "DataFrame") -> pa.Table:
    """A row for each source and outcome."""
    rows = pa.concat_tables([TALLY.empty_table(), *opened(_only(parcels, Kind.TALLY).toArrow())])
    summed = rows.group_by(["source", "outcome"]).aggregate(
        [("rows", "sum"), ("earliest", "min"), ("latest", "max")]
    )
    return summed.rename_columns(TALLY.names).sort_by([("source", "ascending"), ("rows", "descending")])


def checked_rows(parcels: "DataFrame", schema: pa.Schema) -> "DataFrame":
    return map_batches(_only(parcels, Kind.CHECKED), opened, schema)


def rejected_rows(parcels: "DataFrame") -> "DataFrame":
    return map_batches(_only(parcels, Kind.REJECTED), opened, REJECTED)


def new_events(
    parcels: "DataFrame", stored: "DataFrame | None", buckets: int, partitions: int
) -> "DataFrame":
    """The arriving events, once each, that are not among `stored`, in order of user and time."""
    parcels = _only(parcels, Kind.ARRIVING)
    if stored is not None:
        parcels = parcels.union(
            map_batches(stored, partial(parcels_by_user, Kind.STORED, buckets=buckets), PARCELS)
        )
    return map_partitions(parcels.repartitionById(partitions, "bucket"), _unseen, EVENTS)


def _only(parcels: "DataFrame", kind: Kind) -> "DataFrame":
    return parcels.where(parcels["kind"] == int(kind))


def _unseen(parcels: pa.Table) -> Iterator[pa.Table]:
    tables = list(opened(parcels))
    arriving = np.repeat(parcels["kind"].to_numpy() == Kind.ARRIVING, [len(table) for table in tables])
    events = pa.concat_tables(table.cast(EVENTS) for table in tables).combine_chunks()
    del tables
    user = events["user_id"].combine_chunks().dictionary_encode().indices.to_numpy()
    time = from_times(events["timestamp"])
    order, tied = by_user_and_time(user, time)

    # Only rows that share a user and a time can be copies of one another.
    rows = order[tied]
    content = np.zeros(len(rows), np.uint64)
    for column in events.drop_columns(["user_id", "timestamp"]).columns:
        if column.null_count < len(column):
            content = mix(content ^ hash_strings(column.take(rows)))
    moment = np.cumsum(starts_run(user[rows], time[rows]))
    stored_first = np.lexsort((arriving[rows], content, moment))
    arriving[rows[stored_first[~starts_run(moment, content[stored_first])]]] = False
    yield events.take(order[arriving[order]])
