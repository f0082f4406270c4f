"""The cohort stage: index dates, a status for every user at every lead, and matching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.cohort.indexes import (
    DurationWeights,
    calibrate,
    case_date_choices,
    draw_case_dates,
    draw_session_starts,
    late_date_weight,
    session_choices,
)
from searchlogs.cohort.screening import Candidates, Design
from searchlogs.frames import map_batches
from searchlogs.hashing import uniform
from searchlogs.schemas import Status, cohort_schema, to_times
from searchlogs.segments import DAY, NEVER, WEEK, Ints, look_up
from searchlogs.settings.study import MatchingSettings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_CALIBRATION_USERS = 30_000
_DURATIONS = pa.schema([("user_key", pa.int64()), ("is_positive", pa.bool_()), ("duration", pa.int64())])
_DATE_CHOICES = pa.schema([("within", pa.int64()), ("after", pa.int64()), ("is_late", pa.bool_())])
_STATUS_NAMES = pa.array([status.name for status in Status])

# Gives each user of a batch their index.
Draw = Callable[[Candidates], Ints]


class Cohort(NamedTuple):
    frame: "DataFrame"
    # For each lead: the attrition table, and the balance before and after matching.
    leads: list[dict[str, Any]]


@contextmanager
def selected_cohort(
    timelines: "DataFrame", users: int, design: Design, matching: MatchingSettings
) -> Iterator[Cohort]:
    """The frame is cached until the block ends. `users` is roughly how many timelines there are."""
    from searchlogs.cohort.attrition import match_leads

    leads = design.settings.lead_weeks
    draw: Draw | None = None
    if design.labels is not None:
        draw = partial(draw_case_dates, late_weight=_late_weight(timelines, design))
    elif weights := _calibrated_weights(timelines, design, _CALIBRATION_USERS / max(users, 1)):
        draw = partial(draw_session_starts, weights=weights)
    schema = cohort_schema(leads)
    screened = map_batches(timelines, partial(_screened, design, draw), schema).persist()
    try:
        applies = matching.enabled and design.labels is None and draw is not None
        unmatched, summaries = match_leads(screened, design, matching if applies else None)
        yield Cohort(map_batches(screened, partial(_marked, unmatched), schema), summaries)
    finally:
        screened.unpersist()


def _calibrated_weights(timelines: "DataFrame", design: Design, share: float) -> DurationWeights | None:
    found = map_batches(timelines, partial(_durations, design, share), _DURATIONS).toArrow()
    key, is_positive, duration = (found[name].to_numpy() for name in _DURATIONS.names)
    if not is_positive.any():
        return None
    return calibrate(duration[is_positive], key[~is_positive], duration[~is_positive])


def _durations(design: Design, share: float, timelines: pa.Table) -> Iterator[pa.Table]:
    """The positives' lookup durations, and those open to a sample of negatives."""
    sampled = uniform(timelines["user_key"].to_numpy(), design.seed, "calibration") < share
    wanted = sampled | Candidates(timelines, design).is_case if share < 1 else sampled
    if not wanted.any():
        return
    candidates = Candidates(timelines.filter(wanted), design)
    leads = design.settings.lead_weeks
    statuses = [candidates.at(candidates.index_at - lead * WEEK).status for lead in leads]
    positive = np.flatnonzero((np.array(statuses) == Status.positive).any(axis=0))
    lasted = candidates.index_at[positive] - leads[0] * WEEK - candidates.origin[positive]
    user, _, offered = session_choices(candidates)
    usable = offered >= design.settings.min_lookup_days * DAY
    for is_positive, users, duration in ((True, positive, lasted), (False, user[usable], offered[usable])):
        yield pa.table([candidates.key[users], np.full(len(users), is_positive), duration], schema=_DURATIONS)


def _late_weight(timelines: "DataFrame", design: Design) -> float:
    found = map_batches(timelines, partial(_cases_choices, design), _DATE_CHOICES).toArrow()
    within, after, is_late = (
        column.to_numpy()
        for column in found.sort_by([("within", "ascending"), ("after", "ascending")]).columns
    )
    return late_date_weight(within, after, int(is_late.sum()))


def _cases_choices(design: Design, timelines: pa.Table) -> Iterator[pa.Table]:
    candidates = Candidates(timelines, design)
    _, _, within, after = case_date_choices(candidates)
    choices = pa.table(
        [within, after, candidates.index_at > candidates.history.last_time()], schema=_DATE_CHOICES
    )
    yield choices.filter(candidates.is_case & (candidates.index_at >= candidates.origin))


def _screened(design: Design, draw: Draw | None, timelines: pa.Table) -> Iterator[pa.Table]:
    candidates = Candidates(timelines, design)
    index_at = candidates.index_at if draw is None else draw(candidates)
    # With no positives, negatives get no index, so the rules that need a cut-off do not run.
    unindexed = candidates.needs_index & (draw is None)

    statements = candidates.history.statements
    columns = {name: timelines[name] for name in ("user_id", "user_key", "queries", "sessions")}
    columns |= {"is_case": candidates.is_case, "index_at": to_times(index_at)}
    columns |= {"statement": statements.pattern, "treated": statements.last_treatment > index_at}
    for lead in design.settings.lead_weeks:
        status, start, queries = candidates.at(index_at - lead * WEEK)
        status[unindexed] = Status.negative
        columns[f"status_{lead}"] = _STATUS_NAMES.take(status)
        columns[f"lookup_start_{lead}"] = to_times(np.where(status == Status.no_symptom, NEVER, start))
        columns[f"lookup_queries_{lead}"] = queries
    yield pa.table(columns)


def _marked(unmatched: dict[int, Ints], cohort: pa.Table) -> Iterator[pa.Table]:
    columns = dict(zip(cohort.column_names, cohort.columns, strict=True))
    for lead, keys in unmatched.items():
        removed = np.zeros(cohort.num_rows, np.bool_)
        removed[look_up(keys, cohort["user_key"].to_numpy())[0]] = True
        columns[f"status_{lead}"] = pc.if_else(removed, Status.unmatched.name, columns[f"status_{lead}"])
    yield pa.table(columns)
