"""What a peer provides. The rules are written once, in SQL that both engines read."""

from pathlib import Path
from typing import Protocol

import pyarrow as pa


class Engine(Protocol):
    # A replacement that keeps a match's first two groups.
    both_groups: str

    def read_events(self, folder: Path) -> None:
        """Define `events`: `user_id`, `t` in microseconds, `query` and `url`."""

    def view(self, name: str, query: str) -> None: ...

    def large_table(self, name: str, query: str) -> None:
        """A result with about a row for each event."""

    def table(self, name: str, query: str) -> None: ...

    def small_table(self, name: str, rows: str | pa.Table) -> None:
        """A query's result or the driver's rows, small enough for every task to hold."""

    def drop(self, *tables: str) -> None: ...

    def fetch(self, query: str) -> pa.Table: ...

    def write(self, query: str, folder: Path) -> None: ...

    def matches(self, text: str, regex: str) -> str: ...

    def replaced(self, text: str, regex: str, by: str) -> str: ...

    def hashed(self, *values: str) -> str:
        """A BIGINT from 0 to 2^62."""

    def last_known(self, value: str) -> str:
        """A window function: the latest value that is not null."""

    def by_user(self, query: str) -> str:
        """The same rows, with each `person`'s kept together if the engine gains by that."""
