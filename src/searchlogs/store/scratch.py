"""Private folders for temporary files, which can hold query text."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "searchlogs-scratch-"


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    """In `parent`, or else TMPDIR. A folder elsewhere that is linked to from here is deleted with it."""
    clear_abandoned(parent)
    draft = Path(tempfile.mkdtemp(prefix="searchlogs-new-", dir=parent))
    with FileLock(draft / "lock"):
        # It gets its name only once it is locked, or another run could take it for abandoned.
        folder = draft.rename(draft.with_name(_PREFIX + draft.name.rsplit("-", 1)[1]))
        try:
            yield folder
        finally:
            _delete(folder)


def clear_abandoned(parent: str | None = None) -> None:
    """Delete what this user's killed runs have left."""
    for folder in Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # A lock that is held means a run that is still going.
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                with FileLock(folder / "lock", blocking=False):
                    _delete(folder)


def _delete(folder: Path) -> None:
    for path in [*(link.resolve() for link in folder.iterdir() if link.is_symlink()), folder]:
        shutil.rmtree(path, ignore_errors=True)
