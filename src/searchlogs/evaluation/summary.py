"""Everything that is reported of one set of held-out scores."""

import numpy as np

from searchlogs.evaluation import roc
from searchlogs.evaluation.delong import Placements, is_above_chance
from searchlogs.evaluation.intervals import tpr_interval
from searchlogs.evaluation.scored import Json, Ranking, Scored
from searchlogs.settings.evaluation import EvaluationSettings


def summarise(scored: Scored, settings: EvaluationSettings) -> Json:
    ranking = scored.ranking
    return {
        **discrimination(ranking),
        "unweighted_auroc": roc.area(ranking)
        if scored.weight is None
        else roc.auroc(scored.label, scored.score),
        "partial_auroc": _partial_auroc(ranking),
        "partial_auroc_fpr": roc.PARTIAL_FPR,
        "prevalence": settings.prevalence,
        "tpr_at_fpr": [_operating_point(ranking, fpr, settings.prevalence) for fpr in settings.fprs],
        "per_fold": _per_fold(scored, settings),
        "roc": roc.curve(ranking),
    }


def discrimination(ranking: Ranking) -> Json:
    cases, controls = ranking.positives, ranking.negatives
    auroc, placements = roc.area(ranking), Placements.of(ranking)
    return {
        "positives": len(cases),
        "negatives": len(controls),
        "effective_positives": cases.size,
        "effective_negatives": controls.size,
        "auroc": auroc,
        "auroc_interval": placements.interval if placements else None,
        "above_chance": auroc is not None and is_above_chance(auroc, cases.size, controls.size),
    }


def _partial_auroc(ranking: Ranking) -> float | None:
    if round(ranking.negatives.size, 6) < roc.negatives_needed(roc.PARTIAL_FPR):
        return None
    return roc.partial_area(ranking, roc.PARTIAL_FPR)


def _operating_point(ranking: Ranking, fpr: float, prevalence: float | None) -> Json:
    point: Json = {"fpr": fpr, "negatives_needed": roc.negatives_needed(fpr)}
    threshold = roc.threshold_at_fpr(ranking.negatives, fpr)
    point |= dict.fromkeys(("tpr", "interval", "threshold", "fpr_reached", "true_alerts", "false_alerts"))
    point |= dict.fromkeys(("ppv", "ppv_at_prevalence", "ppv_at_prevalence_interval"))
    tpr = ranking.positives.share_above(threshold)
    if threshold is None or tpr is None:
        return point
    true_alerts, false_alerts = (
        ranking.positives.count_above(threshold),
        ranking.negatives.count_above(threshold),
    )
    point |= {
        "tpr": tpr,
        "interval": tpr_interval(ranking, fpr),
        "threshold": threshold,
        "fpr_reached": ranking.negatives.share_above(threshold),
        "true_alerts": true_alerts,
        "false_alerts": false_alerts,
    }
    if prevalence is None:
        return point
    # The target FPR, since the one reached can be zero by luck, which would promise a PPV of 1.
    ppv, *interval = (
        prevalence * rate / (prevalence * rate + (1 - prevalence) * fpr) for rate in (tpr, *point["interval"])
    )
    alerts = true_alerts + false_alerts
    return point | {
        "ppv": true_alerts / alerts if alerts else None,
        "ppv_at_prevalence": ppv,
        "ppv_at_prevalence_interval": interval,
    }


def _per_fold(scored: Scored, settings: EvaluationSettings) -> list[Json]:
    pooled = scored.ranking
    thresholds = {fpr: roc.threshold_at_fpr(pooled.negatives, fpr) for fpr in settings.fprs}
    rows = []
    for fold in np.unique(scored.fold):
        ranking = pooled.select(scored.fold == fold)
        rows.append(
            {
                "fold": int(fold),
                "positives": len(ranking.positives),
                "negatives": len(ranking.negatives),
                "auroc": roc.area(ranking),
                "partial_auroc": _partial_auroc(ranking),
                "tpr_at_fpr": [
                    {"fpr": fpr, "tpr": ranking.positives.share_above(thresholds[fpr])}
                    for fpr in settings.fprs
                ],
            }
        )
    return rows
