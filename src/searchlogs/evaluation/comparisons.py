"""Several models against a baseline, with paired t-tests across folds (Tables 3, 5 and 7)."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import stdtr

from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.summary import summarise
from searchlogs.settings.evaluation import EvaluationSettings

# Differences that agree to within rounding have no spread to test against.
_NO_SPREAD = 1e-12


def compare(baseline: Scored, others: Mapping[str, Scored], settings: EvaluationSettings) -> list[Json]:
    """A row for each of `others`, which score the baseline's users in the same order."""
    reference = summarise(baseline, settings)
    rows = []
    for name, scored in others.items():
        if not (np.array_equal(scored.label, baseline.label) and np.array_equal(scored.fold, baseline.fold)):
            raise ValueError(f"{name} does not have the baseline's users and folds.")
        is_baseline = np.array_equal(scored.score, baseline.score)
        rows.append(_row(name, reference if is_baseline else summarise(scored, settings), reference))
    return rows


def compare_unpaired_users(by_lead: Mapping[int, Scored], settings: EvaluationSettings) -> list[Json]:
    """Each lead against the first. Their users differ, so it is the subsets in `fold` that are paired."""
    summaries = {lead: summarise(scored, settings) for lead, scored in by_lead.items()}
    reference: Json = next(iter(summaries.values()), {})
    return [
        {"lead_weeks": int(lead), **_row(str(lead), summary, reference)}
        for lead, summary in summaries.items()
    ]


def paired_t_test(values: Mapping[int, float | None], baseline: Mapping[int, float | None]) -> Json:
    """Two-sided, over the folds in which both were measured."""
    pairs = [(value, baseline.get(fold)) for fold, value in values.items()]
    differences = np.array([a - b for a, b in pairs if a is not None and b is not None])
    folds = len(differences)
    test: Json = {"folds": folds, "difference": float(differences.mean()) if folds else None}
    if folds < 2 or differences.std() < _NO_SPREAD:
        return test | {"t": None, "p": None}
    t = float(differences.mean() / differences.std(ddof=1) * math.sqrt(folds))
    return test | {"t": t, "p": float(2 * stdtr(folds - 1, -abs(t)))}


def _row(name: str, summary: Json, reference: Json) -> Json:
    return {"name": name, **summary, "tests": None if summary is reference else _tests(summary, reference)}


def _tests(summary: Json, reference: Json) -> Json:
    sides = (summary["per_fold"], reference["per_fold"])

    def of_area(key: str) -> Json:
        return paired_t_test(*({row["fold"]: row[key] for row in side} for side in sides))

    def of_tpr(at: int) -> Json:
        return paired_t_test(*({row["fold"]: row["tpr_at_fpr"][at]["tpr"] for row in side} for side in sides))

    return {
        "auroc": of_area("auroc"),
        "partial_auroc": of_area("partial_auroc"),
        "tpr_at_fpr": [{"fpr": point["fpr"], **of_tpr(at)} for at, point in enumerate(summary["tpr_at_fpr"])],
    }
