"""The default model: a logistic sum, and LightGBM's trees on top, set to stay stable when positives are rare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from searchlogs.model.protocol import Inputs, prior_log_odds, probabilities
from searchlogs.model.selection import Selection
from searchlogs.segments import Bools, Floats, Ints
from searchlogs.settings.study import ModelSettings

if TYPE_CHECKING:
    import lightgbm

_INVERSE_PENALTY = 0.5
_CAP_QUANTILE = 0.995
_POSITIVES_FOR_ALL_TREES = 300
_FEWEST_TREES = 15


@dataclass(frozen=True)
class Boosting:
    start: "Additive"
    # The trees read the starting score, and then these inputs.
    places: Ints
    # LightGBM's own text format.
    text: str
    gains: Floats

    @classmethod
    def fit(
        cls, inputs: Inputs, label: Bools, weight: Floats, selection: Selection, settings: ModelSettings
    ) -> Self:
        import lightgbm

        # The prior stays outside the model: pooled folds then share one baseline, whatever their positives.
        prior = prior_log_odds(weight[label].sum(), weight[~label].sum())
        additive = _fit_additive(inputs, selection.additive, label, weight, prior)
        start = additive.evidence(inputs)
        data = lightgbm.Dataset(
            _tree_inputs(start, inputs, selection.for_trees),
            label.astype(np.float32),
            weight=weight,
            init_score=start + prior,
        )
        trees = settings.trees * min(1, label.sum() / _POSITIVES_FOR_ALL_TREES)
        booster = lightgbm.train(
            _parameters(settings, len(label)), data, int(max(trees, min(_FEWEST_TREES, settings.trees)))
        )

        gains, chance = np.zeros(len(selection.columns)), probabilities(start, prior)
        gains[additive.places] = additive.gains(inputs, weight * chance * (1 - chance))
        gains[selection.for_trees] += booster.feature_importance("gain")[1:]
        return cls(additive, selection.for_trees, booster.model_to_string(), gains)

    def evidence(self, inputs: Inputs) -> Floats:
        start = self.start.evidence(inputs)
        if len(inputs) == 0:
            return start
        read = _tree_inputs(start, inputs, self.places)
        added: Floats = np.asarray(_booster(self.text).predict(read, raw_score=True, num_threads=1))
        return start + added

    def saved(self, names: Sequence[str]) -> dict[str, Any]:
        terms = zip(self.start.places, self.start.weights.tolist(), self.start.caps.tolist(), strict=True)
        return {
            "bias": self.start.bias,
            "terms": [
                {"feature": names[place], "weight": weight, "cap": cap} for place, weight, cap in terms
            ],
            "tree_features": [names[place] for place in self.places],
            "lightgbm": self.text,
        }

    @classmethod
    def restored(cls, saved: Mapping[str, Any], names: Sequence[str], gains: Floats) -> Self:
        summed, places = (
            np.array([names.index(name) for name in own], np.int64)
            for own in ([term["feature"] for term in saved["terms"]], saved["tree_features"])
        )
        caps, weights = np.array([[term["cap"], term["weight"]] for term in saved["terms"]]).reshape(-1, 2).T
        return cls(Additive(summed, caps, weights, saved["bias"]), places, saved["lightgbm"], gains)


@dataclass(frozen=True)
class Additive:
    """Early signs are many weak counts that add up. Trees need a split for each, and so more positives."""

    # Which of the model's inputs it reads.
    places: Ints
    # An input counts for no more than this, so that one obsessive searcher does not outrank everyone.
    caps: Floats
    weights: Floats
    bias: float

    def evidence(self, inputs: Inputs) -> Floats:
        # A matrix product rounds differently in batches of different sizes, which would break ties at random.
        terms = np.minimum(inputs.take(self.places, axis=1), self.caps, order="C")
        terms *= self.weights
        total: Floats = terms.sum(axis=1) + self.bias
        return total

    def gains(self, inputs: Inputs, curvature: Floats) -> Floats:
        """What each input takes off the loss, by the same second-order measure as a split's gain."""
        capped = np.minimum(inputs[:, self.places], self.caps)
        gains: Floats = self.weights**2 * (curvature @ (capped - curvature @ capped / curvature.sum()) ** 2)
        return gains


def _fit_additive(inputs: Inputs, places: Ints, label: Bools, weight: Floats, prior: float) -> Additive:
    """Its evidence is what a row adds to the `prior` log odds."""
    from sklearn.linear_model import LogisticRegression

    places = places[inputs[:, places].any(axis=0)]
    if len(places) == 0 or label.all() or not label.any():
        return Additive(places[:0], np.zeros(0), np.zeros(0), 0.0)
    chosen = inputs[:, places]
    # Each column's quantile among the values that it has. Those that it lacks sort last.
    ordered = np.sort(np.where(chosen == 0, np.inf, chosen), axis=0)
    at, columns = _CAP_QUANTILE * ((chosen != 0).sum(axis=0) - 1), np.arange(len(places))
    low, high = (ordered[rounded(at).astype(np.int64), columns] for rounded in (np.floor, np.ceil))
    caps = low + (high - low) * (at % 1)
    fitted = LogisticRegression(
        C=_INVERSE_PENALTY, solver="newton-cholesky", tol=1e-3 * label.sum() / weight.sum()
    )
    fitted.fit(np.minimum(chosen, caps), label, sample_weight=weight)
    return Additive(places, caps, fitted.coef_[0], float(fitted.intercept_[0]) - prior)


def _parameters(settings: ModelSettings, rows: int) -> dict[str, Any]:
    return {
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
        "bin_construct_sample_cnt": rows,
        "max_bin": 63,
        "feature_fraction": 0.5,
        "force_col_wise": True,
        "deterministic": True,
        # Folds are fitted side by side instead, and the result does not depend on the machine's cores.
        "num_threads": 1,
        "verbosity": -1,
    }


def _tree_inputs(start: Floats, inputs: Inputs, places: Ints) -> Inputs:
    return np.column_stack([start.astype(np.float32), inputs.take(places, axis=1)])


@lru_cache(maxsize=256)
def _booster(text: str) -> "lightgbm.Booster":
    import lightgbm

    return lightgbm.Booster(model_str=text)
