"""Train: cross-validate at each lead, and save a model that has seen everyone."""

import json
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from searchlogs.cohort.members import Members
from searchlogs.days import to_datetime
from searchlogs.errors import DataError
from searchlogs.features.catalogue import Feature, build_catalogue
from searchlogs.model.folds import assign_folds
from searchlogs.model.held_out import FoldModels, held_out_scores
from searchlogs.model.saved import LeadModel, SavedModel
from searchlogs.model.training import NO_FOLD, Roster, train
from searchlogs.model.trials import FEWEST_OF_A_CLASS, MAIN, can_train, trials_at
from searchlogs.model.weights import feature_weights
from searchlogs.pipeline.recipe import digest
from searchlogs.pipeline.stages.features import ESTIMATORS, StoredFeatures, vocabulary_of
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import predictions_file
from searchlogs.segments import DAY, WEEK, Ints
from searchlogs.store.arrow_tables import write_table
from searchlogs.store.manifest import Output

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

STAGE = "train"
# The model has an output of its own, so that it goes on scoring while a new cohort is being built.
MODEL, MODEL_FILE, MODEL_USERS = "model", "model.json", "users.parquet"
FLAG_PREFIX = "searched_"


def current_training(workspace: Workspace, features: StoredFeatures) -> Output:
    fingerprint = digest(workspace.recipe.for_training, features.output.fingerprint)
    return workspace.staged(STAGE, fingerprint, partial(_build, workspace, features))


def training_recipe(workspace: Workspace) -> str:
    """While this stays the same, a report may be made from the training at hand, even if events have been added."""
    return digest(workspace.recipe.for_training, workspace.manifest.forgotten)


def longest_lookup_days(cohort: "DataFrame", leads: list[int]) -> dict[int, float]:
    from pyspark.sql import functions as sql

    def longest(lead: int) -> Any:
        until_index = sql.unix_micros("index_at") - sql.unix_micros(f"lookup_start_{lead}")
        return sql.max(
            sql.when(sql.col(f"status_{lead}").isin("positive", "negative"), until_index - lead * WEEK)
        )

    found = cohort.select(*map(longest, leads)).collect()[0]
    return {lead: (length or 0) / DAY for lead, length in zip(leads, found, strict=True)}


def _build(workspace: Workspace, features: StoredFeatures, output: Output) -> None:
    recipe, settings, directory = workspace.recipe, workspace.settings, workspace.directory
    cohort, members = features.cohort, features.cohort.members
    first = cohort.leads[0]
    roster = _roster(members, first, settings.model.folds, settings.seed)
    vocabulary = vocabulary_of(recipe, cohort.timelines)
    catalogue = build_catalogue(vocabulary)
    estimators = json.loads(workspace.files.read(directory.inside(features.output, ESTIMATORS)))
    longest = longest_lookup_days(cohort.frame, cohort.leads)
    # Anyone whose age or gender is given may have taught the estimators that the model carries.
    teachers = [
        recipe.given[name].key for name in {name for fitted in estimators.values() for name in fitted}
    ]
    saved = directory.new_output(MODEL, output.fingerprint)

    models = {}
    output.facts = {"recipe": training_recipe(workspace), "folds": roster.folds, "leads": []}
    for lead in cohort.leads:
        trials = trials_at(lead, members, roster, catalogue, settings)
        if not trials:
            continue
        frame = features.frame(lead)
        trained = train(frame, roster, trials, catalogue, settings.model, settings.seed)
        scoring = {
            name: FoldModels(
                {fold: trees for fold, trees in trained.trees[name].items() if fold != NO_FOLD},
                trial.prior,
                # The alert threshold needs a held-out score for unmatched negatives too.
                members.eligible if (name, lead) == (MAIN, first) else trial.users,
            )
            for name, trial in trials.items()
        }
        scores = held_out_scores(
            frame, roster, scoring, _flags(catalogue) if lead == first else {}, len(catalogue)
        )
        place = np.searchsorted(roster.key, scores["user_key"].to_numpy())
        columns = {
            "fold": roster.fold.astype(np.int32),
            "in_cohort": members.in_cohort[lead],
            "label": members.is_case,
        }
        columns |= {
            f"label_{name}": trial.label
            for name, trial in trials.items()
            if trial.label is not members.is_case
        }
        for name, values in columns.items():
            scores = scores.append_column(name, pa.array(values[place]))
        write_table(workspace.files, directory.inside(output, predictions_file(lead)), scores)
        output.facts["leads"].append(lead)
        if MAIN not in trials:
            continue
        final = trained.trees[MAIN][NO_FOLD]
        models[lead] = LeadModel.of(
            final,
            catalogue,
            prior_log_odds=trials[MAIN].prior,
            longest_lookup_days=longest[lead],
            estimators=estimators[str(lead)],
        )
        if lead == first:
            output.facts["feature_weights"] = feature_weights(final, trials[MAIN], trained.sample, catalogue)
            write_table(
                workspace.files,
                directory.inside(saved, MODEL_USERS),
                _model_users(members, first, scores, teachers),
            )

    model = SavedModel(
        settings=settings,
        ontology=recipe.ontology,
        topics_fingerprint=recipe.topics.fingerprint,
        hashed_inputs=recipe.rules.layout.hashed_inputs,
        states=vocabulary.states,
        data_until=to_datetime(cohort.timelines.last_at),
        leads=models,
    )
    workspace.files.write(directory.inside(saved, MODEL_FILE), model.to_bytes())
    saved.public = [MODEL_FILE]
    workspace.manifest.record(MODEL, saved)


def _roster(members: Members, lead: int, most_folds: int, seed: int) -> Roster:
    users = members.in_cohort[lead]
    positives, negatives = int((users & members.is_case).sum()), int((users & ~members.is_case).sum())
    if not can_train(users, members.is_case):
        raise DataError(
            f"Training takes at least {FEWEST_OF_A_CLASS} positives and {FEWEST_OF_A_CLASS} negatives, but the first "
            f"lead has {positives:,} and {negatives:,}. The cohort and features are kept. Load more logs."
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


def saved_model(workspace: Workspace) -> tuple[SavedModel, Output]:
    output = workspace.manifest.working.get(MODEL)
    if output is None:
        raise DataError(
            f"{workspace.directory.root} has no model yet. Train one with `searchlogs train --out DIR`."
        )
    return SavedModel.from_bytes(workspace.files.read(workspace.directory.inside(output, MODEL_FILE))), output
