"""The result in plain words."""

from dataclasses import dataclass
from itertools import takewhile

from searchlogs.evaluation.scored import Json
from searchlogs.report import formats
from searchlogs.report.disclosure import CohortCounts, obstacle
from searchlogs.report.precision import Precision

_LEAKS = {
    "shuffled_labels": "A model trained on shuffled labels beats chance, so the evaluation is at fault.",
    "design_only": (
        "A model that sees only duration, volume and which demographics are missing beats chance, so "
        "positives and negatives differ in how they were collected."
    ),
}
_INCONCLUSIVE = (
    "A leak check is inconclusive. A model that sees only duration, volume and which demographics are "
    "missing scores a little above chance, which may be noise or a difference in how users were collected."
)
_SIMULATED = (
    "These logs are simulated. The figures show that the software works, and say nothing about real people."
)


@dataclass(frozen=True)
class Finding:
    headline: str
    paragraphs: list[str]
    is_positive: bool = False


def cautions(metrics: Json) -> list[str]:
    """What a reader must know before any figure."""
    simulated = [_SIMULATED] if metrics["simulated"] else []
    leaks = [f"A leak check failed. {_LEAKS[key]}" for key in _failed_leak_checks(metrics)]
    if metrics.get("leak_checks", {}).get("design_only", {}).get("inconclusive"):
        leaks.append(_INCONCLUSIVE)
    return [*simulated, *leaks, *metrics["warnings"]]


def finding(metrics: Json) -> Finding:
    overall = metrics["overall"]
    if reason := obstacle(overall):
        return Finding("This study has too few positives or negatives to support a finding.", [reason])
    ranking = _ranking_sentence(metrics)
    if not overall["above_chance"]:
        if overall["auroc_interval"][0] > 0.5:
            return Finding("The model is not clearly better than chance.", [ranking, _WEAK])
        return Finding("The model does no better than chance.", [ranking, _NO_SIGNAL])
    if _failed_leak_checks(metrics):
        return Finding("The model beats chance, but a leak may be the reason.", [ranking, _LEAKY])
    event = "a stated diagnosis" if metrics["labels"] == "statements" else "the labelled outcome"
    source = "In these simulated logs, searches" if metrics["simulated"] else "Searches"
    headline = f"{source} carry a signal {formats.weeks(metrics['lead_weeks'])} before {event}."
    paragraphs = [ranking, *_alert_sentences(overall)]
    if further := [*_earlier(metrics["leads"]), *_forward(metrics.get("forward")), *_unchecked(metrics)]:
        paragraphs.append(" ".join(further))
    return Finding(headline, paragraphs, is_positive=True)


def headline_point(overall: Json) -> Json | None:
    """The strictest FPR at which the model surely beats guessing, or else the loosest measured."""
    measured = sorted((p for p in overall["tpr_at_fpr"] if p["tpr"] is not None), key=lambda p: p["fpr"])
    return next((p for p in measured if p["interval"][0] > p["fpr"]), measured[-1] if measured else None)


_NO_SIGNAL = "Either these searches hold no early sign, or the study is too small to show one."
_WEAK = "An edge this small can come from noise, or from slight differences in how users were sampled."
_LEAKY = "Do not read this as an early sign of disease until the failed leak check is explained."


def _failed_leak_checks(metrics: Json) -> list[str]:
    checks = metrics.get("leak_checks", {})
    return [key for key in _LEAKS if checks.get(key, {}).get("suspicious")]


def _earlier(leads: list[Json]) -> list[str]:
    # An unbroken run, so that one lucky lead cannot stretch the claim.
    run = list(takewhile(lambda lead: not obstacle(lead) and lead["above_chance"], leads))
    if len(run) > 1:
        weeks, (auroc, _) = formats.weeks(run[-1]["lead_weeks"]), Precision(run[-1]).auroc_cells()
        return [f"The model still beats chance at a lead of {weeks} (AUROC {auroc})."]
    if len(leads) > 1 and not obstacle(leads[1]):
        return [f"At a lead of {formats.weeks(leads[1]['lead_weeks'])} it is not clearly better than chance."]
    return []


def _forward(forward: Json | None) -> list[str]:
    if forward is None or obstacle(forward):
        return []
    verdict = "it beats chance" if forward["above_chance"] else "it is not clearly better than chance"
    return [f"Trained on the past and tested on the weeks after, {verdict} (AUROC {forward['auroc']:.3f})."]


def _unchecked(metrics: Json) -> list[str]:
    checks = metrics.get("leak_checks", {})
    if all(checks.get(key, {}).get("auroc") is not None for key in _LEAKS):
        return []
    return ["The leak checks did not all run, so a fault in the design has not been ruled out."]


def _ranking_sentence(metrics: Json) -> str:
    overall, counts = metrics["overall"], CohortCounts(metrics["cohort"])
    positives, negatives = (counts.show(overall[side]) for side in ("positives", "negatives"))
    if metrics["labels"] == "statements":
        people = (
            f"{positives} people who later wrote that they had {metrics['disease']} with {negatives} who "
            "searched for its symptoms and never wrote that"
        )
    else:
        people = f"{positives} cases with {negatives} controls from a file of labels"
    return (
        f"The study compares {people}. Given one of each that it has not seen, the model ranks the right one "
        f"higher {overall['auroc']:.0%} of the time, where guessing gets 50% (AUROC "
        f"{formats.decimal(overall['auroc'])}, 95% interval {formats.interval(overall['auroc_interval'])})."
    )


def _alert_sentences(overall: Json) -> list[str]:
    point = headline_point(overall)
    if point is None:
        return []
    return [
        f"Set to alert 1 negative in {point['negatives_needed']:,}, it finds {formats.percent(point['tpr'])} "
        f"of positives (95% interval {formats.interval(point['interval'], formats.percent)}). If 1 person in "
        f"{formats.significant(1 / overall['prevalence'])} were a positive, "
        f"{formats.small_percent(point['ppv_at_prevalence'])} of those alerts would be right."
    ]
