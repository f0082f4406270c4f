"""Errors meant for users. A message names the place, the cause and the way out, and never quotes a query."""

import base64
import re
import traceback
from pathlib import Path

_SEALED = re.compile(r"searchlogs-error:(\d):([\w=-]+)")


class SearchlogsError(Exception):
    """A failure that is explained in full by its message."""

    exit_code = 1


class UsageError(SearchlogsError):
    """Bad arguments or settings."""

    exit_code = 2


class DataError(SearchlogsError):
    """The data is refused, or cannot support the stage."""

    exit_code = 3


def explained(error: BaseException) -> SearchlogsError:
    """Libraries quote the values that they fail on, so only our own errors pass as they are."""
    if isinstance(error, SearchlogsError):
        return error
    if found := _SEALED.search(str(error)):
        kind = next(
            kind for kind in (SearchlogsError, UsageError, DataError) if kind.exit_code == int(found[1])
        )
        return kind(base64.urlsafe_b64decode(found[2]).decode())
    return SearchlogsError(_described_without_data(error))


def sealed(error: BaseException) -> RuntimeError:
    """An error that `explained` finds again in any exception that quotes it, as Spark's do."""
    known = explained(error)
    message = base64.urlsafe_b64encode(str(known).encode(errors="replace")).decode()
    return RuntimeError(f"searchlogs-error:{known.exit_code}:{message}")


def _described_without_data(error: BaseException) -> str:
    """Say what failed and where. The exception's own message is left out, since it may quote a query."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file operation failed'}: {error.strerror}."
    text = str(error)
    if isinstance(error, MemoryError) or "OutOfMemoryError" in text:
        return "The run is out of memory. See docs/engines.md for the settings that give it more."
    system_causes = re.findall(
        r"No space left on device|Permission denied|File too large|Connection refused", text
    )
    java_causes = re.findall(r"^(?:Caused by)?: ((?:[a-z]\w*\.)+\w+(?:Exception|Error))", text, re.MULTILINE)
    cause = (system_causes or java_causes or [type(error).__name__])[-1]
    ours = [
        f"{Path(frame.filename).name}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(Path(__file__).parent)
    ]
    return (
        f"The run failed: {cause} (at {' > '.join(ours[-3:])}). Stages that had finished are kept, and the same "
        "command goes on from there. Details are withheld because they could quote a query."
    )
