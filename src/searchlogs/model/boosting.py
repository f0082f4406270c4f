"""One LightGBM fit, with settings that stay stable when positives are rare."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from searchlogs.model.selection import Selection
from searchlogs.segments import Bools, Floats, Ints
from searchlogs.settings.study import ModelSettings

if TYPE_CHECKING:
    import lightgbm

_POSITIVES_FOR_ALL_TREES = 200
_FEWEST_TREES = 30


@dataclass(frozen=True)
class Trees:
    columns: Ints
    # LightGBM's own text format.
    text: str

    def evidence(self, inputs: NDArray[np.float32]) -> Floats:
        """What each row adds to the prior log odds. `inputs` holds just `columns`."""
        if len(inputs) == 0:
            return np.zeros(0)
        return np.asarray(_booster(self.text).predict(inputs, raw_score=True, num_threads=1))

    def gains(self) -> Floats:
        return np.asarray(_booster(self.text).feature_importance("gain"), np.float64)


def prior_log_odds(positives: float, negatives: float) -> float:
    return float(np.log(max(positives, 0.5) / max(negatives, 0.5)))


def fit_trees(
    inputs: NDArray[np.float32], label: Bools, weight: Floats, selection: Selection, settings: ModelSettings
) -> Trees:
    import lightgbm

    parameters = {
        "objective": "binary",
        "num_leaves": settings.leaves,
        "learning_rate": settings.learning_rate,
        # With LightGBM's defaults, a leaf of rare positives takes a huge step and training diverges.
        "max_delta_step": 1,
        "lambda_l2": settings.l2,
        # LightGBM estimates a leaf's rows from its Hessians, which are tiny here, so any
        # minimum would shut out a flag that a few dozen positives share.
        "min_data_in_leaf": 0,
        "min_sum_hessian_in_leaf": 1e-6,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "bin_construct_sample_cnt": len(label),
        "max_bin": 63,
        "feature_fraction": 0.5,
        "monotone_constraints": (selection.constraints * settings.monotone).tolist(),
        "force_col_wise": True,
        "deterministic": True,
        # Folds are fitted side by side instead, and the result does not depend on the machine's cores.
        "num_threads": 1,
        "verbosity": -1,
    }
    # The prior stays outside the trees: pooled folds then share one baseline, whatever each one's share of positives.
    prior = prior_log_odds(weight[label].sum(), weight[~label].sum())
    data = lightgbm.Dataset(
        inputs, label.astype(np.float32), weight=weight, init_score=np.full(len(label), prior)
    )
    trees = settings.trees * min(1, label.sum() / _POSITIVES_FOR_ALL_TREES)
    booster = lightgbm.train(parameters, data, int(max(trees, min(_FEWEST_TREES, settings.trees))))
    return Trees(selection.columns, booster.model_to_string())


def probabilities(evidence: Floats, prior: float) -> Floats:
    """In double precision these keep the order of the margins, up to odds of 10¹³ to 1."""
    chances: Floats = 1 / (1 + np.exp(-np.clip(evidence + prior, -600, 30)))
    return chances


@lru_cache(maxsize=256)
def _booster(text: str) -> "lightgbm.Booster":
    import lightgbm

    return lightgbm.Booster(model_str=text)
