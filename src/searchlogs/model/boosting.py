"""One LightGBM fit, with settings that stay stable when positives are rare."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from searchlogs.model.additive import Additive, fit_additive
from searchlogs.model.selection import Selection
from searchlogs.segments import Bools, Floats, Ints
from searchlogs.settings.study import ModelSettings

if TYPE_CHECKING:
    import lightgbm

_POSITIVES_FOR_ALL_TREES = 300
_FEWEST_TREES = 15


@dataclass(frozen=True)
class Trees:
    # The features that make up its inputs.
    columns: Ints
    start: Additive
    # The trees read the starting score, and then these inputs.
    places: Ints
    # LightGBM's own text format.
    text: str
    # How much each input lowered the training loss.
    gains: Floats

    def evidence(self, inputs: NDArray[np.float32]) -> Floats:
        """What each row adds to the prior log odds. `inputs` holds just `columns`."""
        start = self.start.evidence(inputs)
        if len(inputs) == 0:
            return start
        read = _tree_inputs(start, inputs, self.places)
        added: Floats = np.asarray(_booster(self.text).predict(read, raw_score=True, num_threads=1))
        return start + added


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
        "max_delta_step": 2,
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
        "force_col_wise": True,
        "deterministic": True,
        # Folds are fitted side by side instead, and the result does not depend on the machine's cores.
        "num_threads": 1,
        "verbosity": -1,
    }
    # The prior stays outside the model: pooled folds then share one baseline, whatever each one's share of positives.
    prior = prior_log_odds(weight[label].sum(), weight[~label].sum())
    additive = fit_additive(inputs, selection.additive, label, weight, prior)
    start = additive.evidence(inputs)
    data = lightgbm.Dataset(
        _tree_inputs(start, inputs, selection.for_trees),
        label.astype(np.float32),
        weight=weight,
        init_score=start + prior,
    )
    trees = settings.trees * min(1, label.sum() / _POSITIVES_FOR_ALL_TREES)
    booster = lightgbm.train(parameters, data, int(max(trees, min(_FEWEST_TREES, settings.trees))))

    gains, chance = np.zeros(len(selection.columns)), probabilities(start, prior)
    gains[additive.places] = additive.gains(inputs, weight * chance * (1 - chance))
    gains[selection.for_trees] += booster.feature_importance("gain")[1:]
    return Trees(selection.columns, additive, selection.for_trees, booster.model_to_string(), gains)


def probabilities(evidence: Floats, prior: float) -> Floats:
    """Log odds beyond 20 are squeezed, not cut, so that the order survives and no score is 0 or 1."""
    odds = evidence + prior
    excess = np.maximum(np.abs(odds) - 20, 0)
    chances: Floats = 1 / (1 + np.exp(np.sign(odds) * (excess - np.log1p(excess)) - odds))
    return chances


def _tree_inputs(start: Floats, inputs: NDArray[np.float32], places: Ints) -> NDArray[np.float32]:
    return np.column_stack([start.astype(np.float32), inputs.take(places, axis=1)])


@lru_cache(maxsize=256)
def _booster(text: str) -> "lightgbm.Booster":
    import lightgbm

    return lightgbm.Booster(model_str=text)
