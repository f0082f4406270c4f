"""How well predicted topics agree with a labelled sample."""

import numpy as np
from numpy.typing import NDArray
from sources import Sample

from searchlogs.topics import HEALTH


def score(sample: Sample, predicted: NDArray[np.integer]) -> dict[str, float]:
    """Accuracies are over queries that have a topic, except `all`, where "none" is an answer like any other."""
    best = np.array([codes[0] for codes in sample.codes])
    accepted = np.array([code in codes for code, codes in zip(predicted, sample.codes, strict=True)])
    judged = best > 0
    health_hits = np.sum((predicted == HEALTH) & (best == HEALTH))
    said_health, is_health = np.sum(predicted == HEALTH), np.sum(best == HEALTH)
    return {
        "acceptable": accepted[judged].mean(),
        "best": (predicted == best)[judged].mean(),
        "all": accepted.mean(),
        "health precision": health_hits / max(said_health, 1),
        "health recall": health_hits / is_health,
        "others called health": np.mean(predicted[best != HEALTH] == HEALTH),
        "health F1": 2 * health_hits / (said_health + is_health),
    }


def describe(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
