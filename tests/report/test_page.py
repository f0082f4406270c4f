import csv
import io
import re
from html.parser import HTMLParser

import pytest
from rich.console import Console

from searchlogs.report import terminal
from searchlogs.report.finding import cautions, finding
from searchlogs.report.page import render_report
from searchlogs.report.tables import build_tables, report_tables

OPTIONAL = ["statement_patterns", "common_users", "feature_weights", "feature_classes", "subgroups"]
OPTIONAL += ["calibration", "leak_checks", "forward", "validation"]


class Page(HTMLParser):
    def __init__(self, metrics):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(render_report(metrics))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def page(study):
    return Page(study)


def named(metrics, name):
    """The metrics with `name` wherever a user's own words can appear."""
    metrics["subgroups"][0]["name"] = name
    metrics["feature_weights"][0] |= {"feature": name, "meaning": name}
    metrics["settings"]["input"] = {"columns": {"query": name}}
    return metrics | {"disease": name, "warnings": [name], "statement_patterns": {name: 613}}


def printed(renderable):
    console = Console(file=io.StringIO(), width=80)
    console.print(renderable)
    return console.file.getvalue()


def test_the_page_runs_from_the_finding_to_the_versions(study, page):
    landmarks = [
        "carry a signal",
        f"{study['overall']['auroc']:.3f}",
        "Attrition",
        "ROC curve",
        "Settings",
        "Versions",
    ]
    places = [page.text.index(landmark) for landmark in landmarks]
    assert places == sorted(places)


def test_the_page_refers_to_nothing_outside_itself(page):
    assert not page.tags & {"script", "img", "iframe", "object"}
    targets = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    assert all(target.startswith(("#", "data:")) for target in targets)
    assert not re.search(r"url\(|@import|https?:", page.text)


def test_every_csv_cell_is_on_the_page(study, page):
    files = report_tables(study)
    assert {"balance.csv", "common_users.csv", "subgroup_alerts.csv", "settings.csv"} <= files.keys()
    del files["attrition.csv"]
    for text in files.values():
        header, *rows = csv.reader(io.StringIO(text))
        assert all(len(row) == len(header) and all(cell in page.text for cell in row) for row in rows)


def test_operating_points_are_those_of_the_metrics(study):
    unmeasured, *_, last = csv.DictReader(io.StringIO(report_tables(study)["operating_points.csv"]))
    assert unmeasured["TPR"] == "Not measured: it takes 100,000 negatives."
    found = study["overall"]["tpr_at_fpr"][-1]["true_alerts"]
    assert (last["TPR"], last["True alerts"], last["False alerts"]) == (
        f"{found / 613:.1%}",
        str(found),
        "1,233",
    )


def test_markup_in_names_stays_text(metrics, page):
    name = "</title></svg>\"'><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7*7 }} $x^$ [/red]"
    metrics = named(metrics, name)
    hostile = Page(metrics)
    assert hostile.tags == page.tags | {"ul"}
    assert hostile.text.count(name) >= 8
    assert "[/red]" in printed(terminal.summary(metrics))


@pytest.mark.parametrize(
    "name", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "a;=1+1", 'a\n"=1+1']
)
@pytest.mark.parametrize("separator", [",", ";"])
def test_names_never_become_spreadsheet_formulas(metrics, name, separator):
    metrics["calibration"]["cohort"]["brier_skill"] = -0.25
    files = report_tables(named(metrics, name))
    for text in files.values():
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*([=+@]|-1\+)", cell)]
    assert ",-0.250" in files["calibration.csv"]


def test_settings_name_no_file_and_no_participant(metrics):
    metrics["settings"] = {
        "ontology": "/home/alice/own.yaml",
        "labels": "alice",
        "users": None,
        "input": {
            "participants": {"alice.zip": "alice"},
            "timezone": "Europe/Paris",
            "columns": {"url": "a.b"},
        },
        "evaluation": {"fprs": [0.00001, 0.1]},
    }
    assert dict(build_tables(metrics)["settings"].rows) == {
        **dict.fromkeys(("ontology", "labels", "input.participants"), "(left out)"),
        "users": "null",
        "input.timezone": "Europe/Paris",
        "input.columns.url": "a.b",
        "evaluation.fprs": "[0.00001, 0.1]",
    }


def test_simulated_logs_are_said_to_be_so_before_any_result(metrics, page):
    text = Page(metrics | {"simulated": True}).text
    assert (
        text.index("These logs are simulated") < text.index("In these simulated logs") < text.index("AUROC")
    )
    assert "simulated" not in page.text


def test_no_signal_is_not_called_a_finding(make_metrics):
    text = Page(make_metrics(200, 1000, shift=0)).text
    assert "The model does no better than chance." in text
    assert "what the model uses may be noise" in text


def test_a_failed_leak_check_overrules_the_finding(metrics):
    metrics["leak_checks"]["design_only"]["suspicious"] = True
    assert "is confounded" in finding(metrics).headline
    assert cautions(metrics)[0].startswith("A leak check failed")


def test_an_inconclusive_check_of_the_design_is_a_caution(metrics):
    metrics["leak_checks"]["design_only"]["inconclusive"] = True
    assert cautions(metrics)[0].startswith("A leak check is inconclusive")
    assert "Inconclusive" in report_tables(metrics)["leak_checks.csv"]


def test_the_finding_claims_only_an_unbroken_run_of_leads_and_admits_a_poor_forward_test(metrics):
    assert "still beats chance at a lead of 9 weeks" in finding(metrics).paragraphs[-1]
    metrics["leads"][1]["above_chance"] = metrics["forward"]["above_chance"] = False
    last = finding(metrics).paragraphs[-1]
    assert "9 weeks" not in last
    assert last.count("not clearly better than chance") == 2


def test_experiments_that_are_off_leave_no_empty_section(study):
    text = Page({key: value for key, value in study.items() if key not in OPTIONAL}).text
    assert "For whom it works" not in text
    assert "The leak checks did not all run" in text


def test_experiments_that_could_not_run_say_why(study):
    text = Page(study | {key: {"not_measured": f"No {key}."} for key in OPTIONAL}).text
    assert all(f"Not measured: No {key}." in text for key in OPTIONAL)


def test_a_small_labelled_study_says_what_it_cannot_measure(make_metrics):
    text = Page(make_metrics(110, 90) | {"labels": "file"}).text
    assert "110 cases with 90 controls" in text
    assert "Not measured: it takes 100 negatives." in text
    assert not re.search(r"\b(None|nan|inf)\b", text)


def test_the_terminal_shows_exact_counts(metrics):
    metrics["cohort"][0]["attrition"]["automated"] = 3
    assert re.search(r"automated +3 +12 +12", printed(terminal.attrition_table(metrics["cohort"])))
    assert re.search(r"5 weeks +545 +12,341", printed(terminal.summary(metrics)))
