"""The content of metrics.json, from the held-out scores that training stored."""

import platform
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from searchlogs import __version__
from searchlogs.cohort.result import Cohort
from searchlogs.definition import Definition
from searchlogs.evaluation.calibration import calibration
from searchlogs.evaluation.comparisons import compare
from searchlogs.evaluation.leaks import leak_check
from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.subgroups import subgroup_table
from searchlogs.evaluation.summary import summarise
from searchlogs.experiments.forward import ForwardTest
from searchlogs.experiments.validation import Validation
from searchlogs.features.result import Features
from searchlogs.model.build import FLAG_PREFIX, Training
from searchlogs.model.trials import CLASS_PREFIX, COMMON, DESIGN_ONLY, MAIN, SHUFFLED
from searchlogs.settings.study import Settings

FORMAT_VERSION = 1
_PACKAGES = (
    "pyspark",
    "delta-spark",
    "deltalake",
    "lightgbm",
    "scikit-learn",
    "scipy",
    "numpy",
    "pyarrow",
    "great-expectations",
)
_TOO_FEW = {"not_measured": "Too few positives or negatives remain to train a model."}


def study_metrics(
    definition: Definition,
    cohort: Cohort,
    features: Features,
    training: Training,
    forward: ForwardTest | None,
    validation: Validation | None,
    simulated: bool,
) -> Json:
    settings = definition.settings
    first, last = settings.cohort.lead_weeks[0], settings.cohort.lead_weeks[-1]
    metrics: Json = {
        "format_version": FORMAT_VERSION,
        "disease": definition.ontology.title,
        "labels": "statements" if settings.labels is None else "file",
        "simulated": simulated,
        "warnings": [*cohort.warnings, *features.warnings],
        "data": cohort.data,
        "lead_weeks": first,
        "folds": training.folds,
    }
    leads, common = [], {}
    for lead in settings.cohort.lead_weeks:
        table = training.predictions(lead).table() if lead in training.leads else pa.table({})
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
    metrics |= {"leads": leads, "cohort": cohort.leads}
    if experiments.common_users and first != last:
        measured = str(first) in common
        metrics["common_users"] = (
            compare(common[str(first)], common, settings.evaluation) if measured else _TOO_FEW
        )
    if experiments.statement_patterns and cohort.statement_patterns is not None:
        metrics["statement_patterns"] = cohort.statement_patterns
    if experiments.feature_weights:
        metrics["feature_weights"] = training.feature_weights
    if forward:
        metrics["forward"] = _forward_test(forward, settings)
    if validation and validation.evaluation != settings.evaluation.model_dump(mode="json"):
        metrics["warnings"].append(
            "The validation is left out, since the evaluation settings have changed. Run it again."
        )
    elif validation:
        metrics["validation"] = validation.model_dump()
        if validation.simulated and not simulated:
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


def _forward_test(forward: ForwardTest, settings: Settings) -> Json:
    if forward.not_measured:
        return {"not_measured": forward.not_measured}
    table = forward.outcomes()
    scored = Scored(table["label"].to_numpy(), np.zeros(table.num_rows, np.int64), table["score"].to_numpy())
    return {**forward.test, **summarise(scored, settings.evaluation)}
