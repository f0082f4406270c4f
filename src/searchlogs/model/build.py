"""The train stage: cross-validate at each lead, and save a model that has seen everyone."""

from typing import Any

import numpy as np
import pyarrow as pa

from searchlogs.cohort.result import Cohort, Members
from searchlogs.days import to_datetime
from searchlogs.definition import Definition
from searchlogs.engine.results import Place, Result
from searchlogs.errors import DataError
from searchlogs.features.build import vocabulary_of
from searchlogs.features.catalogue import Feature
from searchlogs.features.demographics import given_attributes
from searchlogs.features.result import Features
from searchlogs.model.held_out import FoldModels, held_out_scores
from searchlogs.model.protocol import Fitted
from searchlogs.model.saved import MODEL_FILE, MODEL_USERS, LeadModel, SavedModel
from searchlogs.model.training import NO_FOLD, Roster, Trial, train
from searchlogs.model.trials import FEWEST_OF_A_CLASS, MAIN, assign_folds, can_train, final_trial, trials_at
from searchlogs.model.weights import feature_weights
from searchlogs.segments import Ints
from searchlogs.timelines.build import Timelines

FLAG_PREFIX = "searched_"


class Training(Result):
    folds: int
    # Those at which anything could be trained.
    leads: list[int]
    feature_weights: list[dict[str, Any]]

    def predictions(self, lead: int) -> Place:
        """One row per user: `label`, `fold`, `in_cohort`, and a held-out score for each trial at that lead."""
        return self.folder / f"lead_{lead}.parquet"


def train_models(
    definition: Definition, folder: Place, timelines: Timelines, cohort: Cohort, features: Features
) -> Training:
    settings, members, catalogue = definition.settings, cohort.members, features.catalogue()
    first = cohort.lead_weeks[0]
    roster = _roster(members, first, settings.model.folds, settings.seed)
    training, finals = Training(folder=folder, folds=roster.folds, leads=[], feature_weights=[]), {}
    for lead in cohort.lead_weeks:
        trials = trials_at(lead, members, roster, catalogue, settings)
        if not trials:
            continue
        rows = features.rows(lead)
        trained = train(rows, roster, trials, catalogue, settings.model, settings.seed)
        scoring = {
            name: FoldModels(
                {fold: fitted for fold, fitted in trained.fitted[name].items() if fold != NO_FOLD},
                trial.prior,
                # The alert threshold needs a held-out score for unmatched negatives too.
                members.eligible if (name, lead) == (MAIN, first) else trial.users,
            )
            for name, trial in trials.items()
        }
        scores = held_out_scores(
            rows, roster, scoring, _flags(catalogue) if lead == first else {}, len(catalogue)
        )
        training.predictions(lead).write_table(_with_labels(scores, lead, members, roster, trials))
        training.leads.append(lead)
        if MAIN in trials:
            finals[lead] = trained.fitted[MAIN][NO_FOLD], trials[MAIN].prior
        if lead == first:
            training.feature_weights = feature_weights(
                finals[lead][0], trials[MAIN], trained.sample, catalogue
            )
            # Anyone whose age or gender is given may have taught the estimators that the model carries.
            estimated = {name for each in cohort.lead_weeks for name in features.estimators(each)}
            teachers = [
                given.key for name, given in given_attributes(definition.users).items() if name in estimated
            ]
            (folder / MODEL_USERS).write_table(_model_users(members, first, scores, teachers))
    (folder / MODEL_FILE).write(_saved(definition, timelines, cohort, features, finals).to_bytes())
    return training


def final_model(
    definition: Definition, timelines: Timelines, cohort: Cohort, features: Features
) -> SavedModel:
    """The first lead's model alone, with no cross-validation."""
    settings, lead, catalogue = definition.settings, cohort.lead_weeks[0], features.catalogue()
    trial, roster = final_trial(cohort.members, lead, catalogue), Roster.without_folds(cohort.members.key)
    trained = train(features.rows(lead), roster, {MAIN: trial}, catalogue, settings.model, settings.seed)
    return _saved(
        definition, timelines, cohort, features, {lead: (trained.fitted[MAIN][NO_FOLD], trial.prior)}
    )


def _saved(
    definition: Definition,
    timelines: Timelines,
    cohort: Cohort,
    features: Features,
    finals: dict[int, tuple[Fitted, float]],
) -> SavedModel:
    catalogue = features.catalogue()
    return SavedModel(
        settings=definition.settings,
        ontology=definition.ontology,
        topics_fingerprint=definition.topics.fingerprint,
        hashed_inputs=definition.hashed_inputs,
        states=vocabulary_of(definition, timelines.states).states,
        data_until=to_datetime(timelines.last_at),
        leads={
            lead: LeadModel.of(
                fitted,
                catalogue,
                prior_log_odds=prior,
                longest_lookup_days=cohort.longest_lookup_days(lead),
                estimators={name: each.to_json() for name, each in features.estimators(lead).items()},
            )
            for lead, (fitted, prior) in finals.items()
        },
    )


def _with_labels(
    scores: pa.Table, lead: int, members: Members, roster: Roster, trials: dict[str, Trial]
) -> pa.Table:
    columns = {
        "fold": roster.fold.astype(np.int32),
        "in_cohort": members.in_cohort[lead],
        "label": members.is_case,
    }
    columns |= {
        f"label_{name}": trial.label for name, trial in trials.items() if trial.label is not members.is_case
    }
    place = np.searchsorted(roster.key, scores["user_key"].to_numpy())
    for name, values in columns.items():
        scores = scores.append_column(name, pa.array(values[place]))
    return scores


def _roster(members: Members, lead: int, most_folds: int, seed: int) -> Roster:
    users = members.in_cohort[lead]
    positives, negatives = int((users & members.is_case).sum()), int((users & ~members.is_case).sum())
    if not can_train(users, members.is_case):
        raise DataError(
            f"Training takes at least {FEWEST_OF_A_CLASS} positives and {FEWEST_OF_A_CLASS} negatives, but the first "
            f"lead has {positives:,} and {negatives:,}. Load more logs."
        )
    folds = min(most_folds, positives, negatives)
    return Roster(members.key, assign_folds(members, folds, seed), folds)


def _flags(catalogue: list[Feature]) -> dict[str, int]:
    """The columns that say who is in each symptom's and risk factor's subgroup."""
    return {
        FLAG_PREFIX + feature.name.removesuffix("__any"): column
        for column, feature in enumerate(catalogue)
        if feature.name.endswith("__any")
    }


def _model_users(members: Members, first: int, scores: pa.Table, teachers: list[Ints]) -> pa.Table:
    negative_score = np.full(len(members.key), np.nan)
    negative_score[np.searchsorted(members.key, scores["user_key"].to_numpy())] = scores[MAIN].to_numpy()
    negative_score[members.is_case] = np.nan
    users = pa.table(
        {"user_key": members.key, "trained_on": members.in_cohort[first], "negative_score": negative_score}
    )
    others = pa.table({"user_key": np.setdiff1d(np.concatenate([members.key, *teachers]), members.key)})
    return pa.concat_tables([users, others], promote_options="default")
