"""The users who need features, as a few small arrays that every task can hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from searchlogs.segments import Bools, Ints

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


@dataclass(frozen=True)
class Members:
    """Everyone who is eligible at some lead, in order of key."""

    key: Ints
    is_case: Bools
    index_at: Ints
    # For each lead, who is a positive or a matched negative.
    in_cohort: dict[int, Bools]
    # Who is eligible at the first lead, matched or not. Alert thresholds are set on these.
    eligible: Bools


def collect_members(cohort: "DataFrame", leads: Sequence[int]) -> Members:
    from pyspark.sql import functions as sql

    inside = [sql.col(f"status_{lead}").isin("positive", "negative") for lead in leads]
    eligible = inside[0] | (sql.col(f"status_{leads[0]}") == "unmatched")
    found = (
        cohort.where(sql.array_contains(sql.array(eligible, *inside), True) & sql.col("index_at").isNotNull())
        .select("user_key", "is_case", sql.unix_micros("index_at"), eligible, *inside)
        .toArrow()
    )
    order = np.argsort(found["user_key"].to_numpy())
    key, is_case, index_at, is_eligible, *at_lead = (column.to_numpy()[order] for column in found.columns)
    return Members(key, is_case, index_at, dict(zip(leads, at_lead, strict=True)), is_eligible)
