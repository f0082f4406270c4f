"""All features of a batch of lookup periods. Training, validation and scoring all come through here."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from searchlogs.features.catalogue import (
    WINDOW_COUNTS,
    Vocabulary,
    build_catalogue,
    feature_name,
    order_feature,
)
from searchlogs.features.demographics import Demographics
from searchlogs.features.spans import Spans
from searchlogs.features.statistics import Cells
from searchlogs.features.temporal import Series, Windows, symptom_orders
from searchlogs.segments import DAY, Ints


class Block(NamedTuple):
    """Values of the features that stand together from `first` on. NaN is missing."""

    first: str
    period: Ints
    dimension: NDArray[Any] | int
    values: NDArray[Any]


def extract(
    vocabulary: Vocabulary, periods: Spans, keys: Ints, demographics: Demographics
) -> sparse.csr_array:
    """A row for each period. Nothing at or after a period's end is read."""
    column_of, absent_is_missing = _columns(vocabulary)
    blocks = list(_behaviour(vocabulary, periods))
    if vocabulary.has("Demographic"):
        blocks += map(Block._make, demographics.blocks(vocabulary.states, periods, keys))

    rows, columns, values = [], [], []
    for block in blocks:
        first = column_of[block.first]
        numbers = block.values.astype(np.float32)
        stored = ~np.isnan(numbers)
        if not absent_is_missing[first]:
            stored &= numbers != 0
        kept = slice(None) if stored.all() else np.flatnonzero(stored)
        rows.append(block.period[kept].astype(np.int32))
        dimension = block.dimension if isinstance(block.dimension, int) else block.dimension[kept]
        columns.append(np.full(len(rows[-1]), dimension + np.int32(first), np.int32))
        values.append(numbers[kept])
    entries = (np.concatenate(values), (np.concatenate(rows), np.concatenate(columns)))
    return sparse.csr_array(entries, shape=(periods.size, len(column_of)))


@lru_cache(maxsize=4)
def _columns(vocabulary: Vocabulary) -> tuple[dict[str, int], list[bool]]:
    catalogue = build_catalogue(vocabulary)
    return {feature.name: i for i, feature in enumerate(catalogue)}, [
        f.absent == "missing" for f in catalogue
    ]


def _behaviour(vocabulary: Vocabulary, periods: Spans) -> Iterator[Block]:
    """Blocks come in the catalogue's order, which spares the matrix a sort."""
    everyone = np.arange(periods.size)
    windows = Windows(periods, vocabulary.settings.window_days * DAY)
    yield Block("lookup_days", everyone, 0, periods.totals["days"])
    for needs, name in WINDOW_COUNTS.items():
        yield Block(name, everyone, 0, windows.moments[needs][0])

    temporal = vocabulary.has("Temporal")
    for family in vocabulary.families:
        cells = Cells(periods, family.stream(periods))
        series = None
        if temporal and any(statistic.has_series for statistic in family.statistics):
            series = Series(windows, Cells(windows.spans, family.stream(windows.spans)))
        for statistic in family.statistics:
            name = feature_name(family.dimensions[0].name, statistic)
            yield Block(name, cells.span, cells.dimension, statistic.compute(cells))
            if series is not None and statistic.has_series:
                slope, cumulative = series.slopes(statistic)
                yield Block(f"{name}__slope", series.period, series.dimension, slope)
                yield Block(f"{name}__trend", series.period, series.dimension, np.sign(slope))
                if cumulative is not None:
                    yield Block(f"{name}__cumulative_slope", series.period, series.dimension, cumulative)

    if temporal and len(vocabulary.symptoms) > 1:
        period, pair = symptom_orders(Cells(periods, periods.symptoms), len(vocabulary.symptoms))
        yield Block(order_feature(*vocabulary.symptoms[:2]), period, pair, np.ones(len(pair)))
