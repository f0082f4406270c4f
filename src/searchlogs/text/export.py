"""A table as the bytes of a CSV, TSV, JSON Lines or Parquet file."""

import csv
import io
import json
import math
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from searchlogs.text.disk import suffix_among

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
# Cells such as -1, +ve and @name call nothing, and programs that read the file need them unchanged.
_FORMULA = re.compile(r"\s*(=|[+\-@].*[(|])", re.DOTALL)
_BATCH_ROWS = 10_000


def table_file(table: pa.Table, path: Path, verbatim: bool = False) -> tuple[bytes, int]:
    """The content for `path`, and the number of cells that got an apostrophe to keep them from running."""
    suffix = suffix_among(path, TABLE_SUFFIXES)
    content = io.BytesIO()
    if suffix == ".parquet":
        pq.write_table(table, content)
        return content.getvalue(), 0
    text, guarded = io.TextIOWrapper(content, "utf-8", newline="", write_through=True), 0
    records = (record for batch in table.to_batches(_BATCH_ROWS) for record in batch.to_pylist())
    if suffix not in _SEPARATORS:
        text.writelines(_json(record) + "\n" for record in records)
        return content.getvalue(), 0

    def cell(value: Any) -> str:
        nonlocal guarded
        spelt = "" if value is None else _json(value) if isinstance(value, list | bool) else str(value)
        if verbatim or not _FORMULA.match(spelt):
            return spelt
        guarded += 1
        return f"'{spelt}"

    writer = csv.writer(text, delimiter=_SEPARATORS[suffix])
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, record.values()) for record in records)
    return content.getvalue(), guarded


def _json(value: Any) -> str:
    return json.dumps(_finite(value), ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    """JSON has no spelling for NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
