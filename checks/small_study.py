"""The small simulated study that every check runs, and how two of its results are compared."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from searchlogs import Study
from searchlogs.errors import DataError

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
SEARCHLOGS = BIN / "searchlogs"
LEADS = (1, 5)
QUICK = [f"--set=cohort.lead_weeks={list(LEADS)}", "--set=model.folds=3", "--set=model.trees=30"]

Command = Sequence[str | Path]
Results = dict[str, Any]


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {failure}")


def run(command: Command, env: Mapping[str, str] | None = None, exit_code: int = 0, cwd: Path = ROOT) -> str:
    """Returns what the command printed."""
    done = subprocess.run(
        command,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    shown = " ".join(map(str, command))
    require(done.returncode == exit_code, f"`{shown}` exited with {done.returncode}:\n{done.stdout[-4000:]}")
    return done.stdout


def simulate(work: Path) -> Path:
    """Returns the folder of logs."""
    sizes = ["--users=1200", "--set=events_per_user=80", "--set=patient_share=0.1"]
    run([SEARCHLOGS, "simulate", *sizes, "--out", work / "simulation"])
    return work / "simulation" / "logs"


def run_command(logs: str | Path, out: str | Path) -> Command:
    return [SEARCHLOGS, "run", logs, "--out", out, *QUICK]


def results_of(directory: str | Path) -> Results:
    """All that a reader can get from the study. What no finished command has left is absent."""
    study, results = Study(directory), {}
    for read in (study.cohort, study.features, study.predictions):
        for lead in LEADS:
            results[f"{read.__name__} at lead {lead}"] = _if_published(read, lead)
    results["scores"] = _if_published(study.scores)
    results["metrics"] = _if_published(study.metrics)
    return {name: result for name, result in results.items() if result is not None}


def differences(found: Results, expected: Results) -> list[str]:
    """The names of the results that are not exactly equal."""
    return [
        name
        for name in sorted({*found, *expected})
        if name not in found or name not in expected or not _equal(found[name], expected[name])
    ]


def _if_published(read: Any, *arguments: int) -> Any:
    try:
        return read(*arguments)
    except DataError:
        return None


def _equal(left: Any, right: Any) -> bool:
    return bool(left.equals(right) if isinstance(left, pd.DataFrame) else left == right)
