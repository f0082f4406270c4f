"""Array types and random draws that the simulator's parts share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Positions = NDArray[np.int32]  # in an Arrow array
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY


def choose(rng: np.random.Generator, weights: ArrayLike, size: int) -> Ints:
    """Positions in `weights`, each drawn in proportion to its weight."""
    edges: Floats = np.cumsum(weights)
    return np.searchsorted(edges, rng.uniform(0, float(edges[-1]), size), side="right")


def owners(counts: Ints) -> Ints:
    """For runs of these lengths laid end to end, the run that each item is in."""
    return np.repeat(np.arange(len(counts)), counts)


def run_starts(counts: Ints) -> Ints:
    return np.cumsum(counts) - counts
