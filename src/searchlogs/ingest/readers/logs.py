"""Turn a log's rows into events."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.errors import DataError
from searchlogs.ingest.readers.cells import as_id, as_optional, as_text, to_numpy, unchunked
from searchlogs.ingest.readers.columns import flatten, log_columns, select
from searchlogs.ingest.readers.dates import DayOrder, day_orders
from searchlogs.ingest.readers.formats import read_rows
from searchlogs.ingest.readers.opening import File
from searchlogs.ingest.readers.rows import EventBatch, Reason, Rows
from searchlogs.ingest.readers.takeout.reading import read_takeout
from searchlogs.ingest.readers.tasks import ReadTask
from searchlogs.ingest.readers.times import TimeReader
from searchlogs.schemas import EVENTS, REJECTED
from searchlogs.settings.input import InputSettings


def read_log(task: ReadTask, settings: InputSettings, content: bytes | None = None) -> Iterator[EventBatch]:
    """`content` is the whole file, for a task that is not local."""
    file = File(task.uri, content, settings.encoding)
    if task.participant is None:
        return _read_table(file, settings, task.row_groups)
    rows = read_takeout(file, task.participant, settings.max_unpacked_mb, task.may_lack_searches)
    unknown = (
        f"The times in {file.name} are in an unknown form or zone. Export My Activity again as JSON, or set "
        "input.timezone to the participant's zone."
    )
    return _batches(rows, TimeReader(file.name, settings.timezone), settings, unknown)


def check_log(file: File, settings: InputSettings) -> None:
    """Read the start of a log, and raise what reading all of it would raise there."""
    next(_read_table(file, settings, row_groups=None), None)


def convert(batch: pa.RecordBatch | pa.Table, source: str, settings: InputSettings) -> EventBatch:
    """Map the columns of a batch from any table, and parse their values."""
    table = flatten(pa.Table.from_batches([batch]) if isinstance(batch, pa.RecordBatch) else batch)
    cells = select(table, log_columns(settings).locate(table.column_names, source))
    times = TimeReader(source, settings.timezone, settings.time_format)
    return _to_events(Rows(cells, np.arange(len(cells))), times, settings)


def _read_table(
    file: File, settings: InputSettings, row_groups: tuple[int, ...] | None
) -> Iterator[EventBatch]:
    wanted = log_columns(settings)

    @cache
    def orders_in_file() -> set[DayOrder]:
        tables = (rows.table for rows in read_rows(file, settings, wanted))
        columns = (table["timestamp"] for table in tables if "timestamp" in table.column_names)
        return {order for column in columns for order in day_orders(as_optional(column, file.name))}

    times = TimeReader(file.name, settings.timezone, settings.time_format, orders_in_file)
    cause = "do not fit input.time_format" if settings.time_format else "are in an unknown or ambiguous form"
    unknown = (
        f"The times in {file.name} {cause}. Set input.time_format to their strptime pattern, such as "
        "'%y%m%d%H%M%S', or to epoch_s, epoch_ms or epoch_us; or correct input.columns.timestamp."
    )
    is_start = not row_groups or row_groups[0] == 0
    return _batches(
        read_rows(file, settings, wanted, row_groups), times, settings, unknown if is_start else None
    )


def _batches(
    parts: Iterator[Rows], times: TimeReader, settings: InputSettings, unknown_times: str | None
) -> Iterator[EventBatch]:
    """When most times fail from the start, the cause is their format, which `unknown_times` explains."""
    for rows in parts:
        batch = _to_events(rows, times, settings)
        reasons = batch.rejected["reason"].to_pylist() if unknown_times else []
        if reasons.count(Reason.UNREADABLE_TIME) > 9 * len(batch.events):
            raise DataError(unknown_times)
        if len(batch.events):
            unknown_times = None
        if batch.rows_read:
            yield batch


def _to_events(rows: Rows, times: TimeReader, settings: InputSettings) -> EventBatch:
    source, count = times.source, len(rows.numbers)
    absent = pa.nulls(count, pa.string())
    cells = dict.fromkeys(EVENTS.names, absent) | dict(
        zip(rows.table.column_names, rows.table.columns, strict=True)
    )

    def read(name: str) -> pa.Array:
        if name == "timestamp":
            return times.read(cells[name])
        reader = {"user_id": as_id, "query": as_text}.get(name, as_optional)
        if cells[name] is absent:
            return absent
        column, place = unchunked(cells[name]), f"The {name} column of {source}"
        if pa.types.is_dictionary(column.type):
            return reader(column.dictionary, place).take(column.indices)
        return reader(column, place)

    values = {name: read(name) for name in EVENTS.names}
    is_event = to_numpy(pc.or_(values["query"].is_valid(), values["url"].is_valid())).copy()
    skipped = count - int(is_event.sum())
    faults = {Reason.MISSING_USER_ID: to_numpy(values["user_id"].is_null())}
    if values["timestamp"].null_count:
        faults[Reason.MISSING_TIME] = to_numpy(as_optional(cells["timestamp"], source).is_null())
        faults[Reason.UNREADABLE_TIME] = to_numpy(values["timestamp"].is_null())
    if (to_numpy(pc.binary_length(values["query"])) > settings.max_query_length).any():
        faults[Reason.QUERY_TOO_LONG] = to_numpy(pc.utf8_length(values["query"])) > settings.max_query_length
    rejected = [pa.Table.from_batches([], REJECTED)]
    for reason, is_faulty in faults.items():
        if (is_rejected := is_faulty & is_event).any():
            mask = pa.array(is_rejected)
            texts = _row_texts(rows.table.filter(mask), source)
            rejected.append(
                _rejections(
                    source, pa.repeat(reason.value, len(texts)), values["user_id"].filter(mask), texts
                )
            )
            is_event &= ~is_rejected
    if rows.broken:
        _, reasons, texts, users = zip(*rows.broken, strict=True)
        rejected.append(
            _rejections(source, *(pa.array(each, pa.string()) for each in (reasons, users, texts)))
        )
    events = pa.Table.from_arrays(list(values.values()), schema=EVENTS)
    if not is_event.all():
        events = events.filter(pa.array(is_event))
    return EventBatch(events, pa.concat_tables(rejected), skipped)


def _row_texts(table: pa.Table, source: str) -> pa.Array:
    """Each row's mapped cells, with tabs between them."""
    cells = [as_text(table[name], source) for name in EVENTS.names if name in table.column_names]
    return pc.binary_join_element_wise(*cells, "\t", null_handling="replace")


def _rejections(source: str, reasons: pa.Array, users: pa.Array, texts: pa.Array) -> pa.Table:
    # A file's name need not be valid Unicode.
    sources = pa.repeat(source.encode(errors="replace").decode(), len(texts))
    return pa.Table.from_arrays([sources, reasons, users, texts], schema=REJECTED)
