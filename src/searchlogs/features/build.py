"""The features stage: one pass over the timelines gives every lead's rows, with no shuffle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.cohort.members import Members
from searchlogs.cohort.screening import Design, lookup_origins
from searchlogs.features.catalogue import Vocabulary
from searchlogs.features.demographics import ESTIMATED, Demographics, Given
from searchlogs.features.estimator import INPUTS, Estimator, hashed_inputs
from searchlogs.features.extraction import extract
from searchlogs.features.matrix import from_lists, to_lists
from searchlogs.features.spans import Activity, Spans
from searchlogs.frames import map_batches
from searchlogs.hashing import uniform
from searchlogs.schemas import FEATURES, from_times
from searchlogs.segments import WEEK, Bools, Ints, look_up
from searchlogs.timelines.history import History

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Small enough that a slice's arrays stay in the processor's cache, large enough that Python's overhead vanishes.
_SLICE_BYTES = 12 << 20
_SLICE_USERS = 8000
_ESTIMATOR_USERS = 10_000
_INPUT_ROWS = pa.schema([FEATURES.field(name) for name in ("user_key", "lead_weeks", "indices", "values")])


@dataclass(frozen=True)
class FeaturePlan:
    design: Design
    vocabulary: Vocabulary
    members: Members
    demographics: dict[int, Demographics]
    # For each lead, who gets a row. Those outside that lead's cohort go to the "extra" part.
    wanted: dict[int, Bools]


def build_features(timelines: "DataFrame", plan: FeaturePlan) -> "DataFrame":
    return map_batches(timelines, partial(_rows, plan), FEATURES)


def slices(timelines: pa.Table) -> Iterator[pa.Table]:
    cost = np.maximum(pc.binary_length(timelines["records"]).to_numpy(), _SLICE_BYTES // _SLICE_USERS)
    starts = np.flatnonzero(np.diff(np.cumsum(cost, dtype=np.int64) // _SLICE_BYTES, prepend=-1))
    for start, length in zip(starts, np.diff(starts, append=timelines.num_rows), strict=True):
        yield timelines.slice(start, length)


def _rows(plan: FeaturePlan, timelines: pa.Table) -> Iterator[pa.Table]:
    members = plan.members
    rows, member = look_up(members.key, timelines["user_key"].to_numpy())
    needed = np.logical_or.reduce([wanted[member] for wanted in plan.wanted.values()])
    for part in slices(timelines.select(["user_id", "user_key", "records"]).take(rows[needed])):
        keys = part["user_key"].to_numpy()
        member = np.searchsorted(members.key, keys)
        history = History(part, plan.design.rules)
        activity = Activity(history, len(plan.vocabulary.symptoms))
        origin = lookup_origins(history, plan.design)
        for lead, wanted in plan.wanted.items():
            users = np.flatnonzero(wanted[member])
            if len(users) == 0:
                continue
            cutoff = members.index_at[member[users]] - lead * WEEK
            periods = Spans(activity, users, plan.design.lookup_start(origin[users], cutoff), cutoff)
            yield pa.table(
                {
                    "user_id": part["user_id"].take(users),
                    "user_key": keys[users],
                    "label": members.is_case[member[users]].astype(np.int8),
                    **to_lists(extract(plan.vocabulary, periods, keys[users], plan.demographics[lead])),
                    "part": pc.if_else(members.in_cohort[lead][member[users]], "cohort", "extra"),
                    "lead_weeks": np.full(len(users), lead),
                }
            )


def fit_estimators(
    timelines: "DataFrame", cohort: "DataFrame", design: Design, given: dict[str, Given], min_known: int
) -> dict[int, dict[str, Estimator]]:
    """For each lead, estimators learnt from users who are not cases, so that they cannot learn the disease."""
    leads = design.settings.lead_weeks
    estimators: dict[int, dict[str, Estimator]] = {lead: {} for lead in leads}
    teachers = {
        name: given[name] for name in ESTIMATED if name in given and len(given[name].key) >= min_known
    }
    if not teachers:
        return estimators
    sampled = [
        known.key[uniform(known.key, design.seed, "teachers") < _ESTIMATOR_USERS / len(known.key)]
        for known in teachers.values()
    ]
    keys = np.unique(np.concatenate(sampled))
    others = cohort.where(~cohort["is_case"] & (cohort["queries"] <= design.settings.max_queries))
    indexes = others.select("user_key", "index_at").toArrow()
    chosen = indexes.take(look_up(keys, indexes["user_key"].to_numpy())[0]).sort_by("user_key")
    work = partial(_input_rows, design, chosen["user_key"].to_numpy(), from_times(chosen["index_at"]))
    found = map_batches(timelines, work, _INPUT_ROWS).toArrow().sort_by("user_key")
    for lead in leads:
        table = found.filter(pc.field("lead_weeks") == lead)
        for name, known in teachers.items():
            rows, place = look_up(known.key, table["user_key"].to_numpy())
            if len(rows) >= min_known:
                inputs = from_lists(table, INPUTS)[rows]
                if fitted := Estimator.fit(inputs, known.key[place], known.value[place], ESTIMATED[name]):
                    estimators[lead][name] = fitted
    return estimators


def _input_rows(design: Design, keys: Ints, indexes: Ints, timelines: pa.Table) -> Iterator[pa.Table]:
    rows, place = look_up(keys, timelines["user_key"].to_numpy())
    if len(rows) == 0:
        return
    timelines, index_at = timelines.take(rows), indexes[place]
    history = History(timelines, design.rules)
    for lead in design.settings.lead_weeks:
        # Someone with no index is in no cohort, and all their history may teach.
        inputs = hashed_inputs(history, np.arange(history.users), index_at - lead * WEEK)
        columns = {
            "user_key": timelines["user_key"],
            "lead_weeks": np.full(history.users, lead),
            **to_lists(inputs),
        }
        yield pa.table(columns).filter(np.diff(inputs.indptr) > 0)
