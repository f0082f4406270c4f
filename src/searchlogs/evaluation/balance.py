"""How alike positives and negatives are in one quantity (Table 2)."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ks_2samp

from searchlogs.evaluation.scored import Json
from searchlogs.segments import Floats


def balance(positives: ArrayLike, negatives: ArrayLike) -> Json:
    cases, controls = np.asarray(positives, dtype=np.float64), np.asarray(negatives, dtype=np.float64)
    sides = _describe(cases), _describe(controls)
    # SciPy warns when its exact p rounds to just over 1, and then gives the asymptotic one.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        test = ks_2samp(cases, controls) if len(cases) and len(controls) else None
    return {
        "positives": sides[0],
        "negatives": sides[1],
        "d": None if test is None else float(test.statistic),
        "p": None if test is None else float(test.pvalue),
        "standardised_difference": _standardised_difference(*sides),
    }


def _describe(values: Floats) -> Json:
    return {
        "n": len(values),
        "mean": float(values.mean()) if len(values) else None,
        "sd": float(values.std(ddof=1)) if len(values) > 1 else None,
    }


def _standardised_difference(cases: Json, controls: Json) -> float | None:
    if cases["sd"] is None or controls["sd"] is None:
        return None
    spread = math.sqrt((cases["sd"] ** 2 + controls["sd"] ** 2) / 2)
    return float(cases["mean"] - controls["mean"]) / spread if spread else None
