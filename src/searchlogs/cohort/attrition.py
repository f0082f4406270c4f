"""Matching at each lead, and the account of who was left out. This runs on the driver only."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from searchlogs.cohort.matching import Group, matched
from searchlogs.cohort.screening import Design
from searchlogs.evaluation.balance import balance
from searchlogs.schemas import Status
from searchlogs.segments import DAY, WEEK, Ints
from searchlogs.settings.study import MatchingSettings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Each holds about 200 bytes for every eligible user.
_LEADS_AT_ONCE = 2
_VARIABLES = ("duration_days", "queries")
_WITH_LABELS = ("unlabelled", "no_logs", "short_lookup", "inactive", "positive", "negative")
_WITH_STATEMENTS = tuple(status.name for status in Status if status >= Status.automated)


def match_leads(
    screened: "DataFrame", design: Design, matching: MatchingSettings | None
) -> tuple[dict[int, Ints], list[dict[str, Any]]]:
    """The sorted keys of the negatives that each lead removes, and a summary of each lead."""
    leads = design.settings.lead_weeks
    counted = screened.groupBy(*[f"status_{lead}" for lead in leads]).count().collect()
    statuses = _WITH_STATEMENTS if design.labels is None else _WITH_LABELS
    unmatched = {}

    def at(lead: int) -> dict[str, Any]:
        attrition = dict.fromkeys(statuses, 0)
        for row in counted:
            attrition[row[f"status_{lead}"]] += row["count"]
        positives, negatives = _eligible(screened, lead)
        before = after = _balances(positives, negatives)
        result = {"applied": False, "passed": None, "kept_share": 1.0 if len(negatives.key) else None}
        if matching is not None and len(positives.key) and len(negatives.key):
            kept = matched(positives, negatives, matching, design.seed)
            unmatched[lead] = negatives.key[~kept]
            attrition.update(unmatched=int((~kept).sum()), negative=int(kept.sum()))
            after = _balances(positives, negatives.take(np.flatnonzero(kept)))
            passed = all(test["p"] >= matching.min_p for test in after.values())
            result = {"applied": True, "passed": passed, "kept_share": float(kept.mean())}
        return {
            "lead_weeks": lead,
            "attrition": attrition,
            "matching": {**result, "before": before, "after": after},
        }

    # One thread for each lead's sums, so that they do not depend on the machine's cores.
    with threadpool_limits(1), ThreadPoolExecutor(_LEADS_AT_ONCE) as pool:
        summaries = list(pool.map(at, leads))
    return unmatched, summaries


def _eligible(screened: "DataFrame", lead: int) -> tuple[Group, Group]:
    from pyspark.sql import functions as sql

    found = (
        screened.where(
            sql.col(f"status_{lead}").isin("positive", "negative") & sql.col("index_at").isNotNull()
        )
        .select(
            "user_key",
            "is_case",
            sql.unix_micros("index_at") - sql.unix_micros(f"lookup_start_{lead}"),
            f"lookup_queries_{lead}",
        )
        .toArrow()
    )
    key, is_case, until_index, queries = (column.to_numpy() for column in found.columns)
    everyone = Group(key, np.column_stack([(until_index - lead * WEEK) / DAY, queries]))
    # In order of key, so that the result does not depend on how the rows were partitioned.
    order = np.argsort(key)
    return everyone.take(order[is_case[order]]), everyone.take(order[~is_case[order]])


def _balances(positives: Group, negatives: Group) -> dict[str, Any]:
    return {
        name: balance(positives.values[:, i], negatives.values[:, i]) for i, name in enumerate(_VARIABLES)
    }
