"""What reading a log gives: events, rejected rows and a count of skipped ones."""

from dataclasses import dataclass
from enum import StrEnum

import pyarrow as pa

UTC_TIME = pa.timestamp("us", "UTC")
EVENT_SCHEMA = pa.schema(
    [("user_id", pa.string()), ("timestamp", UTC_TIME)]
    + [(name, pa.string()) for name in ("query", "url", "state", "query_topic", "url_topic")]
)
REJECTED_SCHEMA = pa.schema([(name, pa.string()) for name in ("source", "reason", "user_id", "row")])


class Reason(StrEnum):
    """Why a row is rejected."""

    MISSING_USER_ID = "missing_user_id"
    MISSING_TIME = "missing_time"
    UNREADABLE_TIME = "unreadable_time"
    QUERY_TOO_LONG = "query_too_long"
    TOO_FEW_FIELDS = "too_few_fields"
    TOO_MANY_FIELDS = "too_many_fields"
    UNCLOSED_QUOTE = "unclosed_quote"
    INVALID_JSON = "invalid_json"


@dataclass(frozen=True)
class EventBatch:
    """Every row read is in `events`, in `rejected`, or counted in `skipped` (neither query nor URL)."""

    events: pa.Table
    rejected: pa.Table
    skipped: int

    @property
    def rows_read(self) -> int:
        return int(self.events.num_rows + self.rejected.num_rows + self.skipped)
