"""Least-squares slopes of sparse series over windows."""

from functools import cached_property

import numpy as np

from searchlogs.features.spans import Spans
from searchlogs.features.statistics import Cells, Statistic, ratio
from searchlogs.segments import Bools, Floats, starts_run

# A flat series of ratios can give a slope this small from rounding alone.
_FLAT = 1e-11


class Windows:
    """The complete windows of a batch of lookup periods. `x` numbers a period's windows from the oldest."""

    def __init__(self, periods: Spans, width: int) -> None:
        self.spans, self.period, number = periods.windows(width)
        self.x = number.astype(np.float64)
        usable: dict[str | None, Bools] = {None: np.ones(self.spans.size, np.bool_)}
        usable |= {needs: self.spans.totals[needs] > 0 for needs in ("queries", "clicks")}
        # For each period: n, Σx and Σx², over all its windows or over those with queries or clicks.
        self.moments: dict[str | None, list[Floats]] = {
            needs: [
                np.bincount(self.period[where], self.x[where] ** power, periods.size).astype(np.float64)
                for power in range(3)
            ]
            for needs, where in usable.items()
        }


class Series:
    """A stream's cells in windows, grouped by dimension and period. Only non-empty cells are touched."""

    def __init__(self, windows: Windows, cells: Cells) -> None:
        self._windows, self._cells = windows, cells
        period = windows.period[cells.span]
        self._first = np.flatnonzero(starts_run(cells.dimension, period))
        self._x = windows.x[cells.span]
        self.dimension, self.period = cells.dimension[self._first], period[self._first]

    def slopes(self, statistic: Statistic) -> tuple[Floats, Floats | None]:
        """The slope of the series and, unless it is a ratio, of its running total. NaN with under two points."""
        y = statistic.compute(self._cells)
        known = ~np.isnan(y)
        y = np.where(known, y, 0)
        if statistic.missing_if_empty:
            moments = [self._sum(known * self._x**power) for power in range(3)]
        else:
            moments = [moment[self.period] for moment in self._windows.moments[statistic.needs]]
        slope = _slope(moments, self._sum(y), self._sum(self._x * y))
        if statistic.is_ratio:
            return slope, None
        later, sum_of_later_x = self._later_windows
        return slope, _slope(moments, self._sum(later * y), self._sum(sum_of_later_x * y))

    @cached_property
    def _later_windows(self) -> tuple[Floats, Floats]:
        """A window's value is part of the running total in itself and in every later window."""
        count = self._windows.moments[None][0][self._windows.period[self._cells.span]]
        return count - self._x, (count - self._x) * (count + self._x - 1) / 2

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._first) if len(values) else np.zeros(0)


def _slope(moments: list[Floats], sum_y: Floats, sum_xy: Floats) -> Floats:
    n, sum_x, sum_xx = moments
    rise = n * sum_xy - sum_x * sum_y
    rise[np.abs(rise) <= _FLAT * n * sum_xy] = 0
    return ratio(rise, n * sum_xx - sum_x**2)
