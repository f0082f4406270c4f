"""Reading and writing whole files, with failures as messages."""

import os
from collections.abc import Sequence
from pathlib import Path

from searchlogs.errors import UsageError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def write_whole(path: Path, content: bytes) -> None:
    """A failure leaves the old file in place."""
    draft = path.parent / f".searchlogs-{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def suffix_among(path: Path, suffixes: Sequence[str]) -> str:
    if path.suffix.lower() not in suffixes:
        raise UsageError(
            f"The name {path} does not tell a format. End it with one of: {', '.join(suffixes)}."
        )
    return path.suffix.lower()


def check_output(path: Path, suffixes: Sequence[str], *inputs: Path) -> None:
    """Refuse a bad name before the work rather than after it."""
    suffix_among(path, suffixes)
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise UsageError(f"{path} is also an input, which would be lost. Choose another name.")
