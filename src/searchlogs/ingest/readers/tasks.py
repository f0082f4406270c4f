"""Files to read, and the units of work that they are cut into."""

from dataclasses import dataclass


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
