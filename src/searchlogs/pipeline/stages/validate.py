"""Validate: the saved models on another study's users (Table 7 of the paper)."""

from dataclasses import replace
from functools import partial

import numpy as np

from searchlogs.cohort.build import selected_cohort
from searchlogs.cohort.members import collect_members
from searchlogs.errors import DataError, UsageError
from searchlogs.evaluation.comparisons import compare_unpaired_users
from searchlogs.evaluation.scored import Json, Scored
from searchlogs.features.build import FeaturePlan, build_features
from searchlogs.features.catalogue import build_catalogue
from searchlogs.features.demographics import Demographics
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.model.folds import assign_folds
from searchlogs.model.held_out import FoldModels, held_out_scores
from searchlogs.model.saved import SavedModel
from searchlogs.model.training import Roster
from searchlogs.model.trials import MAIN
from searchlogs.pipeline.recipe import Recipe, digest
from searchlogs.pipeline.stages.features import evenly_given
from searchlogs.pipeline.stages.score import model_recipe
from searchlogs.pipeline.stages.timelines import Timelines, events_state, write_timelines
from searchlogs.pipeline.stages.train import saved_model
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import cohort_schema
from searchlogs.settings.study import MatchingSettings, Settings
from searchlogs.store.directory import StudyDirectory
from searchlogs.store.manifest import Output
from searchlogs.store.spark_tables import read_parquet

_SUBSETS = 10


def validate_on(workspace: Workspace, other: StudyDirectory) -> None:
    """Needs a finished training stage. Only totals are kept, so the other study's users leave no trace here."""
    model, saved = saved_model(workspace)
    theirs = Settings.model_validate(other.manifest.settings)
    if (theirs.labels is None) != (model.settings.labels is None):
        raise UsageError(
            f"Only one of this study and {other.root} has --labels, so their lookup periods are not alike. "
            "Give both studies labels, or neither."
        )
    recipe = model_recipe(
        workspace, model, theirs, Forgotten(other.manifest.salt, frozenset(other.manifest.forgotten))
    )
    fingerprint = digest(
        saved.folder, other.root, events_state(other), recipe.digests, workspace.settings.evaluation
    )
    workspace.staged("validate", fingerprint, partial(_build, workspace, other, model, recipe))


def _build(
    workspace: Workspace, other: StudyDirectory, model: SavedModel, recipe: Recipe, output: Output
) -> None:
    directory, leads = workspace.directory, tuple(model.leads)
    # No manifest names this folder, so it is deleted when the command ends.
    theirs = Timelines(workspace, directory.new_output("scratch"))
    write_timelines(workspace, other, recipe, None, theirs.output)
    ours = read_parquet(
        workspace.spark, [directory.inside(workspace.manifest.working["cohort"], "rows")], cohort_schema([])
    )
    shared = theirs.frame.select("user_key").join(ours.select("user_key"), "user_key", "left_semi")
    timelines = theirs.frame.join(shared.hint("broadcast"), "user_key", "left_anti")
    removed = shared.count()

    settings = recipe.design.settings.model_copy(update={"exploratory_negatives": True, "lead_weeks": leads})
    design = replace(recipe.design, settings=settings)
    with selected_cohort(timelines, theirs.users, design, MatchingSettings(enabled=False)) as cohort:
        members = collect_members(cohort.frame, leads)
        treated = (
            cohort.frame.where("is_case and treated").select("user_key").toArrow()["user_key"].to_numpy()
        )
    given, width = evenly_given(recipe, members), len(build_catalogue(model.vocabulary))
    subset = assign_folds(members, _SUBSETS, recipe.settings.seed)
    roster = Roster.without_folds(members.key)

    experiential, went_on = {}, {}
    for lead, saved in model.leads.items():
        users = members.in_cohort[lead]
        if len(np.unique(members.is_case[users])) < 2:
            continue
        demographics = {lead: Demographics(given, saved.demographic_estimators())}
        features = build_features(
            timelines, FeaturePlan(design, model.vocabulary, members, demographics, {lead: users})
        )
        models = {MAIN: FoldModels({0: saved.trees(model.vocabulary)}, saved.prior_log_odds, users)}
        score = held_out_scores(features, roster, models, {}, width)[MAIN].to_numpy()
        label, fold = members.is_case[users], subset[users]
        experiential[lead] = Scored(label, fold, score)
        kept = ~label | np.isin(members.key[users], treated)
        if label[kept].any():
            went_on[lead] = Scored(label[kept], fold[kept], score[kept])
    if not experiential:
        raise DataError(
            f"{other.root} has no positives, or no negatives, once the {removed:,} users who are also in this study "
            "are removed. Validate on a study of other people."
        )

    evaluation = workspace.settings.evaluation
    untreated: Json = {"not_measured": "No positive went on to search for treatment."}
    output.facts = {
        "study": other.root.rsplit("/", 1)[-1],
        "evaluation": evaluation.model_dump(mode="json"),
        "simulated": other.manifest.simulated,
        "shared_users_removed": removed,
        "experiential": compare_unpaired_users(experiential, evaluation),
        "treated": compare_unpaired_users(went_on, evaluation) if went_on else untreated,
    }
