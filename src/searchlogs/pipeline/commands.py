"""Each command: check its arguments, take hold of the study, and run its stages.

A stage's libraries are imported when it is reached, so that mistakes are answered at once.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from searchlogs.errors import UsageError
from searchlogs.pipeline.logs import find_logs
from searchlogs.pipeline.progress import Progress
from searchlogs.pipeline.sequence import STAGES, run_until, trained_as_set
from searchlogs.pipeline.stages.ingest import Load, load_logs
from searchlogs.pipeline.workspace import Workspace, opened
from searchlogs.settings.loading import requested_changes
from searchlogs.store.files import located

if TYPE_CHECKING:
    from searchlogs.pipeline.stages.forget import Forgetting

Location = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What every command accepts."""

    # A settings file.
    config: Location | None
    # Single settings, nested or with dotted keys. They win over the file.
    settings: Mapping[str, Any] | None
    progress: Progress | None


def run(
    logs: Location | Sequence[Location], out: Location, *, until: str = "report", **options: Unpack[Options]
) -> None:
    """Load the logs and run every stage, or stop after `until`."""
    if until not in STAGES:
        raise UsageError(f"--until {until}: there is no such stage. Accepted: {', '.join(STAGES)}.")
    with _loading(logs, out, options) as (workspace, _):
        run_until(workspace, until)


def ingest(logs: Location | Sequence[Location], out: Location, **options: Unpack[Options]) -> Load:
    with _loading(logs, out, options, resume=False) as (_, load):
        return load


def sessionize(out: Location, **options: Unpack[Options]) -> None:
    _stage("sessionize", out, options)


def cohort(out: Location, **options: Unpack[Options]) -> None:
    _stage("cohort", out, options)


def features(out: Location, **options: Unpack[Options]) -> None:
    _stage("features", out, options)


def train(out: Location, **options: Unpack[Options]) -> None:
    _stage("train", out, options)


def report(out: Location, **options: Unpack[Options]) -> dict[str, Any]:
    """Report on the model at hand, and return the metrics. It trains only if the settings call for another."""
    with _existing(out, options) as workspace:
        from searchlogs.pipeline.stages.report import current_report

        trained_as_set(workspace)
        return current_report(workspace)


def refresh(logs: Location | Sequence[Location], out: Location, **options: Unpack[Options]) -> dict[str, Any]:
    """Take in new logs and score with the saved model. Returns the record that is added to refreshes.json."""
    with _existing(out, options, resume=False) as workspace:
        from searchlogs.pipeline.stages.score import score_and_record
        from searchlogs.pipeline.stages.train import saved_model

        found = find_logs(workspace, _listed(logs))
        saved_model(workspace)
        return score_and_record(workspace, None, load_logs(workspace, found))


def score(out: Location, *, as_of: date | str | None = None, **options: Unpack[Options]) -> dict[str, Any]:
    """Score at the start of `as_of`; by default, of the day after the last event."""
    try:
        day = date.fromisoformat(as_of) if isinstance(as_of, str) else as_of
    except ValueError:
        raise UsageError(f"--as-of {as_of}: write the date as YYYY-MM-DD.") from None
    with _existing(out, options, resume=False) as workspace:
        from searchlogs.pipeline.stages.score import score_and_record

        workspace.will_check = False
        return score_and_record(workspace, day)


def validate(out: Location, *, on: Location, **options: Unpack[Options]) -> dict[str, Any]:
    """Apply this study's models to the users of the study at `on`, and return the metrics with that added."""
    with _existing(out, options) as workspace:
        from searchlogs.pipeline.stages.report import current_report
        from searchlogs.pipeline.stages.train import saved_model
        from searchlogs.pipeline.stages.validate import validate_on

        other = workspace.study_at(located(on))
        other.require_study()
        saved_model(workspace)
        trained_as_set(workspace)
        validate_on(workspace, other)
        return current_report(workspace)


def forget(user_ids: str | Sequence[str], out: Location, **options: Unpack[Options]) -> "Forgetting":
    ids = [user_id.strip() for user_id in ([user_ids] if isinstance(user_ids, str) else user_ids)]
    if not ids or not all(ids):
        raise UsageError("Give the id of each user to forget.")
    with _existing(out, options, resume=False) as workspace:
        from searchlogs.pipeline.stages.forget import forget_users

        workspace.will_check = False
        return forget_users(workspace, ids)


def demo(out: Location, **options: Unpack[Options]) -> None:
    """Simulate a log, and run the study on it."""
    from searchlogs.settings.simulation import SimulationSettings
    from searchlogs.simulation.writer import simulate

    with _opened(out, options) as workspace, tempfile.TemporaryDirectory() as folder:
        if workspace.manifest.timezone is not None and not workspace.manifest.simulated:
            raise UsageError(
                f"{workspace.directory.root} is a study of real logs. Give the demo another --out."
            )
        workspace.check_files()
        with workspace.writing():
            with workspace.progress.stage("simulate"):
                simulate(SimulationSettings(), Path(folder))
            load_logs(workspace, find_logs(workspace, [folder]))
            run_until(workspace, "report")


def _stage(name: str, out: Location, options: Options) -> None:
    with _existing(out, options, resume=name != "sessionize") as workspace:
        run_until(workspace, name)


def _listed(logs: Location | Sequence[Location]) -> Sequence[Location]:
    return [logs] if isinstance(logs, str | os.PathLike) else logs


@contextmanager
def _opened(out: Location, options: Options) -> Iterator[Workspace]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unknown argument {min(unknown)!r}. A setting goes in settings={{...}}.")
    changes = requested_changes(options.get("config"), options.get("settings"))
    with opened(out, changes, options.get("progress") or Progress()) as workspace:
        yield workspace


@contextmanager
def _existing(out: Location, options: Options, resume: bool = True) -> Iterator[Workspace]:
    with _opened(out, options) as workspace:
        workspace.directory.require_study()
        with workspace.writing(resume):
            yield workspace


@contextmanager
def _loading(
    logs: Location | Sequence[Location], out: Location, options: Options, resume: bool = True
) -> Iterator[tuple[Workspace, Load]]:
    with _opened(out, options) as workspace:
        workspace.check_files()
        found = find_logs(workspace, _listed(logs))
        with workspace.writing(resume):
            yield workspace, load_logs(workspace, found)
