"""Small file operations on a location, which is a local path or any URI that Hadoop can reach."""

import os
import re
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast
from urllib.parse import unquote, urlsplit

from searchlogs.errors import UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_BYTES_AT_ONCE = 16 << 20
# Hadoop's names for what a file system can do. S3A can do both.
_APPEARS_WHEN_CLOSED = "fs.capability.outputstream.abortable"
_UNLESS_PRESENT = "fs.option.create.conditional.overwrite"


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
        self._gateway = cast(Any, spark.sparkContext._gateway)
        self._hadoop = self._gateway.jvm.org.apache.hadoop.fs
        self._path = self._hadoop.Path
        self._conf = spark._jsparkSession.sessionState().newHadoopConf()
        try:
            self._system = self._path(location).getFileSystem(self._conf)
            # Wrong credentials and a missing bucket show only at the first request.
            self.exists(location)
        except Exception as error:
            cause = re.search(r"^: (.*?)\.?$", str(error), re.MULTILINE)
            raise UsageError(
                f"{location}: Spark cannot reach this: {cause[1] if cause else error}. See docs/spark.md."
            ) from None
        self._is_object_store, self._creates_once = (
            self._system.hasPathCapability(self._path(location), capability)
            for capability in (_APPEARS_WHEN_CLOSED, _UNLESS_PRESENT)
        )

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
            return b"".join(iter(lambda: bytes(stream.readNBytes(_BYTES_AT_ONCE)), b""))
        finally:
            stream.close()

    def write(self, location: str, content: bytes) -> None:
        if self._is_object_store:
            _fill(self._system.create(self._path(location), True), content)
            return
        # Only FileContext can replace a file in one step.
        rename = getattr(self._hadoop, "Options$Rename")
        options = self._gateway.new_array(rename, 1)
        options[0] = rename.OVERWRITE
        context = self._hadoop.FileContext.getFileContext(self._system.getUri(), self._conf)
        context.rename(self._path(self._drafted(location, content)), self._path(location), options)

    def create(self, location: str, content: bytes) -> None:
        if self.exists(location):
            raise FileExistsError(location)
        if self._creates_once:
            stream = self._system.createFile(self._path(location)).must(_UNLESS_PRESENT, "true").build()
            try:
                _fill(stream, content)
            except Exception as error:
                if "RemoteFileChangedException" in str(error):
                    raise FileExistsError(location) from None
                raise
            return
        draft = self._drafted(location, content)
        if not self._system.rename(self._path(draft), self._path(location)):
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
        _fill(self._system.create(self._path(draft), True), content)
        return draft


def _fill(stream: Any, content: bytes) -> None:
    """A stream that fails stays open, since closing it would make an object store show the part."""
    for start in range(0, len(content), _BYTES_AT_ONCE):
        stream.write(content[start : start + _BYTES_AT_ONCE])
    stream.close()
