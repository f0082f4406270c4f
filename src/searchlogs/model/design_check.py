"""The leak check whose model sees how people were watched, and nothing that they searched for."""

import numpy as np

from searchlogs.cohort.circumstances import Circumstances
from searchlogs.features.demographics import Given
from searchlogs.hashing import uniform
from searchlogs.model.boosting import Boosting
from searchlogs.model.protocol import probabilities
from searchlogs.model.selection import Selection
from searchlogs.model.training import Trial
from searchlogs.segments import Floats, Ints
from searchlogs.settings.study import Settings


def design_scores(
    circumstances: Circumstances, given: dict[str, Given], keys: Ints, trial: Trial, settings: Settings
) -> Floats:
    """A held-out score for each member, or NaN. A sample of the negatives is enough for an AUROC.

    Dates are no features, or any model trained on the stored ones could learn the calendar.
    """
    users = np.flatnonzero(trial.users)
    known = [np.isin(keys[users], each.key) for each in given.values()]
    inputs = np.column_stack([*circumstances.columns.values(), *known]).astype(np.float32)
    luck = uniform(keys[users], settings.seed, "design")
    drawn = trial.label[users] | (luck * len(users) < settings.model.sampled_negatives)
    users, inputs = users[drawn], inputs[drawn]
    label, weight, columns = trial.label[users], trial.weight[users], np.arange(inputs.shape[1])
    scores = np.full(len(keys), np.nan)
    for fold in np.unique(trial.fold[users]):
        rest = trial.fold[users] != fold
        if rest.any():
            model = Boosting.fit(
                inputs[rest],
                label[rest],
                weight[rest],
                Selection(columns, columns[:0], columns),
                settings.model,
            )
            scores[users[~rest]] = probabilities(model.evidence(inputs[~rest]), trial.prior)
    return scores
