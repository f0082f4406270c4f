"""Whether scores can be read as probabilities, in the cohort and at a stated prevalence."""

from itertools import pairwise

import numpy as np

from searchlogs.evaluation.intervals import proportion_interval
from searchlogs.evaluation.scored import Json, Ranking, Scored
from searchlogs.segments import Floats
from searchlogs.settings.evaluation import EvaluationSettings

_MAX_BINS = 10
_POSITIVES_PER_BIN = 20


def calibration(scored: Scored, settings: EvaluationSettings) -> Json:
    ranking = scored.ranking
    if not ranking.has_both_classes:
        return {"not_measured": "Calibration needs both positives and negatives."}
    edges = _bin_edges(ranking)
    return {
        "cohort": _at_prevalence(ranking, edges, len(ranking.positives) / len(scored.label)),
        "corrected": _at_prevalence(ranking, edges, settings.prevalence),
    }


def _bin_edges(ranking: Ranking) -> Floats:
    """Bins that expect equal numbers of positives: deciles of users would put nearly all in the last."""
    bins = int(np.clip(len(ranking.positives) // _POSITIVES_PER_BIN, 1, _MAX_BINS))
    # A stable sort merges two sorted runs in linear time.
    scores = np.sort(np.concatenate([ranking.positives, ranking.negatives]), kind="stable")
    expected = np.cumsum(scores)
    inner = scores[np.searchsorted(expected, expected[-1] * np.arange(1, bins) / bins)]
    return np.append(np.unique(np.append(scores[0], inner)), np.inf)


def _at_prevalence(ranking: Ranking, edges: Floats, prevalence: float) -> Json:
    # How many of the population's negatives each one in the cohort stands for.
    weight = len(ranking.positives) / len(ranking.negatives) * (1 - prevalence) / prevalence

    def corrected(probability: Floats) -> Floats:
        return probability / (probability + weight * (1 - probability))

    def mean(positives: Floats, negatives: Floats) -> float:
        return float(
            (positives.sum() + weight * negatives.sum()) / (len(positives) + weight * len(negatives))
        )

    positives, negatives = corrected(ranking.positives), corrected(ranking.negatives)
    bins = []
    for bounds in pairwise(edges):
        cases = positives[slice(*np.searchsorted(ranking.positives, bounds))]
        controls = negatives[slice(*np.searchsorted(ranking.negatives, bounds))]
        users = len(cases) + len(controls)
        observed, *interval = corrected(
            np.array([len(cases) / users, *proportion_interval(len(cases), users)])
        )
        bins.append(
            {
                "users": users,
                "positives": len(cases),
                "predicted": mean(cases, controls),
                "observed": float(observed),
                "interval": [float(bound) for bound in interval],
            }
        )
    brier = mean((1 - positives) ** 2, negatives**2)
    return {
        "prevalence": prevalence,
        "mean_predicted": mean(positives, negatives),
        "brier": brier,
        "brier_skill": 1 - brier / (prevalence * (1 - prevalence)),
        "bins": bins,
    }
