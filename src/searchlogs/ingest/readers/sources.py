"""Find log files, check them, and plan how they are read."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from searchlogs.errors import UsageError
from searchlogs.ingest.readers.formats import format_of
from searchlogs.ingest.readers.logs import check_log
from searchlogs.ingest.readers.opening import File
from searchlogs.ingest.readers.parquet import row_group_sizes
from searchlogs.ingest.readers.takeout.planning import plan_exports
from searchlogs.ingest.readers.tasks import LogFile, ReadTask
from searchlogs.settings.input import InputSettings
from searchlogs.store.files import is_local

__all__ = ["LogFile", "ReadTask", "find_local", "plan_reads"]

_BOOKKEEPING = re.compile(r"(?is)[_.].*|thumbs\.db|desktop\.ini|(.*[-_ ])?(readme|licen[cs]e)(\.txt|\.md)?")
_TASK_ROWS = 2_000_000
_BYTES_PER_ROW = {".gz": 15, ".parquet": 20, ".json": 130, ".jsonl": 130}
_BYTES_PER_TEXT_ROW = 60


def find_local(argument: str) -> list[LogFile]:
    """The files that a path, folder or glob stands for, in order of name."""
    path = Path(os.path.abspath(os.path.expanduser(argument)))  # noqa: PTH100, PTH111 (links keep their names)
    try:
        matches = [path] if argument and path.exists() else _matching(path) if argument else []
        found = {str(file): file.stat() for match in matches for file in _files_in(match, frozenset())}
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from None
    if not found:
        raise UsageError(f"No log file was found at '{argument}'. Give a file, a folder or a glob.")
    return [LogFile(uri, stat.st_size, stat.st_mtime_ns // 10**6) for uri, stat in sorted(found.items())]


def _matching(pattern: Path) -> list[Path]:
    # A folder that exists is taken literally, even if its name has brackets.
    folder = next(parent for parent in pattern.parents if parent.is_dir())
    rest = pattern.relative_to(folder)
    names = [Path(name) for name in glob.glob(str(rest), root_dir=folder, recursive=True)]  # noqa: PTH207
    if not any(map(_is_bookkeeping, rest.parts)):
        names = [name for name in names if not any(map(_is_bookkeeping, name.parts))]
    return [folder / name for name in names]


def _files_in(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is a pipe or a device. Save the log to a file first.")
        yield path
    elif (real := path.resolve()) not in above:  # a link may lead back up
        for child in path.iterdir():
            if not _is_bookkeeping(child.name):
                yield from _files_in(child, above | {real})


def _is_bookkeeping(name: str) -> bool:
    return _BOOKKEEPING.fullmatch(name) is not None


def plan_reads(
    files: list[LogFile], settings: InputSettings, loaded: Iterable[LogFile] = ()
) -> list[ReadTask]:
    """Local files are checked here, so that a wrong setting fails before any work starts.

    `loaded` files are not read again, but they tell whose Takeout export a new file belongs to.
    """
    new = {file.uri for file in files}
    exports, tables = plan_exports(
        list({file.uri: file for file in (*loaded, *files)}.values()), new, settings
    )
    return exports + [task for file in tables if file.uri in new for task in _table_tasks(file, settings)]


def _table_tasks(log: LogFile, settings: InputSettings) -> Iterator[ReadTask]:
    if is_local(log.uri):
        file = File(log.uri, encoding=settings.encoding)
        check_log(file, settings)
        if format_of(file, settings) == "parquet":
            yield from _row_group_tasks(file)
            return
    row_size = _BYTES_PER_ROW.get(Path(log.uri).suffix.lower(), _BYTES_PER_TEXT_ROW)
    yield ReadTask(log.uri, log.size // row_size + 1)


def _row_group_tasks(file: File) -> Iterator[ReadTask]:
    groups: list[int] = []
    rows = 0
    for group, size in enumerate(row_group_sizes(file)):
        if groups and rows + size > _TASK_ROWS * 1.1:
            yield ReadTask(file.name, rows, tuple(groups))
            groups, rows = [], 0
        groups.append(group)
        rows += size
    yield ReadTask(file.name, rows, tuple(groups))
