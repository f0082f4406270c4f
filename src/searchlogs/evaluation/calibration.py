"""Whether scores can be read as probabilities, in the cohort and at a stated prevalence."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from searchlogs.evaluation.intervals import proportion_interval
from searchlogs.evaluation.scored import Json, Ranking, Scored, Side
from searchlogs.segments import Floats
from searchlogs.settings.evaluation import EvaluationSettings

_MAX_BINS = 10
_POSITIVES_PER_BIN = 20


def calibration(scored: Scored, settings: EvaluationSettings) -> Json:
    ranking = scored.ranking
    if not ranking.has_both_classes:
        return {"not_measured": "Calibration needs both positives and negatives."}
    edges = _bin_edges(ranking)
    found = {"cohort": _at_prevalence(ranking, edges, len(ranking.positives) / len(scored.label))}
    if settings.prevalence is not None:
        found["corrected"] = _at_prevalence(ranking, edges, settings.prevalence)
    return found


def _bin_edges(ranking: Ranking) -> Floats:
    """Bins that expect equal numbers of positives: deciles of users would put nearly all in the last."""
    bins = int(np.clip(len(ranking.positives) // _POSITIVES_PER_BIN, 1, _MAX_BINS))
    # A stable sort merges two sorted runs in linear time.
    scores = np.sort(np.concatenate([ranking.positives.scores, ranking.negatives.scores]), kind="stable")
    expected = np.cumsum(scores)
    inner = scores[np.searchsorted(expected, expected[-1] * np.arange(1, bins) / bins)]
    return np.append(np.unique(np.append(scores[0], inner)), np.inf)


def _at_prevalence(ranking: Ranking, edges: Floats, prevalence: float) -> Json:
    # How many of the population's negatives each one in the cohort stands for.
    weight = len(ranking.positives) / len(ranking.negatives) * (1 - prevalence) / prevalence

    def corrected(probability: Floats) -> Floats:
        return probability / (probability + weight * (1 - probability))

    # Each class's weights average 1, so that the two keep their shares of the cohort.
    positives, negatives = (
        Side(side.scores, side.weights / side.weights.mean(), side.rows)
        for side in (ranking.positives, ranking.negatives)
    )

    def mean(cases: Side, controls: Side, loss: Callable[[Floats, int], Floats]) -> float:
        totals = [
            side.weights @ loss(corrected(side.scores), label) for side, label in ((cases, 1), (controls, 0))
        ]
        return float((totals[0] + weight * totals[1]) / (cases.running[-1] + weight * controls.running[-1]))

    bins = []
    for bounds in pairwise(edges):
        cases, controls = (
            side[slice(*np.searchsorted(side.scores, bounds))] for side in (positives, negatives)
        )
        users, share = (
            len(cases) + len(controls),
            cases.running[-1] / (cases.running[-1] + controls.running[-1]),
        )
        size = cases.size + controls.size
        observed, *interval = corrected(np.array([share, *proportion_interval(share * size, size)]))
        bins.append(
            {
                "users": users,
                "positives": len(cases),
                "predicted": mean(cases, controls, lambda chance, _: chance),
                "observed": float(observed),
                "interval": [float(bound) for bound in interval],
            }
        )
    brier = mean(positives, negatives, lambda chance, label: (label - chance) ** 2)
    return {
        "prevalence": prevalence,
        "mean_predicted": mean(positives, negatives, lambda chance, _: chance),
        "brier": brier,
        "brier_skill": 1 - brier / (prevalence * (1 - prevalence)),
        "bins": bins,
    }
