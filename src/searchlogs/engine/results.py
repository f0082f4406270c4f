"""A stage's result: a few facts, which the manifest keeps, and a folder of files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa
from pydantic import BaseModel, Field, InstanceOf

from searchlogs.engine.protocol import Engine, Rows, Tables
from searchlogs.store.files import Files
from searchlogs.store.parquet import read_table, write_table


@dataclass(frozen=True)
class Place:
    """A file or a folder in a study."""

    engine: Engine
    files: Files
    study: str
    location: str

    def __truediv__(self, name: str) -> Self:
        return replace(self, location=f"{self.location}/{name}")

    def in_study(self, name: str) -> Self:
        return replace(self, location=f"{self.study}/{name}")

    def read(self) -> bytes:
        return self.files.read(self.location)

    def write(self, content: bytes) -> None:
        self.files.write(self.location, content)

    def table(self, columns: Sequence[str] | None = None) -> pa.Table:
        return read_table(self.files, [self.location], columns)

    def tables(self, columns: Sequence[str] | None = None) -> Tables:
        """Each Parquet file in this folder, read by this process."""
        return (read_table(self.files, [file], columns) for file in self.parquet_files())

    def write_table(self, table: pa.Table) -> None:
        write_table(self.files, self.location, table)

    def rows(self, schema: pa.Schema | None = None) -> Rows:
        return self.engine.read_parquet(self.parquet_files(), schema)

    def parquet_files(self) -> dict[str, int]:
        """Each one's size, by its location."""
        entries = self.files.walk(self.location)
        return {f"{self.location}/{name}": size for name, size, _ in entries if name.endswith(".parquet")}


class Result(BaseModel):
    folder: InstanceOf[Place] = Field(exclude=True)

    @property
    def public(self) -> list[str]:
        """Its files that also appear at the top of the study directory."""
        return []
