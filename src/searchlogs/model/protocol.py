"""What a kind of model is. CONTRIBUTING.md shows how to add one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from searchlogs.model.selection import Selection
from searchlogs.segments import Bools, Floats, Ints
from searchlogs.settings.study import ModelSettings

# A row for each user, and a column for each of the model's features.
Inputs = NDArray[np.float32]


class Model(Protocol):
    @classmethod
    def fit(
        cls, inputs: Inputs, label: Bools, weight: Floats, selection: Selection, settings: ModelSettings
    ) -> Self:
        """On one thread, and with the same result every time."""

    @property
    def gains(self) -> Floats:
        """How much each input lowered the training loss."""

    def evidence(self, inputs: Inputs) -> Floats:
        """What each row adds to the prior log odds, whichever rows share its batch."""

    def saved(self, names: Sequence[str]) -> dict[str, Any]:
        """Plain JSON. `names` are those of its inputs."""

    @classmethod
    def restored(cls, saved: Mapping[str, Any], names: Sequence[str], gains: Floats) -> Self: ...


class Fitted(NamedTuple):
    # Its inputs' places in the catalogue.
    columns: Ints
    model: Model


def prior_log_odds(positives: float, negatives: float) -> float:
    return float(np.log(max(positives, 0.5) / max(negatives, 0.5)))


def probabilities(evidence: Floats, prior: float) -> Floats:
    """Log odds beyond 20 are squeezed, not cut, so that the order survives and no score is 0 or 1."""
    odds = evidence + prior
    excess = np.maximum(np.abs(odds) - 20, 0)
    chances: Floats = 1 / (1 + np.exp(np.sign(odds) * (excess - np.log1p(excess)) - odds))
    return chances
