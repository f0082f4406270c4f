"""The sessionize stage: tag events where they lie, then shuffle the records by user once."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

from searchlogs.errors import DataError
from searchlogs.frames import map_batches, map_partitions
from searchlogs.tables import TIMELINE_PIECES, TIMELINES
from searchlogs.tagging.normalise import normalise
from searchlogs.timelines.history import Rules
from searchlogs.timelines.merging import merged_timelines, timelines_before
from searchlogs.timelines.pieces import Tagger, timeline_pieces

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Each region is a feature.
MAX_STATES = 5000


def build_timelines(
    events: "DataFrame", tagger: Tagger, rules: Rules, partitions: int, earlier: "DataFrame | None" = None
) -> "DataFrame":
    """`earlier` holds timelines that the events add to. A timeline is itself a piece, so it needs no tagging."""
    pieces = map_batches(events, partial(timeline_pieces, tagger), TIMELINE_PIECES)
    if earlier is not None:
        pieces = pieces.union(earlier.select(*TIMELINE_PIECES.names))
    return map_partitions(
        pieces.repartition(partitions, "user_id"), partial(merged_timelines, rules), TIMELINES
    )


def as_known_at(timelines: "DataFrame", rules: Rules, moment: int) -> "DataFrame":
    return map_batches(timelines, partial(_cut, rules, moment), TIMELINES)


def count_by_state(events: "DataFrame") -> tuple[int, set[str]]:
    """How many events there are, and their distinct regions, normalised."""
    counts = events.groupBy("state").count().limit(10 * MAX_STATES).toArrow()
    states = set(normalise(counts["state"].drop_null().combine_chunks()).to_pylist()) - {""}
    if len(states) > MAX_STATES or counts.num_rows == 10 * MAX_STATES:
        raise DataError(
            f"The state column has more than {MAX_STATES:,} regions, the limit. Load the logs into a new "
            "study with input.columns.state set to a coarser column, or without that column."
        )
    return sum(counts["count"].to_pylist()), states


def _cut(rules: Rules, moment: int, timelines: pa.Table) -> Iterator[pa.Table]:
    yield timelines_before(rules, moment, timelines)
