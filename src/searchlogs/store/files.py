"""Small file operations on a location, which is a local path or any URI that Hadoop can reach."""

import glob
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import unquote, urlsplit

from searchlogs.errors import UsageError


class Entry(NamedTuple):
    """A file, named relative to the folder that was walked."""

    name: str
    size: int
    modified: int


class Files(Protocol):
    def exists(self, location: str) -> bool: ...

    def names(self, folder: str) -> list[str]:
        """What is directly inside the folder; nothing if there is no such folder."""

    def matching(self, pattern: str) -> list[str]:
        """A location that exists is taken literally, whatever characters its name has."""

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

    def restrict(self, folder: str, group: str | None) -> None:
        """Let only the owner, and the group if one is named, into the folder."""


def located(name: str | os.PathLike[str]) -> str:
    """An absolute path for anything on this machine; other URIs stay as they are."""
    name = os.fspath(name)
    if name.startswith("file:"):
        name = unquote(urlsplit(name).path)
    return str(Path(name).expanduser().absolute()) if is_local(name) else name.rstrip("/")


def is_local(location: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]+:/", location) is None


class LocalFiles:
    def exists(self, location: str) -> bool:
        return Path(location).exists()

    def names(self, folder: str) -> list[str]:
        return sorted(path.name for path in Path(folder).iterdir()) if Path(folder).is_dir() else []

    def matching(self, pattern: str) -> list[str]:
        return [pattern] if self.exists(pattern) else sorted(glob.glob(pattern))  # noqa: PTH207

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

    def restrict(self, folder: str, group: str | None) -> None:
        # The set-group-id bit hands the group on to whatever is made inside.
        file_mode, folder_mode = (0o660, 0o2770) if group else (0o600, 0o700)
        if group:
            try:
                shutil.chown(folder, group=group)
            except PermissionError:
                # Only its owner can give it away, but any member may then run the study.
                if Path(folder).group() != group:
                    raise UsageError(f"storage.group: you cannot give {folder} to {group}.") from None
            except LookupError:
                raise UsageError(f"storage.group: this machine has no group {group}.") from None
        for path in (
            path for path in [Path(folder).resolve(), *Path(folder).rglob("*")] if not path.is_symlink()
        ):
            # What another member of the group wrote is theirs to change.
            with suppress(PermissionError, FileNotFoundError):
                if group:
                    shutil.chown(path, group=group)
                path.chmod(folder_mode if path.is_dir() else file_mode)

    def _drafted(self, location: str, content: bytes) -> Path:
        draft = Path(location).with_name(f".{Path(location).name}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        return draft
