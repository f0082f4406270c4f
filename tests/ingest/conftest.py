from dataclasses import dataclass, field

import pytest

from searchlogs.ingest.readers.logs import read_log
from searchlogs.ingest.readers.sources import find_local, plan_reads
from searchlogs.settings.input import InputSettings


@dataclass
class Loaded:
    events: list = field(default_factory=list)
    rejected: list = field(default_factory=list)
    skipped: int = 0

    def column(self, name):
        return [event[name] for event in self.events]

    @property
    def queries(self):
        return self.column("query")

    @property
    def times(self):
        """In UTC, as text."""
        return [str(time.replace(tzinfo=None)) for time in self.column("timestamp")]

    @property
    def reasons(self):
        return sorted(row["reason"] for row in self.rejected)


@pytest.fixture(scope="session")
def load():
    """Read files, folders or globs as ingestion does."""

    def load(*arguments, **values):
        settings, loaded = InputSettings(**values), Loaded()
        for task in plan_reads([file for each in arguments for file in find_local(str(each))], settings):
            for batch in read_log(task, settings):
                loaded.events += batch.events.to_pylist()
                loaded.rejected += batch.rejected.to_pylist()
                loaded.skipped += batch.skipped
        return loaded

    return load


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(load, write):
    return lambda content, **values: load(write("log", content), **values)


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a file of some kilobytes cross many blocks."""
    monkeypatch.setattr("searchlogs.ingest.readers.opening.BLOCK_SIZE", 300)
    monkeypatch.setattr("searchlogs.ingest.readers.opening.FIRST_BLOCK_SIZE", 300)
