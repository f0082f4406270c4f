"""Small file operations on a location, which is a local path or any URI that Hadoop can reach."""

import os
import re
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol
from urllib.parse import unquote, urlsplit

from searchlogs.errors import UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class Entry(NamedTuple):
    """A file, named relative to the folder that was walked."""

    name: str
    size: int
    modified: int


class Files(Protocol):
    def exists(self, location: str) -> bool: ...

    def names(self, folder: str) -> list[str]:
        """What is directly inside the folder; nothing if there is no such folder."""

    def walk(self, folder: str) -> list[Entry]:
        """Every file below the folder, at any depth."""

    def read(self, location: str) -> bytes: ...

    def write(self, location: str, content: bytes) -> None:
        """Create or replace the file. A reader never sees part of it."""

    def create(self, location: str, content: bytes) -> None:
        """As `write`, but raise FileExistsError if the file is there."""

    def move(self, source: str, target: str) -> None: ...

    def delete(self, location: str) -> None:
        """Remove a file or a whole folder, if it is there."""


def located(name: str | os.PathLike[str]) -> str:
    """An absolute path for anything on this machine; other URIs stay as they are."""
    name = os.fspath(name)
    if name.startswith("file:"):
        name = unquote(urlsplit(name).path)
    return str(Path(name).expanduser().absolute()) if is_local(name) else name.rstrip("/")


def is_local(location: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]+:/", location) is None


def for_spark(location: str) -> str:
    """Without a scheme, a cluster would look on its default file system."""
    return f"file:{location}" if is_local(location) else location


def without_globs(location: str) -> str:
    """Spark's file readers take every path as a pattern."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", for_spark(location))


def files_at(location: str, spark: Callable[[], "SparkSession"]) -> Files:
    """Local files need no JVM, so `spark` is called only for other file systems."""
    return LocalFiles() if is_local(location) else HadoopFiles(spark(), location)


class LocalFiles:
    def exists(self, location: str) -> bool:
        return Path(location).exists()

    def names(self, folder: str) -> list[str]:
        return sorted(path.name for path in Path(folder).iterdir()) if Path(folder).is_dir() else []

    def walk(self, folder: str) -> list[Entry]:
        found = ((path, path.stat()) for path in sorted(Path(folder).rglob("*")) if path.is_file())
        return [Entry(str(path.relative_to(folder)), stat.st_size, stat.st_mtime_ns) for path, stat in found]

    def read(self, location: str) -> bytes:
        return Path(location).read_bytes()

    def write(self, location: str, content: bytes) -> None:
        self._drafted(location, content).replace(location)

    def create(self, location: str, content: bytes) -> None:
        # Writers on one machine hold the study's lock, so this check cannot race.
        if self.exists(location):
            raise FileExistsError(location)
        self.write(location, content)

    def move(self, source: str, target: str) -> None:
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        Path(source).rename(target)

    def delete(self, location: str) -> None:
        if Path(location).is_dir():
            shutil.rmtree(location)
        else:
            Path(location).unlink(missing_ok=True)

    def _drafted(self, location: str, content: bytes) -> Path:
        draft = Path(location).with_name(f".{Path(location).name}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        return draft


class HadoopFiles:
    def __init__(self, spark: "SparkSession", location: str) -> None:
        jvm: Any = spark._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        try:
            self._system = self._path(location).getFileSystem(
                spark._jsparkSession.sessionState().newHadoopConf()
            )
        except Exception as error:
            cause = next(
                (line for line in str(error).splitlines() if line.startswith(": ")), ": unknown cause"
            )
            raise UsageError(f"{location}: Spark cannot reach this{cause}. See docs/spark.md.") from None

    def exists(self, location: str) -> bool:
        return bool(self._system.exists(self._path(location)))

    def names(self, folder: str) -> list[str]:
        if not self.exists(folder):
            return []
        return sorted(status.getPath().getName() for status in self._system.listStatus(self._path(folder)))

    def matching(self, pattern: str) -> list[str]:
        """A location that exists is taken literally, whatever characters its name has."""
        if self.exists(pattern):
            return [self._system.makeQualified(self._path(pattern)).toString()]
        found = self._system.globStatus(self._path(pattern)) or []
        return sorted(status.getPath().toString() for status in found)

    def walk(self, folder: str) -> list[Entry]:
        if not self.exists(folder):
            return []
        root = self._system.makeQualified(self._path(folder))
        listing, entries = self._system.listFiles(root, True), []
        while listing.hasNext():
            status = listing.next()
            name = status.getPath().toString().removeprefix(root.toString()).lstrip("/")
            entries.append(Entry(name, status.getLen(), status.getModificationTime()))
        return sorted(entries)

    def read(self, location: str) -> bytes:
        if not self.exists(location):
            raise FileNotFoundError(2, "No such file", location)
        stream = self._system.open(self._path(location))
        try:
            return b"".join(iter(lambda: bytes(stream.readNBytes(16 << 20)), b""))
        finally:
            stream.close()

    def write(self, location: str, content: bytes) -> None:
        draft = self._drafted(location, content)
        self.delete(location)
        self.move(draft, location)

    def create(self, location: str, content: bytes) -> None:
        draft = self._drafted(location, content)
        if self.exists(location) or not self._system.rename(self._path(draft), self._path(location)):
            self.delete(draft)
            raise FileExistsError(location)

    def move(self, source: str, target: str) -> None:
        self._system.mkdirs(self._path(target).getParent())
        if not self._system.rename(self._path(source), self._path(target)):
            raise OSError(5, "The file system refused a move", source)

    def delete(self, location: str) -> None:
        self._system.delete(self._path(location), True)

    def _drafted(self, location: str, content: bytes) -> str:
        folder, name = location.rsplit("/", 1)
        draft = f"{folder}/.{name}.{secrets.token_hex(4)}.draft"
        stream = self._system.create(self._path(draft), True)
        try:
            stream.write(content)
        finally:
            stream.close()
        return draft
