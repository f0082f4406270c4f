"""The sessionize stage: tag events where they lie, then shuffle the records by user once."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

import pyarrow as pa

from searchlogs.errors import DataError
from searchlogs.frames import map_batches, map_partitions
from searchlogs.schemas import TIMELINE_PIECES, TIMELINES
from searchlogs.tagging.normalise import normalise
from searchlogs.timelines.encoding import Tagger, timeline_pieces
from searchlogs.timelines.history import Rules
from searchlogs.timelines.merging import merged_timelines, timelines_before

if TYPE_CHECKING:
    from pyspark import Accumulator, AccumulatorParam
    from pyspark.sql import DataFrame

# Each region is a feature.
MAX_STATES = 5000


class _Union:
    """How Spark adds up sets. A task that runs twice does no harm to a union."""

    def zero(self, _: set[str]) -> set[str]:
        return set()

    def addInPlace(self, total: set[str], more: set[str]) -> set[str]:
        return total | more


def build_timelines(
    events: "DataFrame", tagger: Tagger, rules: Rules, partitions: int, earlier: "DataFrame | None" = None
) -> tuple["DataFrame", "Accumulator[set[str]]"]:
    """The timelines and, once those have been computed, the events' distinct regions.

    `earlier` holds timelines that the events add to. A timeline is itself a piece, so it needs no tagging.
    """
    states = events.sparkSession.sparkContext.accumulator(
        set[str](), cast("AccumulatorParam[set[str]]", _Union())
    )
    pieces = map_batches(events, partial(_pieces, tagger, states), TIMELINE_PIECES)
    if earlier is not None:
        pieces = pieces.union(earlier.select(*TIMELINE_PIECES.names))
    by_user = pieces.repartition(partitions, "user_id")
    return map_partitions(by_user, partial(merged_timelines, rules), TIMELINES), states


def as_known_at(timelines: "DataFrame", rules: Rules, moment: int) -> "DataFrame":
    return map_batches(timelines, partial(_cut, rules, moment), TIMELINES)


def _pieces(tagger: Tagger, states: "Accumulator[set[str]]", events: pa.Table) -> Iterator[pa.Table]:
    seen = set(normalise(events["state"].unique().drop_null()).to_pylist()) - {""}
    if len(seen) > MAX_STATES:
        raise DataError(
            f"The state column has more than {MAX_STATES:,} regions, the limit. Load the logs into a new "
            "study with input.columns.state set to a coarser column, or without that column."
        )
    states.add(seen)
    yield from timeline_pieces(tagger, events)


def _cut(rules: Rules, moment: int, timelines: pa.Table) -> Iterator[pa.Table]:
    yield timelines_before(rules, moment, timelines)
