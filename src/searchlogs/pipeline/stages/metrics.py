"""The content of metrics.json, from the held-out scores that training stored."""

import platform
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from searchlogs import __version__
from searchlogs.evaluation.calibration import calibration
from searchlogs.evaluation.comparisons import compare
from searchlogs.evaluation.leaks import leak_check
from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.subgroups import subgroup_table
from searchlogs.evaluation.summary import summarise
from searchlogs.model.trials import CLASS_PREFIX, COMMON, DESIGN_ONLY, MAIN, SHUFFLED
from searchlogs.pipeline.stages import forward
from searchlogs.pipeline.stages.train import FLAG_PREFIX
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import predictions_file
from searchlogs.settings.study import Settings
from searchlogs.store.arrow_tables import read_table

FORMAT_VERSION = 1
_PACKAGES = (
    "pyspark",
    "delta-spark",
    "lightgbm",
    "scikit-learn",
    "scipy",
    "numpy",
    "pyarrow",
    "great-expectations",
)
_TOO_FEW = {"not_measured": "Too few positives or negatives remain to train a model."}


def study_metrics(workspace: Workspace) -> Json:
    settings, outputs = workspace.settings, workspace.manifest.working
    cohort, training = outputs["cohort"].facts, outputs["train"]
    first, last = settings.cohort.lead_weeks[0], settings.cohort.lead_weeks[-1]
    metrics: Json = {
        "format_version": FORMAT_VERSION,
        "disease": workspace.recipe.ontology.title,
        "labels": "statements" if settings.labels is None else "file",
        "simulated": workspace.manifest.simulated,
        "warnings": [*cohort["warnings"], *outputs["features"].facts["warnings"]],
        "data": cohort["data"],
        "lead_weeks": first,
        "folds": training.facts["folds"],
    }
    leads, common = [], {}
    for lead in settings.cohort.lead_weeks:
        table = pa.table({})
        if lead in training.facts["leads"]:
            table = read_table(
                workspace.files, [workspace.directory.inside(training, predictions_file(lead))]
            )
        if (same_users := MAIN if lead == last else COMMON) in table.column_names:
            common[str(lead)] = _scored(
                table if lead != last else table.filter(table["in_cohort"]), same_users
            )
        if MAIN not in table.column_names:
            leads.append({"lead_weeks": lead, **_TOO_FEW})
            continue
        table = table.filter(table["in_cohort"])
        scored = _scored(table, MAIN)
        summary = summarise(scored, settings.evaluation)
        leads.append({"lead_weeks": lead, **summary})
        if lead == first:
            metrics |= {"overall": summary, **_of_first_lead(table, scored, settings)}

    experiments = settings.experiments
    metrics |= {"leads": leads, "cohort": cohort["leads"]}
    if experiments.common_users and first != last:
        measured = str(first) in common
        metrics["common_users"] = (
            compare(common[str(first)], common, settings.evaluation) if measured else _TOO_FEW
        )
    if experiments.statement_patterns and "statement_patterns" in cohort:
        metrics["statement_patterns"] = cohort["statement_patterns"]
    if experiments.feature_weights:
        metrics["feature_weights"] = training.facts["feature_weights"]
    if experiments.forward and forward.STAGE in outputs:
        metrics["forward"] = _forward_test(workspace)
    if "validate" in outputs and outputs["validate"].facts["evaluation"] != settings.evaluation.model_dump(
        mode="json"
    ):
        metrics["warnings"].append(
            "The validation is left out, since the evaluation settings have changed. Run it again."
        )
    elif "validate" in outputs:
        metrics["validation"] = outputs["validate"].facts
        if metrics["validation"]["simulated"] and not metrics["simulated"]:
            metrics["warnings"].append("The study that the model was validated on has simulated logs.")
    versions = {"searchlogs": __version__, "python": platform.python_version()} | {
        name: version(name) for name in _PACKAGES
    }
    return metrics | {"settings": settings.model_dump(mode="json"), "versions": versions}


def _scored(table: pa.Table, trial: str) -> Scored:
    table = table.select(
        [name for name in table.column_names if name in (trial, f"label_{trial}", "label", "fold")]
    )
    table = table.filter(table[trial].is_valid())
    label = table[f"label_{trial}" if f"label_{trial}" in table.column_names else "label"]
    return Scored(label.to_numpy(), table["fold"].to_numpy(), table[trial].to_numpy())


def _of_first_lead(table: pa.Table, scored: Scored, settings: Settings) -> Json:
    experiments, evaluation = settings.experiments, settings.evaluation
    found: Json = {}
    if experiments.feature_classes:
        alone = {
            name.removeprefix(CLASS_PREFIX): _scored(table, name)
            for name in table.column_names
            if name.startswith(CLASS_PREFIX)
        }
        found["feature_classes"] = compare(scored, {"Overall": scored, **alone}, evaluation)
    if experiments.subgroups:
        members, kinds = {}, {}
        for column in (name for name in table.column_names if name.startswith(FLAG_PREFIX)):
            kind, concept = column.removeprefix(FLAG_PREFIX).split("__", 1)
            members[concept], kinds[concept] = table[column].to_numpy(), kind
        found["subgroups"] = subgroup_table(scored, members, kinds, evaluation)
    if experiments.calibration:
        found["calibration"] = calibration(scored, evaluation)
    if experiments.leak_checks:
        found["leak_checks"] = {name: leak_check(_scored(table, name)) for name in (SHUFFLED, DESIGN_ONLY)}
    return found


def _forward_test(workspace: Workspace) -> Json:
    output = workspace.manifest.working[forward.STAGE]
    if "not_measured" in output.facts:
        return {"not_measured": output.facts["not_measured"]}
    table = read_table(workspace.files, [workspace.directory.inside(output, forward.OUTCOMES)])
    scored = Scored(table["label"].to_numpy(), np.zeros(table.num_rows, np.int64), table["score"].to_numpy())
    return {**output.facts["test"], **summarise(scored, workspace.settings.evaluation)}
