"""From `streams` to three stored tables, each by user and lead.

`statistics` has a row for each dimension with any events and a column for each statistic, `periods` has the
length and windows of the lookup period, and `orders` has a row for each "X then Y" that holds.
"""

from pathlib import Path

from benchmarks.peers.engine import Engine
from benchmarks.peers.rules import SETTINGS, WINDOW, WINDOWS_BACK
from benchmarks.peers.streams import (
    CLICKS,
    DISTINCT_RISK_FACTORS,
    DISTINCT_SYMPTOMS,
    QUERIES,
    build_streams,
)
from searchlogs.segments import DAY, HOUR, MINUTE, WEEK
from searchlogs.tagging.ontology import Ontology

_HALF_LIVES = SETTINGS.features.half_life_days
_TOTALS = {
    "count": "n",
    "any": "1",
    "sessions": "units",
    "active_days": "active_days",
    "wordings": "wordings",
}
_RATES = {"per_day": f"n / (length / {DAY})"}
_SHARES = {
    "share": "n / all_queries",
    "per_session": "n / all_sessions",
    "session_share": "units / all_sessions",
    "per_query_any": "units / all_queries",
}
_MEANS = {
    "gap_days": f"(last_t - first_t) / {DAY} / nullif(n - 1, 0)",
    "hour": f"clock / {HOUR} / n",
    "session_minutes": f"inside / {MINUTE} / units",
    "onset_gap_days": f"(first_t - previous_onset) / {DAY}",
}
_WITH_SERIES = _TOTALS | _RATES | _SHARES | _MEANS
# A flat series of ratios can give a slope this small from rounding alone.
_FLAT = 1e-11


def write_features(engine: Engine, ontology: Ontology, out: Path) -> None:
    build_streams(engine, ontology)
    symptoms = len(ontology.symptom_ids)
    engine.small_table(
        "periods",
        f"""
        SELECT person, lead_weeks, skipped, s0, index_at - lead_weeks * {WEEK} AS stop,
            CAST(floor((index_at - lead_weeks * {WEEK} - s0) / {WINDOW}) AS BIGINT) AS windows
        FROM members JOIN leads USING (lead_weeks)""",
    )
    in_periods = """
        SELECT streams.*, lead_weeks AS span, s0 AS start, stop
        FROM streams JOIN periods USING (person) WHERE t < stop"""
    in_windows = f"""
        SELECT *, stop - {WINDOW} AS start FROM (
            SELECT streams.*, {WINDOWS_BACK} AS span, s0, t + 1 + (last_stop - 1 - t) % {WINDOW} AS stop
            FROM streams JOIN (SELECT person, s0, index_at, stop AS last_stop FROM longest) USING (person)
        ) WHERE stop - {WINDOW} >= s0"""
    _statistics(engine, "whole", in_periods, symptoms, _HALF_LIVES)
    _statistics(engine, "windowed", in_windows, symptoms, ())
    _slopes(engine)

    whole = [*_WITH_SERIES, "days_since", *(f"recent_{days}d" for days in _HALF_LIVES)]
    columns = [f"CAST(whole.{name}_ AS FLOAT) AS {name}" for name in whole]
    for name in _WITH_SERIES:
        columns.append(f"CAST({name}__slope AS FLOAT) AS {name}__slope")
        columns.append(f"CAST(sign({name}__slope) AS FLOAT) AS {name}__trend")
    columns += [f"CAST({name}__cumulative_slope AS FLOAT) AS {name}__cumulative_slope" for name in _TOTALS]
    engine.write(
        f"""
        SELECT user_id, span AS lead_weeks, dimension, {", ".join(columns)}
        FROM whole LEFT JOIN slopes USING (person, span, dim) JOIN names USING (person) JOIN dimensions USING (dim)""",
        out / "statistics",
    )
    engine.write(
        f"""
        SELECT user_id, lead_weeks, (stop - s0) / {DAY} AS lookup_days, windows,
            coalesce(used, 0) AS windows_with_queries, coalesce(clicked, 0) AS windows_with_clicks
        FROM periods JOIN names USING (person) LEFT JOIN moments USING (person, lead_weeks)""",
        out / "periods",
    )
    engine.write(
        f"""
        WITH onsets AS (
            SELECT person, span, dimension, first_t, last_t FROM whole JOIN dimensions USING (dim)
            WHERE dim >= 0 AND dim < {symptoms}
        )
        SELECT user_id, span AS lead_weeks, x.dimension AS earlier, y.dimension AS later
        FROM onsets x JOIN onsets y USING (person, span) JOIN names USING (person)
        WHERE x.dimension <> y.dimension AND x.first_t < y.last_t""",
        out / "orders",
    )


def _statistics(engine: Engine, name: str, rows: str, symptoms: int, half_lives: tuple[int, ...]) -> None:
    """Every statistic for each user, span and dimension. A trailing underscore keeps names clear of SQL's own."""

    def decayed(time: str) -> str:
        return "".join(
            f", sum(CASE WHEN dim NOT IN ({QUERIES}, {CLICKS}) THEN power(2, ({time} - stop) / {days * DAY}) END)"
            f" AS recent_{days}d_"
            for days in half_lives
        )

    goes_on = "same_unit AND previous_t >= start"
    engine.table(
        f"{name}_cells",
        f"""
        SELECT person, span, dim, min(start) AS start, min(stop) AS stop, count(*) AS n,
            min(t) AS first_t, max(t) AS last_t, sum(CAST(t % {DAY} AS DOUBLE)) AS clock,
            count(*) - count(CASE WHEN {goes_on} THEN 1 END) AS units,
            count(*) - count(CASE WHEN previous_t >= greatest(start, t - t % {DAY}) THEN 1 END) AS active_days,
            count(*) - count(CASE WHEN last_worded >= start THEN 1 END) AS wordings,
            sum(CASE WHEN {goes_on} THEN CAST(t - previous_t AS DOUBLE) ELSE 0 END) AS inside {decayed("t")}
        FROM ({rows}) GROUP BY 1, 2, 3""",
    )
    columns = [f"CAST({formula} AS DOUBLE) AS {statistic}_" for statistic, formula in _WITH_SERIES.items()]
    columns += [f"recent_{days}d_" for days in half_lives]
    engine.table(
        name,
        f"""
        WITH cells AS (
            SELECT * FROM {name}_cells
            UNION ALL
            SELECT person, span, CASE WHEN dim < {symptoms} THEN {DISTINCT_SYMPTOMS} ELSE {DISTINCT_RISK_FACTORS} END,
                min(start), min(stop), count(*), min(first_t), max(first_t), NULL, NULL, NULL, NULL, NULL
                {decayed("first_t")}
            FROM {name}_cells WHERE dim >= 0 GROUP BY 1, 2, 3
        )
        SELECT person, span, dim, first_t, last_t, (stop - last_t) / {DAY} AS days_since_, {", ".join(columns)}
        FROM (
            SELECT *, stop - start AS length,
                max(CASE WHEN dim = {QUERIES} THEN n END) OVER (PARTITION BY person, span) AS all_queries,
                max(CASE WHEN dim = {QUERIES} THEN units END) OVER (PARTITION BY person, span) AS all_sessions,
                max(CASE WHEN dim >= 0 AND dim < {symptoms} THEN first_t END) OVER (
                    PARTITION BY person, span ORDER BY first_t RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
                ) AS previous_onset
            FROM cells
        )""",
    )
    engine.drop(f"{name}_cells")


def _slopes(engine: Engine) -> None:
    """Least squares from sums, so that the empty windows, which count as zero, need no rows."""
    engine.view(
        "series",
        """
        SELECT windowed.*, lead_weeks, windows, CAST(skipped + windows - 1 - span AS DOUBLE) AS x
        FROM windowed JOIN periods USING (person) WHERE span >= skipped""",
    )
    engine.table(
        "moments",
        f"""
        SELECT person, lead_weeks, count(CASE WHEN dim = {CLICKS} THEN 1 END) AS clicked,
            count(CASE WHEN dim = {QUERIES} THEN 1 END) AS used,
            sum(CASE WHEN dim = {QUERIES} THEN x END) AS used_x,
            sum(CASE WHEN dim = {QUERIES} THEN x * x END) AS used_xx
        FROM series WHERE dim IN ({QUERIES}, {CLICKS}) GROUP BY 1, 2""",
    )
    every_window = (
        "windows",
        "(windows * (windows - 1) / 2)",
        "(windows * (windows - 1) * (2 * windows - 1) / 6)",
    )
    sums, slopes = [], []
    for name in _WITH_SERIES:
        sums += [f"sum({name}_) AS {name}_y", f"sum(x * {name}_) AS {name}_xy"]
        moments = ("used", "used_x", "used_xx") if name in _SHARES else every_window
        if name in _MEANS:
            moments = (f"{name}_n", f"{name}_x", f"{name}_xx")
            for moment, term in zip(moments, ("1e0", "x", "x * x"), strict=True):
                sums.append(f"sum(CASE WHEN {name}_ IS NOT NULL THEN {term} END) AS {moment}")
        slopes.append(f"{_slope(*moments, f'{name}_y', f'{name}_xy')} AS {name}__slope")
        if name in _TOTALS:
            # A window's value is part of the running total in itself and in every later window.
            sums.append(f"sum((windows - x) * (windows + x - 1) / 2 * {name}_) AS {name}_running_xy")
            running = (f"(windows * {name}_y - {name}_xy)", f"{name}_running_xy")
            slopes.append(f"{_slope(*moments, *running)} AS {name}__cumulative_slope")
    engine.view(
        "slopes",
        f"""
        SELECT person, lead_weeks AS span, dim, {", ".join(slopes)}
        FROM (SELECT person, lead_weeks, dim, min(windows) AS windows, {", ".join(sums)} FROM series GROUP BY 1, 2, 3)
        JOIN moments USING (person, lead_weeks)""",
    )


def _slope(n: str, x: str, xx: str, y: str, xy: str) -> str:
    rise = f"({n} * {xy} - {x} * {y})"
    return f"CASE WHEN abs({rise}) > {_FLAT} * {n} * {xy} THEN {rise} ELSE 0 END / nullif({n} * {xx} - {x} * {x}, 0)"
