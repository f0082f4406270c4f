"""Features: a sparse row for each positive and negative at each lead."""

import json
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from searchlogs.cohort.members import Members
from searchlogs.cohort.screening import Design
from searchlogs.errors import DataError
from searchlogs.features.build import FeaturePlan, build_features, fit_estimators
from searchlogs.features.catalogue import Vocabulary, build_catalogue, catalogue_to_json
from searchlogs.features.demographics import Demographics, Given, evenly_known
from searchlogs.features.families import in_words
from searchlogs.pipeline.recipe import Recipe, digest
from searchlogs.pipeline.stages.cohort import StoredCohort
from searchlogs.pipeline.stages.timelines import Timelines
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import FEATURES
from searchlogs.store.directory import CATALOGUE, STAGED_FEATURES
from searchlogs.store.directory import FEATURES as STAGE
from searchlogs.store.manifest import Output
from searchlogs.store.spark_tables import parquet_names, read_parquet, read_parquet_whole, write_parquet
from searchlogs.tagging.normalise import normalise
from searchlogs.timelines.build import MAX_STATES

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

ESTIMATORS = "estimators.json"
# Training reads each file whole.
ROWS_PER_FILE = 16_000
_PARTITIONED_BY = ("part", "lead_weeks")


@dataclass(frozen=True)
class StoredFeatures:
    workspace: Workspace
    cohort: StoredCohort
    output: Output

    def frame(self, lead: int) -> "DataFrame":
        """The lead's cohort, and the rows that only experiments and the alert threshold need."""
        directory = self.workspace.directory
        folder = directory.inside(self.output, f"rows/part=extra/lead_weeks={lead}")
        extra = [f"{folder}/{name}" for name in parquet_names(directory.files, folder)]
        return read_parquet_whole(self.workspace.spark, [*directory.feature_files(self.output, lead), *extra])


def current_features(workspace: Workspace, cohort: StoredCohort) -> StoredFeatures:
    if not any(cohort.counts("positive")):
        raise DataError(_why_no_positives(workspace.recipe, cohort))
    fingerprint = digest(
        workspace.recipe.for_features, cohort.output.fingerprint, workspace.suite(STAGE).expectations
    )
    return StoredFeatures(
        workspace, cohort, workspace.staged(STAGE, fingerprint, partial(_build, workspace, cohort))
    )


def vocabulary_of(recipe: Recipe, timelines: Timelines) -> Vocabulary:
    states = set(timelines.output.facts["states"])
    if recipe.users is not None:
        states.update(normalise(recipe.users["state"].unique().drop_null()).to_pylist())
    if len(states) > MAX_STATES:
        raise DataError(
            f"The users file and logs name more than {MAX_STATES:,} states, the limit. Use coarser regions."
        )
    ontology = recipe.ontology
    return Vocabulary(
        ontology.symptom_ids, ontology.risk_factor_ids, tuple(sorted(states - {""})), recipe.settings.features
    )


def evenly_given(recipe: Recipe, members: Members) -> dict[str, Given]:
    return {
        name: evenly_known(given, members.key, members.is_case, recipe.settings.seed)
        for name, given in recipe.given.items()
    }


def learn_demographics(
    recipe: Recipe, design: Design, timelines: "DataFrame", cohort: "DataFrame", members: Members
) -> dict[int, Demographics]:
    given = evenly_given(recipe, members)
    teachers = given if design.rules.layout.hashed_inputs else {}
    estimators = fit_estimators(timelines, cohort, design, teachers, recipe.settings.features.min_known_users)
    return {lead: Demographics(given, fitted) for lead, fitted in estimators.items()}


def _build(workspace: Workspace, cohort: StoredCohort, output: Output) -> None:
    from pyspark.sql import functions as sql

    recipe, directory, members = workspace.recipe, workspace.directory, cohort.members
    first, last = cohort.leads[0], cohort.leads[-1]
    wanted = dict(members.in_cohort)
    if workspace.settings.experiments.common_users:
        wanted = {lead: users | members.in_cohort[last] for lead, users in wanted.items()}
    wanted[first] = wanted[first] | members.eligible
    timelines, vocabulary = cohort.timelines.batches, vocabulary_of(recipe, cohort.timelines)
    demographics = learn_demographics(recipe, recipe.design, timelines, cohort.frame, members)
    plan = FeaturePlan(recipe.design, vocabulary, members, demographics, wanted)
    write_parquet(
        build_features(timelines, plan), directory.inside(output, "rows"), _PARTITIONED_BY, ROWS_PER_FILE
    )

    folder = directory.inside(output, STAGED_FEATURES)
    stored = read_parquet(workspace.spark, [folder], FEATURES).withColumn("stored", sql.size("indices"))
    rows = sum(int(users.sum()) for users in members.in_cohort.values())
    workspace.check(
        "features", stored.select("user_id", "label", "lead_weeks", "stored"), {"cohort_rows": rows}
    )
    workspace.files.write(f"{folder}/{CATALOGUE}", catalogue_to_json(build_catalogue(vocabulary)))
    estimators = {
        lead: {name: estimator.to_json() for name, estimator in known.estimators.items()}
        for lead, known in demographics.items()
    }
    workspace.files.write(directory.inside(output, ESTIMATORS), json.dumps(estimators).encode())
    hidden = [name for name, given in demographics[first].given.items() if given is not recipe.given[name]]
    output.facts = {
        "files": parquet_names(workspace.files, folder),
        "warnings": [
            f"The users file gives the {in_words(name)} of one class more often, or more surely, than of the other. "
            "That was evened out, so that it does not give the label away."
            for name in hidden
        ],
    }


def _why_no_positives(recipe: Recipe, cohort: StoredCohort) -> str:
    kept = "The cohort is kept, and the attrition table shows who was left out."
    if recipe.labels is not None:
        return (
            f"No positives: no case in {recipe.settings.labels} has enough history before its index_at. "
            f"Check that its ids and dates are those of the logs. {kept}"
        )
    return (
        f"No positives: nobody who passes the filters states a diagnosis of {recipe.ontology.title}. {kept} "
        "Load more logs, or give outcomes with --labels."
    )
