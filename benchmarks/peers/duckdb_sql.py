"""The DuckDB peer: python -m benchmarks.peers.duckdb_sql EVENTS OUT"""

import os
import sys
import tempfile
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa

from benchmarks.peers.work import run


class DuckDB:
    both_groups = r"\1\2"

    def __init__(self, spill: str) -> None:
        self._connection = duckdb.connect(
            config={
                "threads": os.cpu_count() or 1,
                "memory_limit": f"{int(psutil.virtual_memory().total * 0.7)}B",
                "temp_directory": spill,
                "preserve_insertion_order": False,
            }
        )

    def read_events(self, folder: Path) -> None:
        stored = self._connection.read_parquet(str(folder / "*.parquet"))
        stored.select('user_id, epoch_us("timestamp") AS t, query, url').create_view("events")

    def view(self, name: str, query: str) -> None:
        self._connection.execute(f"CREATE VIEW {name} AS {query}")

    def table(self, name: str, query: str) -> None:
        self._connection.execute(f"CREATE TABLE {name} AS {query}")

    large_table = table

    def small_table(self, name: str, rows: str | pa.Table) -> None:
        if isinstance(rows, str):
            self.table(name, rows)
        else:
            self._connection.from_arrow(rows).create(name)

    def drop(self, *tables: str) -> None:
        for name in tables:
            self._connection.execute(f"DROP TABLE {name}")

    def fetch(self, query: str) -> pa.Table:
        return self._connection.sql(query).to_arrow_table()

    def write(self, query: str, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._connection.sql(query).write_parquet(str(folder / "rows.parquet"))

    def matches(self, text: str, regex: str) -> str:
        return f"regexp_matches({text}, {_literal(regex)})"

    def replaced(self, text: str, regex: str, by: str) -> str:
        return f"regexp_replace({text}, {_literal(regex)}, {_literal(by)}, 'g')"

    def hashed(self, *values: str) -> str:
        return f"CAST(hash({', '.join(values)}) >> 2 AS BIGINT)"

    def last_known(self, value: str) -> str:
        return f"last_value({value} IGNORE NULLS)"

    def by_user(self, query: str) -> str:
        return query


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as spill:
        run(DuckDB(spill), *map(Path, sys.argv[1:]))
