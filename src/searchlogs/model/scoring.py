"""Scoring everyone who is eligible on a date, from what came before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from searchlogs.cohort.screening import Candidates, Design
from searchlogs.features.build import slices
from searchlogs.features.catalogue import Vocabulary
from searchlogs.features.demographics import Demographics
from searchlogs.features.extraction import extract
from searchlogs.features.matrix import model_inputs, to_bytes
from searchlogs.features.spans import Activity, Spans
from searchlogs.frames import map_batches
from searchlogs.hashing import uniform
from searchlogs.model.boosting import Trees, probabilities
from searchlogs.schemas import Status, from_times
from searchlogs.segments import DAY
from searchlogs.timelines.merging import timelines_before

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SCORED = pa.schema(
    [
        ("user_id", pa.string()),
        ("user_key", pa.int64()),
        ("moment", pa.int64()),
        ("score", pa.float64()),
        # The model's inputs as float32 bytes, for the users whose drift is watched.
        ("inputs", pa.binary()),
    ]
)


@dataclass(frozen=True)
class Scorer:
    design: Design
    vocabulary: Vocabulary
    demographics: Demographics
    trees: Trees
    prior: float
    longest_lookup: int
    active_days: int


def score_users(
    timelines: "DataFrame",
    scorer: Scorer,
    moment: int,
    watched_share: float = 0,
    reference: int | None = None,
) -> pa.Table:
    """Scores at `moment`. A share of users also gives its inputs, then and at the `reference` moment."""
    work = partial(_scored, scorer, moment, watched_share, reference)
    return map_batches(timelines, work, SCORED).toArrow().sort_by("user_key")


def _scored(
    scorer: Scorer, moment: int, watched_share: float, reference: int | None, timelines: pa.Table
) -> Iterator[pa.Table]:
    yield from _scored_at(scorer, moment, watched_share, timelines)
    if reference is not None and reference != moment:
        yield from _scored_at(
            scorer, reference, watched_share, timelines.filter(_watched(timelines, watched_share))
        )


def _watched(timelines: pa.Table, share: float) -> pa.Array:
    return pa.array(uniform(timelines["user_key"].to_numpy(), 0, "drift") < share)


def _scored_at(scorer: Scorer, moment: int, watched_share: float, timelines: pa.Table) -> Iterator[pa.Table]:
    design = scorer.design.for_scoring_at(moment)
    recent = from_times(timelines["last_at"]) >= moment - scorer.active_days * DAY
    known = timelines_before(design.rules, moment, timelines.filter(recent))
    candidates = Candidates(known, design)
    eligible = candidates.at(np.full(known.num_rows, moment)).status == Status.negative
    eligible &= candidates.history.last_time() >= moment - scorer.active_days * DAY
    for part in slices(known.filter(eligible)):
        candidates, cutoff = Candidates(part, design), np.full(part.num_rows, moment)
        # The model has seen no longer period, so it gets the most recent part.
        start = np.maximum(design.lookup_start(candidates.origin, cutoff), moment - scorer.longest_lookup)
        activity = Activity(candidates.history, len(scorer.vocabulary.symptoms))
        periods = Spans(activity, np.arange(part.num_rows), start, cutoff)
        matrix = extract(scorer.vocabulary, periods, candidates.key, scorer.demographics)
        inputs = model_inputs(matrix, scorer.trees.columns)
        watched = pa.array(np.arange(len(inputs)), mask=~np.asarray(_watched(part, watched_share)))
        score = probabilities(scorer.trees.evidence(inputs), scorer.prior)
        yield pa.table(
            [part["user_id"], candidates.key, cutoff, score, to_bytes(inputs).take(watched)],
            names=SCORED.names,
        )
