"""How well the models do: overall, by lead, by feature class, forward in time and on another study."""

from collections.abc import Callable, Iterator, Sequence

from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import CohortCounts, coarse_percent, obstacle, rounded
from searchlogs.report.table import Table

_STARS = "Paired t-tests across {}: * p < 0.01, ** p < 0.001, *** p < 0.0001."
_LEAK_CHECKS = {
    "shuffled_labels": "Labels shuffled",
    "design_only": "Only duration, volume and which demographics are missing",
}


def model_tables(metrics: Json) -> Iterator[Table]:
    counts = CohortCounts(metrics["cohort"])
    yield _operating_points(metrics["overall"], counts)
    for key, build in _EXPERIMENTS.items():
        if key not in metrics:
            continue
        if "not_measured" in metrics[key]:
            yield Table.explaining(key, _TITLES[key], f"Not measured: {metrics[key]['not_measured']}")
        elif key in _OF_FIRST_COHORT and (reason := obstacle(metrics["overall"])):
            yield Table.explaining(key, _TITLES[key], reason)
        else:
            yield from build(metrics[key])


def _operating_points(overall: Json, counts: CohortCounts) -> Table:
    name, title = "operating_points", "Detection at fixed false positive rates"
    if reason := obstacle(overall):
        return Table.explaining(name, title, reason)
    rows = []
    for point in overall["tpr_at_fpr"]:
        fpr = formats.significant(point["fpr"])
        if point["tpr"] is None:
            rows.append([fpr, f"Not measured: it takes {point['negatives_needed']:,} negatives."])
            continue
        rows.append(
            [
                fpr,
                formats.percent(point["tpr"]),
                formats.interval(point["interval"], formats.percent),
                formats.significant(point["false_alerts"] / counts.number(overall["negatives"]), 2),
                f"{point['true_alerts']:,}",
                f"{point['false_alerts']:,}",
                formats.small_percent(point["ppv"]),
                formats.small_percent(point["ppv_at_prevalence"]),
                formats.interval(point["ppv_at_prevalence_interval"], formats.small_percent),
            ]
        )
    prevalence = f"{formats.significant(100 * overall['prevalence'])}%"
    columns = [
        "FPR",
        "TPR",
        "TPR, 95% interval",
        "FPR reached",
        "True alerts",
        "False alerts",
        "PPV in cohort",
    ]
    columns += [f"PPV at {prevalence} prevalence", "PPV, 95% interval"]
    note = (
        "TPR is the share of positives alerted, FPR that of negatives, and PPV the share of alerts that are "
        "true. Intervals include the uncertainty of the threshold. The cohort's prevalence depends on how it "
        "was sampled, and so does its PPV."
    )
    return Table(name, title, columns, rows, note)


def _results(name: str, heading: str, results: Sequence[tuple[str, Json]], note: str) -> Table:
    shown = [result for _, result in results if not obstacle(result)]
    fprs = sorted({p["fpr"] for result in shown for p in result["tpr_at_fpr"] if p["tpr"] is not None})
    columns = [heading, "Positives", "Negatives", "AUROC", "95% interval", "Partial AUROC"]
    columns += [f"TPR at {formats.significant(fpr)}" for fpr in fprs]
    rows = [[label, *_result_cells(result, fprs)] for label, result in results]
    return Table(name, _TITLES[name], columns, rows, note)


def _result_cells(result: Json, fprs: Sequence[float]) -> list[str]:
    if reason := obstacle(result):
        return [reason]
    tests = result.get("tests") or {}
    tpr_p = {test["fpr"]: test["p"] for test in tests.get("tpr_at_fpr", [])}
    tprs = {point["fpr"]: point["tpr"] for point in result["tpr_at_fpr"]}

    def starred(key: str) -> str:
        return formats.decimal(result[key]) + formats.stars(tests[key]["p"] if tests else None)

    return [
        rounded(result["positives"]),
        rounded(result["negatives"]),
        starred("auroc"),
        formats.interval(result["auroc_interval"]),
        starred("partial_auroc"),
        *(coarse_percent(tprs[fpr], result["positives"]) + formats.stars(tpr_p.get(fpr)) for fpr in fprs),
    ]


def _leads(leads: list[Json]) -> Iterator[Table]:
    note = (
        "Users differ from lead to lead. Partial AUROC is the area up to an FPR of 0.01, divided by 0.01; "
        "chance is 0.005. An FPR needs at least 1/FPR negatives."
    )
    yield _results("leads", "Lead", [(formats.weeks(row["lead_weeks"]), row) for row in leads], note)


def _common_users(rows: list[Json]) -> Iterator[Table]:
    note = "The longest lead's cohort, retrained at each lead. " + _STARS.format("folds, against the first")
    yield _results("common_users", "Lead", [(formats.weeks(row["name"]), row) for row in rows], note)


def _feature_classes(rows: list[Json]) -> Iterator[Table]:
    ranked = sorted(rows, key=lambda row: -(row.get("auroc") or 0))
    note = _STARS.format("folds, against the model with every class")
    yield _results("feature_classes", "Class", [(row["name"], row) for row in ranked], note)


def _forward(forward: Json) -> Iterator[Table]:
    note = (
        f"Trained on the {rounded(forward['training_positives'])} positives known on that date. Everyone "
        f"eligible then is scored, and is positive if their index falls in the next "
        f"{formats.weeks(forward['horizon_weeks'])}."
    )
    yield _results("forward", "As of", [(forward["as_of"], forward)], note)


def _validation(validation: Json) -> Iterator[Table]:
    note = (
        f"Users removed for being in both studies: {rounded(validation['shared_users_removed'])}. Exploratory "
        "searchers count as negatives, and there is no matching. "
        + _STARS.format("ten subsets, against the first lead")
    )
    for name, rows in (
        ("validation", validation["experiential"]),
        ("validation_treated", validation["treated"]),
    ):
        if "not_measured" in rows:
            yield Table.explaining(name, _TITLES[name], f"Not measured: {rows['not_measured']}")
        else:
            yield _results(name, "Lead", [(formats.weeks(row["name"]), row) for row in rows], note)


def _feature_weights(weights: list[Json]) -> Iterator[Table]:
    rows = [
        [row["feature"], row["meaning"], row["class"], row["direction"], formats.decimal(row["weight"])]
        for row in weights
    ]
    columns = ["Feature", "Meaning", "Class", "Direction", "Weight"]
    note = "Weights are relative to the top feature. Direction is the sign of its correlation with the label."
    yield Table("feature_weights", _TITLES["feature_weights"], columns, rows, note, 4)


def _calibration(calibration: Json) -> Iterator[Table]:
    rows = [
        [
            label,
            formats.small_percent(calibration[key]["prevalence"]),
            formats.small_percent(calibration[key]["mean_predicted"]),
            formats.significant(calibration[key]["brier"], 2),
            formats.decimal(calibration[key]["brier_skill"], 2),
        ]
        for key, label in (("cohort", "The cohort"), ("corrected", "At the stated prevalence"))
    ]
    columns = ["Population", "Observed rate", "Mean predicted", "Brier score", "Brier skill"]
    note = "Brier skill is 0 for a model that gives everyone the prevalence, and 1 for a perfect one."
    yield Table("calibration", _TITLES["calibration"], columns, rows, note)


def _leak_checks(checks: Json) -> Iterator[Table]:
    rows = []
    for key, check in checks.items():
        label = _LEAK_CHECKS.get(key, key)
        if reason := obstacle(check):
            rows.append([label, reason])
            continue
        verdict = "Suspicious" if check["suspicious"] else "No leak seen"
        rows.append(
            [label, verdict, formats.decimal(check["auroc"]), formats.interval(check["auroc_interval"])]
        )
    note = "Both should score about 0.5. Suspicious means above 0.55, and by over three standard errors."
    yield Table(
        "leak_checks", _TITLES["leak_checks"], ["Model", "Verdict", "AUROC", "95% interval"], rows, note, 2
    )


_TITLES = {
    "leads": "Each lead time, on its own cohort",
    "common_users": "Each lead time, on the same users",
    "feature_weights": "The features that weigh most",
    "feature_classes": "Each class of features alone",
    "calibration": "Calibration",
    "leak_checks": "Leak checks",
    "forward": "Forward in time",
    "validation": "On another study's users",
    "validation_treated": "On another study's users, with only positives who went on to search for treatment",
}
_EXPERIMENTS: dict[str, Callable[..., Iterator[Table]]] = {
    "leads": _leads,
    "common_users": _common_users,
    "feature_weights": _feature_weights,
    "feature_classes": _feature_classes,
    "calibration": _calibration,
    "leak_checks": _leak_checks,
    "forward": _forward,
    "validation": _validation,
}
_OF_FIRST_COHORT = ("feature_weights", "feature_classes", "calibration")
