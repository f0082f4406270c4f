"""Files to read, and the units of work that they are cut into."""

import re
from dataclasses import dataclass


def is_remote(uri: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", uri) is not None


@dataclass(frozen=True)
class LogFile:
    """`uri` is an absolute plain path or a remote URI; `modified` is in epoch milliseconds."""

    uri: str
    size: int
    modified: int


@dataclass(frozen=True)
class ReadTask:
    uri: str
    estimated_rows: int
    row_groups: tuple[int, ...] | None = None
    # Set for Google Takeout only. One part of a remote export need not hold any searches.
    participant: str | None = None
    may_lack_searches: bool = False

    @property
    def is_local(self) -> bool:
        return not is_remote(self.uri)
