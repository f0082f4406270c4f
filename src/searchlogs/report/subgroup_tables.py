"""The model among those who searched for each symptom or risk factor."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import (
    MIN_CELL,
    MIN_COUNT,
    WITHHELD,
    blurred,
    obstacle,
    rounded,
    subgroup_alerts,
)
from searchlogs.report.table import Table

_TITLE = "By symptom and risk factor"


@dataclass(frozen=True)
class _Alerts:
    """What may be shown of one subgroup's alerts, by FPR."""

    name: str
    positives: int
    capture: Mapping[float, int]
    cost: Mapping[float, int]


def subgroup_tables(metrics: Json) -> Iterator[Table]:
    if "subgroups" not in metrics:
        return
    subgroups, overall = metrics["subgroups"], metrics["overall"]
    if reason := obstacle(subgroups if "not_measured" in subgroups else overall):
        yield Table.explaining("subgroups", _TITLE, reason)
    elif not subgroups:
        yield Table.explaining("subgroups", _TITLE, f"Not measured: no subgroup has {MIN_COUNT} positives.")
    else:
        yield _discrimination(subgroups, overall)
        yield _capture_and_cost([_alerts(row, overall) for row in subgroups])


def _discrimination(subgroups: list[Json], overall: Json) -> Table:
    rows = []
    for row in subgroups:
        cells = [formats.words(row["name"]), formats.words(row["kind"])]
        cells += [rounded(row["positives"]), rounded(row["negatives"])]
        if obstacle(row):
            rows.append([*cells, WITHHELD])
            continue
        cells += [formats.decimal(row["auroc"]), formats.interval(row["auroc_interval"])]
        rows.append([*cells, formats.p_value(row["delong"]["p_bonferroni"])])
    columns = ["Subgroup", "Kind", "Positives", "Negatives", "AUROC", "95% interval", "Corrected p"]
    note = (
        f"Subgroups with at least {MIN_COUNT} positives; a user can be in several. p compares each with the "
        f"whole cohort (AUROC {formats.decimal(overall['auroc'])}) by DeLong's method, allowing for their "
        "overlap, with Bonferroni's correction."
    )
    return Table("subgroups", _TITLE, columns, rows, note, 2)


def _alerts(row: Json, overall: Json) -> _Alerts:
    def by_fpr(result: Json, key: str) -> dict[float, int]:
        return {point["fpr"]: point[key] for point in result["tpr_at_fpr"] if point["tpr"] is not None}

    capture, cost = (
        subgroup_alerts(by_fpr(row, key), by_fpr(overall, key), row[side], overall[side])
        for key, side in (("true_alerts", "positives"), ("false_alerts", "negatives"))
    )
    return _Alerts(formats.words(row["name"]), blurred(row["positives"]), capture, cost)


def _capture_and_cost(subgroups: list[_Alerts]) -> Table:
    name, title = "subgroup_alerts", "Capture and cost by symptom and risk factor"
    shown = [group for group in subgroups if group.capture]
    if not shown:
        return Table.explaining(name, title, "Withheld: every subgroup's alerts would reveal a small count.")
    fprs = sorted({fpr for group in shown for fpr in group.capture})
    with_both = (fpr for group in shown for fpr in group.capture if fpr in group.cost)
    at = min(with_both, default=fprs[0])
    rows = []
    for group in shown:
        tprs = (
            f"~{group.capture[f] / group.positives:.0%}" if f in group.capture else WITHHELD for f in fprs
        )
        capture, cost = group.capture.get(at), group.cost.get(at)
        counts = (rounded(count) if count else WITHHELD for count in (capture, cost))
        ratio = f"~{formats.significant(capture / cost, 2)}" if capture and cost else WITHHELD
        rows.append([group.name, *tprs, *counts, ratio])
    columns = ["Subgroup", *(f"TPR at {formats.significant(fpr)}" for fpr in fprs)]
    columns += [
        f"Capture at {formats.significant(at)}",
        f"Cost at {formats.significant(at)}",
        "Capture / cost",
    ]
    note = (
        "Capture and cost are true and false alerts at the whole cohort's threshold, for the lowest FPR at "
        "which they can be shared. Rates come from rounded counts. A figure is withheld if it would single "
        f"out under {MIN_CELL} people, in the subgroup or outside it. Subgroups with nothing to show are "
        "left out."
    )
    return Table(name, title, columns, rows, note)
