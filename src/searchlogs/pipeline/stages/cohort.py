"""Cohort: give every user a status at every lead."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from searchlogs.cohort.build import selected_cohort
from searchlogs.cohort.members import Members, collect_members
from searchlogs.pipeline.recipe import Recipe, digest
from searchlogs.pipeline.stages.timelines import Timelines
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import cohort_schema, user_keys
from searchlogs.settings.study import MatchingSettings
from searchlogs.store.manifest import Output
from searchlogs.store.spark_tables import read_parquet, write_parquet

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


@dataclass(frozen=True)
class StoredCohort:
    workspace: Workspace
    timelines: Timelines
    output: Output

    @property
    def leads(self) -> list[int]:
        return [lead["lead_weeks"] for lead in self.output.facts["leads"]]

    @property
    def frame(self) -> "DataFrame":
        location = self.workspace.directory.inside(self.output, "rows")
        return read_parquet(self.workspace.spark, [location], cohort_schema(self.leads))

    @cached_property
    def members(self) -> Members:
        return collect_members(self.frame, self.leads)

    def counts(self, status: str) -> list[int]:
        return [lead["attrition"][status] for lead in self.output.facts["leads"]]


def current_cohort(workspace: Workspace, timelines: Timelines) -> StoredCohort:
    fingerprint = digest(
        workspace.recipe.for_cohort, timelines.output.fingerprint, workspace.suite("cohort").expectations
    )
    output = workspace.staged("cohort", fingerprint, partial(_build, workspace, timelines))
    return StoredCohort(workspace, timelines, output)


def with_unseen_labelled_users(stored: Timelines, recipe: Recipe) -> "DataFrame":
    """Someone who is labelled but has no rows gets an empty timeline, and so a status."""
    if recipe.labels is None or recipe.labels.num_rows == 0:
        return stored.batches
    ids, timelines = recipe.labels["user_id"], stored.frame
    labelled = timelines.sparkSession.createDataFrame(pa.table({"user_id": ids, "user_key": user_keys(ids)}))
    unseen = labelled.join(timelines.select("user_key"), "user_key", "left_anti")
    return timelines.unionByName(unseen, allowMissingColumns=True).fillna(0, ["queries", "sessions"])


def _build(workspace: Workspace, timelines: Timelines, output: Output) -> None:
    from pyspark.sql import functions as sql

    recipe, settings = workspace.recipe, workspace.settings
    everyone = with_unseen_labelled_users(timelines, recipe)
    with selected_cohort(everyone, timelines.users, recipe.design, settings.matching) as cohort:
        write_parquet(cohort.frame, workspace.directory.inside(output, "rows"))
    output.facts = {
        "leads": cohort.leads,
        "data": {name: timelines.output.facts[name] for name in ("users", "queries", "sessions")},
        "warnings": _warnings(cohort.leads, settings.matching),
    }
    stored, first = StoredCohort(workspace, timelines, output).frame, settings.cohort.lead_weeks[0]
    named = {name: sql.col(f"{name}_{first}") for name in ("status", "lookup_start", "lookup_queries")}
    workspace.check("cohort", stored.withColumns(named), {})
    if recipe.labels is None:
        counted = stored.where(named["status"] == "positive").groupBy("statement").count().collect()
        patterns = recipe.ontology.statement_ids
        found = {patterns[row["statement"] - 1]: row["count"] for row in counted}
        output.facts["statement_patterns"] = {pattern: found.get(pattern, 0) for pattern in patterns}


def _warnings(leads: list[dict[str, Any]], matching: MatchingSettings) -> list[str]:
    def weeks(chosen: list[dict[str, Any]]) -> str:
        return ", ".join(str(lead["lead_weeks"]) for lead in chosen)

    applied = [lead for lead in leads if lead["matching"]["applied"]]
    warnings = []
    if few := [lead for lead in applied if lead["attrition"]["positive"] < matching.min_positives]:
        warnings.append(
            f"Fewer than {matching.min_positives} positives remain (lead in weeks: {weeks(few)}), too few to show "
            "that negatives match them."
        )
    if failed := [lead for lead in applied if not lead["matching"]["passed"]]:
        warnings.append(
            f"No subset of negatives matched the positives in duration and volume (lead in weeks: {weeks(failed)}). "
            "The nearest was kept, so these figures may flatter the model."
        )
    if not matching.enabled and "unmatched" in leads[0]["attrition"]:
        warnings.append("Matching is off, so the model may have learnt how long and how much people search.")
    return warnings
