"""The models that a study trains at each lead: its own, and those of the experiments that are switched on."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from searchlogs.cohort.result import Members
from searchlogs.features.catalogue import Feature
from searchlogs.hashing import uniform
from searchlogs.model.training import NO_FOLD, Roster, Trial
from searchlogs.segments import Bools, Ints
from searchlogs.settings.study import Settings

MAIN = "score"
COMMON = "common_users"
SHUFFLED = "shuffled_labels"
DESIGN_ONLY = "design_only"
CLASS_PREFIX = "class_"

# What the study's design, and not a person's health, could tell a model.
_DESIGN_FEATURES = {"lookup_days", "queries__count", "known__age_group", "known__gender", "known__state"}
FEWEST_OF_A_CLASS = 2


def assign_folds(members: Members, folds: int, seed: int) -> NDArray[np.int8]:
    """Deal users out in turn, grouped by label and by the leads that they are in, so each lead is stratified."""
    first, *later = members.in_cohort.values()
    order = np.lexsort((uniform(members.key, seed, "folds"), *later, first, members.is_case))
    fold = np.empty(len(order), np.int8)
    fold[order] = np.arange(len(order)) % folds
    return fold


def can_train(users: Bools, label: Bools) -> bool:
    """Every fold needs something of each class left to learn from."""
    return bool(min((users & label).sum(), (users & ~label).sum()) >= FEWEST_OF_A_CLASS)


def columns_where(catalogue: Sequence[Feature], wanted: Callable[[Feature], bool]) -> Ints:
    return np.flatnonzero([wanted(feature) for feature in catalogue])


def final_trial(members: Members, lead: int, catalogue: Sequence[Feature], folds: int = 0) -> Trial:
    """The study's own model: one for each of `folds` held-out folds, and one trained on everyone."""
    offered = columns_where(catalogue, lambda feature: feature.for_model)
    return Trial(members.in_cohort[lead], members.is_case, offered, (*range(folds), NO_FOLD))


def trials_at(
    lead: int, members: Members, roster: Roster, catalogue: Sequence[Feature], settings: Settings
) -> dict[str, Trial]:
    leads, experiments = settings.cohort.lead_weeks, settings.experiments
    main = final_trial(members, lead, catalogue, roster.folds)
    folds = tuple(range(roster.folds))
    trials = {MAIN: main}
    if experiments.common_users and lead != leads[-1]:
        trials[COMMON] = Trial(members.in_cohort[leads[-1]], main.label, main.candidates, folds)
    if lead == leads[0] and experiments.feature_classes:
        classes = np.array([feature.feature_class for feature in catalogue])[main.candidates]
        for name in dict.fromkeys(classes.tolist()):
            trials[CLASS_PREFIX + name] = Trial(
                main.users, main.label, main.candidates[classes == name], folds
            )
    if lead == leads[0] and experiments.leak_checks:
        trials[SHUFFLED] = Trial(main.users, _shuffled(main, roster, settings.seed), main.candidates, folds)
        design = columns_where(catalogue, lambda feature: feature.name in _DESIGN_FEATURES)
        trials[DESIGN_ONLY] = Trial(main.users, main.label, design, folds)
    return {name: t for name, t in trials.items() if len(t.candidates) and can_train(t.users, t.label)}


def _shuffled(trial: Trial, roster: Roster, seed: int) -> Bools:
    """Labels dealt again within each fold, so that folds stay stratified."""
    users = np.flatnonzero(trial.users)
    by_fold = users[np.argsort(roster.fold[users], kind="stable")]
    at_random = users[np.argsort(roster.fold[users] + uniform(roster.key[users], seed, "shuffle"))]
    label = np.zeros(len(trial.label), np.bool_)
    label[at_random] = trial.label[by_fold]
    return label
