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
        "partial_auroc": _partial_auroc(ranking),
        "partial_auroc_fpr": roc.PARTIAL_FPR,
        "prevalence": settings.prevalence,
        "tpr_at_fpr": [_operating_point(ranking, fpr, settings.prevalence) for fpr in settings.fprs],
        "per_fold": _per_fold(scored, settings),
        "roc": roc.curve(ranking),
    }


def discrimination(ranking: Ranking) -> Json:
    positives, negatives = len(ranking.positives), len(ranking.negatives)
    auroc, placements = roc.area(ranking), Placements.of(ranking)
    return {
        "positives": positives,
        "negatives": negatives,
        "auroc": auroc,
        "auroc_interval": placements.interval if placements else None,
        "above_chance": auroc is not None and is_above_chance(auroc, positives, negatives),
    }


def _partial_auroc(ranking: Ranking) -> float | None:
    if len(ranking.negatives) < roc.negatives_needed(roc.PARTIAL_FPR):
        return None
    return roc.partial_area(ranking, roc.PARTIAL_FPR)


def _operating_point(ranking: Ranking, fpr: float, prevalence: float) -> Json:
    point: Json = {"fpr": fpr, "negatives_needed": roc.negatives_needed(fpr)}
    threshold = roc.threshold_of_sorted(ranking.negatives, fpr)
    if threshold is None or not ranking.has_both_classes:
        unmeasured = ("tpr", "interval", "threshold", "fpr_reached", "true_alerts", "false_alerts")
        return point | dict.fromkeys((*unmeasured, "ppv", "ppv_at_prevalence", "ppv_at_prevalence_interval"))

    def ppv_at_prevalence(tpr: float) -> float:
        # The target FPR, since the one reached can be zero by luck, which would promise a PPV of 1.
        return prevalence * tpr / (prevalence * tpr + (1 - prevalence) * fpr)

    true_alerts = roc.count_above(ranking.positives, threshold)
    false_alerts = roc.count_above(ranking.negatives, threshold)
    alerts = true_alerts + false_alerts
    tpr, interval = true_alerts / len(ranking.positives), tpr_interval(ranking, fpr)
    return point | {
        "tpr": tpr,
        "interval": interval,
        "threshold": threshold,
        "fpr_reached": false_alerts / len(ranking.negatives),
        "true_alerts": true_alerts,
        "false_alerts": false_alerts,
        "ppv": true_alerts / alerts if alerts else None,
        "ppv_at_prevalence": ppv_at_prevalence(tpr),
        "ppv_at_prevalence_interval": [ppv_at_prevalence(bound) for bound in interval],
    }


def _per_fold(scored: Scored, settings: EvaluationSettings) -> list[Json]:
    pooled = scored.ranking
    thresholds = {fpr: roc.threshold_of_sorted(pooled.negatives, fpr) for fpr in settings.fprs}
    positive_folds, negative_folds = scored.fold[pooled.positive_rows], scored.fold[pooled.negative_rows]
    rows = []
    for fold in np.unique(scored.fold):
        ranking = pooled.select(positive_folds == fold, negative_folds == fold)
        rows.append(
            {
                "fold": int(fold),
                "positives": len(ranking.positives),
                "negatives": len(ranking.negatives),
                "auroc": roc.area(ranking),
                "partial_auroc": _partial_auroc(ranking),
                "tpr_at_fpr": [
                    {"fpr": fpr, "tpr": roc.share_above(ranking.positives, thresholds[fpr])}
                    for fpr in settings.fprs
                ],
            }
        )
    return rows
