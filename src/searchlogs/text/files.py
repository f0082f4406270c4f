"""Writing a file so that a failure leaves the old one in place."""

import os
from pathlib import Path

from searchlogs.errors import UsageError


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".searchlogs-{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
