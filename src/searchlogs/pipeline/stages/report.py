"""Report: metrics.json, report.html and the tables as CSV."""

import json
from functools import partial

from searchlogs import __version__
from searchlogs.evaluation.scored import Json
from searchlogs.pipeline.recipe import digest
from searchlogs.pipeline.stages.metrics import study_metrics
from searchlogs.pipeline.workspace import Workspace
from searchlogs.report.page import render_report
from searchlogs.report.tables import report_tables
from searchlogs.report.terminal import summary
from searchlogs.store.manifest import Output

_METRICS, _PAGE = "metrics.json", "report.html"


def current_report(workspace: Workspace) -> Json:
    """Needs a finished training stage."""
    outputs, directory = workspace.manifest.working, workspace.directory
    sources = [outputs[stage].folder for stage in ("train", "forward", "validate") if stage in outputs]
    output = workspace.staged(
        "report", digest(sources, workspace.settings, __version__), partial(_build, workspace)
    )
    metrics: Json = json.loads(workspace.files.read(directory.inside(output, _METRICS)))
    workspace.progress.result(summary(metrics))
    workspace.progress.result(f"Report: {directory.path(_PAGE)}")
    return metrics


def _build(workspace: Workspace, output: Output) -> None:
    text = json.dumps(study_metrics(workspace), indent=1, allow_nan=False)
    # The page is made from the JSON as stored, so that anyone can make it again from that file.
    metrics = json.loads(text)
    pages = {_METRICS: text, _PAGE: render_report(metrics)}
    pages |= {f"tables/{name}": table for name, table in report_tables(metrics).items()}
    for name, content in pages.items():
        workspace.files.write(workspace.directory.inside(output, name), content.encode())
    output.public = list(pages)
