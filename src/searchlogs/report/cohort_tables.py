"""Who is in the study: attrition, matching and the statements that made the positives."""

from collections.abc import Iterator, Sequence

from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import (
    KEPT,
    MIN_COUNT,
    WITHHELD,
    CohortCounts,
    absence,
    fold_rare_patterns,
    rounded_with_share,
)
from searchlogs.report.table import Table

_QUANTITIES = {
    "duration_days": "Duration (days)",
    "queries": "Queries",
    "cutoff_day": "Cut-off date",
    "start_day": "Start date",
}


def cohort_tables(metrics: Json) -> Iterator[Table]:
    cohort = metrics["cohort"]
    yield _attrition(cohort)
    if cohort[0]["matching"].get("after"):
        yield _balance(cohort, "overlap" in metrics.get("overall", {}))
        yield _matching_by_lead(cohort)
    if metrics.get("statement_patterns"):
        yield _patterns(metrics["statement_patterns"], CohortCounts(cohort))


def _attrition(cohort: Sequence[Json]) -> Table:
    counts = CohortCounts(cohort)
    statuses = [status for status in counts.statuses if status not in KEPT] + list(KEPT)
    rows = [["all", "All users", counts.total(statuses), counts.total(statuses)]]
    for at, status in enumerate(statuses):
        remaining = "" if status in KEPT else counts.total(statuses[at + 1 :])
        rows.append([status, formats.STATUS_MEANINGS.get(status, status), counts.total([status]), remaining])
    note = "Each user leaves at the first rule that applies."
    if not counts.exact:
        note += " Some counts are under 10, so the others are rounded (~) and need not add up."
    title = f"Attrition at a lead of {formats.weeks(cohort[0]['lead_weeks'])}"
    return Table("attrition", title, ["Status", "Meaning", "Users", "Remaining"], rows, note, 2)


def _can_describe(sides: Json) -> bool:
    return bool(min(sides["positives"]["n"], sides["negatives"]["n"]) >= MIN_COUNT)


def _balance(cohort: Sequence[Json], weighted: bool) -> Table:
    matching, counts = cohort[0]["matching"], CohortCounts(cohort)
    stages = {"before": "Before", "after": "After"} if matching["applied"] else {"after": "Not applied"}
    rows = []
    for quantity, label in _quantities(cohort).items():
        for stage, stage_label in stages.items():
            sides = matching[stage][quantity]
            negatives = ["negative", "unmatched"] if stage == "before" else ["negative"]
            row = [label, stage_label, counts.total(["positive"]), counts.total(negatives)]
            rows.append(
                row
                + (_balance_cells(sides, quantity.endswith("_day")) if _can_describe(sides) else [WITHHELD])
            )
    columns = ["Lookup period", "Matching", "Positives", "Negatives", "Positives' mean (SD)"]
    columns += ["Negatives' mean (SD)", "KS D", "KS p", "Standardised difference"]
    note = (
        "KS is the two-sample Kolmogorov-Smirnov test. A small D and a large p mean that the two are alike. "
        "A date's SD is in days."
    )
    if weighted:
        note += " These are the people as recruited; the model's figures weight them."
    return Table("balance", "Balance of positives and negatives", columns, rows, note, 2)


def _quantities(cohort: Sequence[Json]) -> dict[str, str]:
    return {name: label for name, label in _QUANTITIES.items() if name in cohort[0]["matching"]["after"]}


def _balance_cells(sides: Json, is_date: bool) -> list[str]:
    show = formats.day if is_date else formats.significant
    return [
        *(
            f"{show(sides[side]['mean'])} ({formats.significant(sides[side]['sd'])})"
            for side in ("positives", "negatives")
        ),
        formats.decimal(sides["d"]),
        formats.p_value(sides["p"]),
        formats.decimal(sides["standardised_difference"], 2),
    ]


def _matching_by_lead(cohort: Sequence[Json]) -> Table:
    rows = []
    for at, lead in enumerate(cohort):
        counts, matching = CohortCounts(cohort, at), lead["matching"]
        verdict = {True: "Passed", False: "Failed", None: "Not tested"}[matching["passed"]]
        row = [formats.weeks(lead["lead_weeks"]), verdict if matching["applied"] else "Not applied"]
        row += [counts.total([status]) for status in KEPT]
        after = matching.get("after")
        if after and _can_describe(after["queries"]):
            kept, removed = (counts.number(counts.statuses.get(key, 0)) for key in ("negative", "unmatched"))
            row.append(f"{kept / max(kept + removed, 1):.0%}")
            row += [formats.p_value(after[quantity]["p"]) for quantity in _quantities(cohort)]
        else:
            is_empty = not all(counts.statuses[status] for status in KEPT)
            row.append("Nobody to compare" if is_empty else WITHHELD)
        rows.append(row)
    columns = [
        "Lead",
        "Matching",
        "Positives",
        "Negatives",
        "Negatives kept",
        *(f"KS p, {label.removesuffix(' (days)').lower()}" for label in _quantities(cohort).values()),
    ]
    note = "Filters and matching run afresh at each lead, on that lead's cut-off."
    return Table("matching", "The cohort at each lead", columns, rows, note, 2)


def _patterns(patterns: Json, counts: CohortCounts) -> Table:
    name, title = "statement_patterns", "Positives by the wording of their statement"
    if reason := absence(patterns):
        return Table.explaining(name, title, reason)
    total = sum(patterns.values())
    if total < MIN_COUNT:
        return Table.explaining(name, title, f"Withheld: there are under {MIN_COUNT} positives.")
    # A total other than the cohort's could be subtracted from it.
    exact = counts.exact and total == counts.statuses["positive"]
    rows = [
        [pattern, f"{count:,}", f"{count / total:.0%}"]
        if exact
        else [pattern, *rounded_with_share(count, total)]
        for pattern, count in fold_rare_patterns(patterns)
    ]
    note = (
        "These are names of the ontology's patterns. A surprisingly common one may match the wrong queries. "
        f"Any with under {MIN_COUNT} positives are counted in the first row."
    )
    return Table(name, title, ["Pattern", "Positives", "Share"], rows, note)
