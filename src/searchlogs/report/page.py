"""The report as one self-contained HTML page."""

from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import KEPT, CohortCounts, obstacle, without_small_leads
from searchlogs.report.finding import cautions, finding, headline_point
from searchlogs.report.plots import plots
from searchlogs.report.tables import build_tables


def render_report(metrics: Json) -> str:
    metrics = without_small_leads(metrics)
    environment = Environment(
        loader=PackageLoader("searchlogs.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # The template gets no count of people that has not been through the disclosure rules.
    return environment.get_template("report.html").render(
        disease=metrics["disease"],
        from_statements=metrics["labels"] == "statements",
        scope=_scope(metrics),
        cautions=cautions(metrics),
        finding=finding(metrics),
        key_figures=_key_figures(metrics),
        tables=build_tables(metrics),
        plots=plots(metrics),
        kept=KEPT,
        next_table=count(1).__next__,
        next_figure=count(1).__next__,
    )


def _scope(metrics: Json) -> list[str]:
    counts, data = CohortCounts(metrics["cohort"]), metrics["data"]
    scope = [
        f"{counts.total(counts.statuses)} users",
        f"{data['queries']:,} queries",
        f"{data['sessions']:,} sessions",
    ]
    # A tiny study has as many folds as positives.
    if obstacle(metrics["overall"]):
        return scope
    repeated = ", repeated" if metrics["overall"].get("repeats", 1) > 1 else ""
    return [*scope, f"{metrics['folds']}-fold cross-validation{repeated}"]


def _key_figures(metrics: Json) -> list[tuple[str, str, str]]:
    overall, counts = metrics["overall"], CohortCounts(metrics["cohort"])
    if obstacle(overall):
        return []
    figures = [("AUROC", formats.decimal(overall["auroc"]), formats.interval(overall["auroc_interval"]))]
    if point := headline_point(overall):
        tpr = (formats.percent(point["tpr"]), formats.interval(point["interval"], formats.percent))
        figures.append((f"TPR at FPR {formats.significant(point['fpr'])}", *tpr))
    if point and overall["prevalence"] is not None:
        figures.append(
            (
                f"PPV at {formats.small_percent(overall['prevalence'])} prevalence",
                formats.small_percent(point["ppv_at_prevalence"]),
                formats.interval(point["ppv_at_prevalence_interval"], formats.small_percent),
            )
        )
    negatives = f"and {counts.show(overall['negatives'])} negatives"
    return [*figures, ("Positives", counts.show(overall["positives"]), negatives)]
