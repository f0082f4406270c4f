"""The forward-in-time test: train on what was known at one date, and see who is diagnosed after it."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pyarrow as pa

from searchlogs.cohort.build import selected_cohort
from searchlogs.cohort.members import collect_members
from searchlogs.days import day_of, midnight
from searchlogs.features.build import FeaturePlan, build_features
from searchlogs.features.catalogue import build_catalogue
from searchlogs.model.scoring import Scorer, score_users
from searchlogs.model.training import NO_FOLD, Roster, train
from searchlogs.model.trials import MAIN, can_train, final_trial
from searchlogs.pipeline.recipe import digest
from searchlogs.pipeline.stages.cohort import StoredCohort
from searchlogs.pipeline.stages.features import ROWS_PER_FILE, evenly_given, learn_demographics, vocabulary_of
from searchlogs.pipeline.stages.train import longest_lookup_days
from searchlogs.pipeline.workspace import Workspace
from searchlogs.segments import DAY, WEEK, Ints
from searchlogs.store.arrow_tables import write_table
from searchlogs.store.manifest import Output
from searchlogs.store.spark_tables import read_parquet_whole, write_parquet
from searchlogs.timelines.build import as_known_at

STAGE, OUTCOMES = "forward", "outcomes.parquet"


def current_forward_test(workspace: Workspace, cohort: StoredCohort, training: Output) -> Output:
    fingerprint = digest(workspace.recipe.for_forward_test, training.fingerprint)
    return workspace.staged(STAGE, fingerprint, partial(_build, workspace, cohort))


def _build(workspace: Workspace, cohort: StoredCohort, output: Output) -> None:
    settings = workspace.settings
    zone, horizon = settings.input.timezone, settings.experiments.forward_weeks * WEEK
    case_key, index_at = _cases(cohort)
    # By default, the last Monday that leaves a whole horizon of outcomes. Any day would tell the last case's date.
    latest = day_of(min(int(index_at.max()), cohort.timelines.last_at) - horizon + DAY, zone)
    day = settings.experiments.forward_date or latest - timedelta(days=latest.weekday())
    moment = midnight(day, zone)
    output.facts = {"recipe": workspace.recipe.for_forward_test}

    trained = _scorer_as_of(workspace, cohort, moment, workspace.directory.inside(output, "features"))
    if trained is None:
        output.facts["not_measured"] = f"Too few positives or negatives were known on {day} to train a model."
        return
    scorer, positives = trained
    scores = score_users(cohort.timelines.batches, scorer, moment)
    if (labels := workspace.recipe.design.labels) is not None:
        # Someone whose outcome is unknown cannot count as healthy.
        scores = scores.filter(np.isin(scores["user_key"].to_numpy(), labels.key))
    diagnosed = case_key[(index_at >= moment) & (index_at < moment + horizon)]
    label = np.isin(scores["user_key"].to_numpy(), diagnosed)
    if label.all() or not label.any():
        output.facts["not_measured"] = f"Those eligible on {day} do not include both later cases and others."
        return
    outcomes = scores.select(["user_key", "score"]).append_column("label", pa.array(label))
    write_table(workspace.files, workspace.directory.inside(output, OUTCOMES), outcomes)
    output.facts["test"] = {
        "as_of": day.isoformat(),
        "horizon_weeks": settings.experiments.forward_weeks,
        "training_positives": positives,
    }


def _cases(cohort: StoredCohort) -> tuple[Ints, Ints]:
    """Everyone with a diagnosis, whether or not the cohort's filters let them in."""
    found = cohort.frame.where("is_case").selectExpr("user_key", "unix_micros(index_at)").toArrow()
    return found.column(0).to_numpy(), found.column(1).to_numpy()


def _scorer_as_of(
    workspace: Workspace, stored: StoredCohort, moment: int, scratch: str
) -> tuple[Scorer, int] | None:
    """The whole study again, at the first lead, on the rows and diagnoses from before `moment`."""
    recipe, settings, lead = workspace.recipe, workspace.settings, stored.leads[0]
    labels = recipe.design.labels
    design = replace(
        recipe.design,
        settings=settings.cohort.model_copy(update={"lead_weeks": (lead,)}),
        labels=labels and labels.known_at(moment),
    )
    known = as_known_at(stored.timelines.batches, design.rules, moment)
    vocabulary = vocabulary_of(recipe, stored.timelines)
    with selected_cohort(known, stored.timelines.users, design, settings.matching) as cohort:
        members = collect_members(cohort.frame, [lead])
        if not can_train(members.in_cohort[lead], members.is_case):
            return None
        demographics = learn_demographics(recipe, design, known, cohort.frame, members)
        longest = longest_lookup_days(cohort.frame, [lead])[lead]

    plan = FeaturePlan(design, vocabulary, members, demographics, members.in_cohort)
    write_parquet(build_features(known, plan), scratch, rows_per_file=ROWS_PER_FILE)
    catalogue = build_catalogue(vocabulary)
    trial, roster = (
        final_trial(members, lead, catalogue),
        Roster.without_folds(members.key),
    )
    features = read_parquet_whole(workspace.spark, [scratch])
    trees = train(features, roster, {MAIN: trial}, catalogue, settings.model, settings.seed).trees[MAIN][
        NO_FOLD
    ]
    workspace.files.delete(scratch)
    # Who is known was evened out on the earlier cases only. Later cases must not stand out by it either.
    scoring = replace(demographics[lead], given=evenly_given(recipe, stored.members))
    scorer = Scorer(
        recipe.design,
        vocabulary,
        scoring,
        trees,
        trial.prior,
        round(longest * DAY),
        settings.scoring.active_days,
    )
    return scorer, int((trial.users & trial.label).sum())
