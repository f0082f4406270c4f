"""How work on Arrow tables is run on the rows of a Spark frame."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from searchlogs.errors import DataError, SearchlogsError, UsageError, described_without_data

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Work = Callable[[pa.Table], Iterable[pa.Table]]

# The one column of a frame whose rows are whole Parquet files. Work on it gets their row groups.
PARQUET_FILE = "parquet_file"

_ERROR_BY_EXIT_CODE = {kind.exit_code: kind for kind in (SearchlogsError, UsageError, DataError)}
_WORKER_MESSAGE = re.compile(r"searchlogs-error:(\d):([\w=-]+)")
_BATCH_BYTES = 32 << 20


def map_batches(frame: "DataFrame", work: Work, schema: pa.Schema) -> "DataFrame":
    """Call `work` on each Arrow batch. A batch may end anywhere, so rows must stand alone."""
    return _mapped(frame, partial(_run, work, schema, whole_partition=False), schema)


def map_partitions(frame: "DataFrame", work: Work, schema: pa.Schema) -> "DataFrame":
    """Call `work` once on each partition that has rows."""
    return _mapped(frame, partial(_run, work, schema, whole_partition=True), schema)


def error_from_worker(error: BaseException) -> SearchlogsError | None:
    """The error that a task raised, if Spark's exception carries one."""
    found = _WORKER_MESSAGE.search(str(error))
    if found is None:
        return None
    return _ERROR_BY_EXIT_CODE[int(found[1])](base64.urlsafe_b64decode(found[2]).decode())


def _mapped(
    frame: "DataFrame",
    run: Callable[[Iterable[pa.RecordBatch]], Iterable[pa.RecordBatch]],
    schema: pa.Schema,
) -> "DataFrame":
    from pyspark.sql.pandas.types import from_arrow_schema

    return frame.mapInArrow(run, from_arrow_schema(schema))


def _tables(batches: Iterable[pa.RecordBatch], whole_partition: bool) -> Iterator[pa.Table]:
    for group in [list(batches)] if whole_partition else ([batch] for batch in batches):
        if group and group[0].schema.names == [PARQUET_FILE]:
            for content in (content for batch in group for content in batch[0]):
                file = pq.ParquetFile(content.as_buffer())
                yield from (file.read_row_group(at, use_threads=False) for at in range(file.num_row_groups))
        elif group:
            yield pa.Table.from_batches(group)


def _run(
    work: Work, schema: pa.Schema, batches: Iterable[pa.RecordBatch], whole_partition: bool
) -> Iterator[pa.RecordBatch]:
    try:
        for rows_in in _tables(batches, whole_partition):
            if rows_in.num_rows:
                for table in work(rows_in):
                    # The JVM holds a batch whole, so a large result goes back in parts.
                    rows = max(1, table.num_rows * _BATCH_BYTES // max(table.nbytes, 1))
                    parts = table.select(schema.names).cast(schema).to_batches(rows)
                    yield from (part for part in parts if part.num_rows)
    except Exception as error:
        # Spark logs a task's exception in full, and libraries quote the values that they fail on.
        known = (
            error if isinstance(error, SearchlogsError) else SearchlogsError(described_without_data(error))
        )
        message = base64.urlsafe_b64encode(str(known).encode(errors="replace")).decode()
        raise RuntimeError(f"searchlogs-error:{known.exit_code}:{message}") from None
