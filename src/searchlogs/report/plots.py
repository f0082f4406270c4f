"""The report's figures, as inline SVG. They hold numbers and fixed labels only, never a user's text."""

import io
import re
from collections.abc import Callable, Iterator, Sequence

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from searchlogs.evaluation.roc import PARTIAL_FPR
from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import obstacle
from searchlogs.report.precision import Precision

_INK, _ACCENT, _SECOND, _MUTED = "#1d2733", "#17608a", "#b5591c", "#7b8794"
_UNUSED_MARKUP = re.compile(r' xmlns(:\w+)?="[^"]*"|(?<=<g) id="[^"]*"|<style.*?</style>', re.DOTALL)


def plots(metrics: Json) -> dict[str, Markup]:
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rc("svg", fonttype="none")
        mpl.rc("font", size=9.5)
        mpl.rc("axes", edgecolor=_MUTED, labelcolor=_INK, grid=True, axisbelow=True)
        mpl.rc("axes.spines", top=False, right=False)
        mpl.rc("grid", color="#e6eaee", linewidth=0.7)
        mpl.rc("xtick", color=_MUTED, labelcolor=_INK)
        mpl.rc("ytick", color=_MUTED, labelcolor=_INK)
        mpl.rc("legend", frameon=False, fontsize=9)
        return {name: _svg(name, draw) for name, draw in _drawings(metrics)}


def _drawings(metrics: Json) -> Iterator[tuple[str, Callable[[Axes], None]]]:
    overall = metrics["overall"]
    if obstacle(overall):
        return
    yield "roc", lambda axes: _roc(axes, overall)
    if "cohort" in metrics.get("calibration", {}):
        yield "calibration", lambda axes: _calibration(axes, metrics["calibration"])
    leads, common = (_showable(metrics.get(key)) for key in ("leads", "common_users"))
    if len(leads) > 1:
        yield "leads", lambda axes: _auroc_by_lead(axes, leads, common)
    if common and len(Precision(common[0]).partial_curve()[0]) > 1:
        yield "partial_roc", lambda axes: _partial_roc(axes, common)


def _showable(results: object) -> list[Json]:
    return [row for row in results if not obstacle(row)] if isinstance(results, list) else []


def _svg(name: str, draw: Callable[[Axes], None]) -> Markup:
    figure = Figure(figsize=(4.7, 3.9))
    draw(figure.add_axes((0.15, 0.13, 0.81, 0.84)))
    text = io.StringIO()
    # The salt keeps ids the same from run to run, and apart from those of the page's other figures.
    with mpl.rc_context({"svg.hashsalt": name}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = text.getvalue()
    return Markup(_UNUSED_MARKUP.sub("", svg[svg.index("<svg") :]))


def _roc(axes: Axes, overall: Json) -> None:
    fprs = overall["roc"]["fpr"]
    axes.plot(fprs, overall["roc"]["tpr"], color=_ACCENT, drawstyle="steps-post", label="Model")
    axes.plot(fprs, fprs, color=_MUTED, linestyle="--", linewidth=1, label="Chance")
    for point in overall["tpr_at_fpr"]:
        if point["tpr"] is not None:
            _with_intervals(axes, [point["fpr"]], [point["tpr"]], [point["interval"]], _ACCENT)
    axes.set(xscale="log", xlabel="False positive rate", ylabel="True positive rate", ylim=(-0.01, 1.01))
    axes.xaxis.set_major_formatter(lambda fpr, _: formats.significant(fpr))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.legend(loc="upper left")


def _partial_roc(axes: Axes, leads: list[Json]) -> None:
    for at, lead in enumerate(leads):
        colour = mpl.colormaps["viridis"](0.85 * at / max(len(leads) - 1, 1))
        axes.plot(*Precision(lead).partial_curve(), color=colour, label=formats.weeks(lead["name"]))
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, PARTIAL_FPR))
    axes.set_ylim(0, max(axes.get_ylim()[1], 0.05) * 1.25)
    axes.locator_params(axis="y", steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda fpr, _: formats.significant(fpr))
    axes.yaxis.set_major_formatter(lambda tpr, _: formats.small_percent(tpr) if tpr <= 1 else "")
    axes.legend(loc="upper left", ncols=3, columnspacing=1, handlelength=1.4)


def _auroc_by_lead(axes: Axes, leads: list[Json], common: list[Json]) -> None:
    own_weeks = [row["lead_weeks"] for row in leads]
    # Set a little apart, so that the two series' intervals do not hide each other.
    shift = (max(own_weeks) - min(own_weeks)) / 100 if common else 0
    for label, colour, rows, weeks in (
        ("Each lead's own cohort", _ACCENT, leads, [week - shift for week in own_weeks]),
        ("The same users", _SECOND, common, [int(row["name"]) + shift for row in common]),
    ):
        if rows:
            shown = [Precision(row) for row in rows]
            aurocs = [row.auroc() for row in shown]
            axes.plot(weeks, aurocs, color=colour, label=label)
            intervals = [row.auroc_interval() or [row.auroc()] * 2 for row in shown]
            _with_intervals(axes, weeks, aurocs, intervals, colour)
    axes.axhline(0.5, color=_MUTED, linestyle="--", linewidth=1)
    axes.set(
        xlabel="Lead (weeks)", ylabel="AUROC", xticks=own_weeks, ylim=(min(0.45, axes.get_ylim()[0]), 1.01)
    )
    axes.legend()


def _calibration(axes: Axes, calibration: Json) -> None:
    for key, label, colour in (
        ("cohort", "The cohort", _ACCENT),
        ("corrected", "Stated prevalence", _SECOND),
    ):
        if key not in calibration:
            continue
        bins = [row for row in calibration[key]["bins"] if row["observed"] > 0]
        predicted, observed = ([row[column] for row in bins] for column in ("predicted", "observed"))
        axes.plot(predicted, observed, color=colour, linewidth=1, label=label)
        _with_intervals(axes, predicted, observed, [row["interval"] for row in bins], colour)
    axes.set(xscale="log", yscale="log", xlabel="Predicted probability", ylabel="Observed rate")
    limits = (min(axes.get_xlim()[0], axes.get_ylim()[0]), 1.2)
    axes.plot(limits, limits, color=_MUTED, linestyle="--", linewidth=1)
    axes.set(xlim=limits, ylim=limits)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda rate, _: formats.small_percent(rate))
        axis.set_minor_locator(NullLocator())
    axes.legend(loc="upper left")


def _with_intervals(
    axes: Axes, x: Sequence[float], y: Sequence[float], intervals: Sequence[Sequence[float]], colour: str
) -> None:
    axes.vlines(x, [low for low, _ in intervals], [high for _, high in intervals], color=colour, linewidth=1)
    axes.plot(x, y, "o", color=colour, markersize=4)
