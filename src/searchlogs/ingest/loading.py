"""One load: logs are read once, and then counted, checked and stored."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs import schemas
from searchlogs.engine.choice import CATALOGUE_PREFIX, DELTA_PREFIX
from searchlogs.engine.protocol import Engine, Piles, Rows, Source, buckets_for
from searchlogs.errors import DataError, SearchlogsError, UsageError
from searchlogs.ingest import batch
from searchlogs.ingest.finding import Logs
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.ingest.stored import StoredTable, note_losses
from searchlogs.quality import Checked, Suite
from searchlogs.settings.input import InputSettings
from searchlogs.store.directory import EVENTS, REJECTED, StudyDirectory
from searchlogs.store.files import is_local, located

_LISTED_FAULTS = 5
_BYTES_PER_ROW = 20
_REJECTION = pa.schema([schemas.REJECTED.field(name) for name in ("reason", "user_id", "row")])


@dataclass(frozen=True)
class Load:
    """What became of every row that was read."""

    stored: int = 0
    duplicate: int = 0
    skipped: int = 0
    forgotten: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    # Files that were not read, since they had been loaded as they are.
    unchanged_files: int = 0

    @property
    def read(self) -> int:
        return self.stored + self.duplicate + self.skipped + self.forgotten + sum(self.rejected.values())

    def __str__(self) -> str:
        parts = [
            f"{self.stored:,} stored",
            f"{self.duplicate:,} duplicate",
            f"{self.skipped:,} skipped (empty)",
        ]
        parts += [f"{rows:,} rejected ({reason})" for reason, rows in self.rejected.items()] or ["0 rejected"]
        parts += [f"{self.forgotten:,} of forgotten users"] if self.forgotten else []
        unchanged = (
            f" Files loaded before and unchanged: {self.unchanged_files:,}." if self.unchanged_files else ""
        )
        return f"{self.read:,} rows read: {', '.join(parts)}.{unchanged}"


def load_logs(
    logs: Logs,
    engine: Engine,
    study: StudyDirectory,
    settings: InputSettings,
    suite: Suite,
    warn: Callable[[str], None],
) -> Load:
    manifest, stored = study.manifest, StoredTable.at(engine, study.path(EVENTS))
    before = stored.snapshot.rows if stored else 0
    rows, expected = _read(logs, engine, batch.Intake(settings, Forgotten.of(manifest)))
    # Stored events that overlap the batch in time share its buckets.
    buckets, checked = buckets_for(engine, expected + before), suite.needs(batch.CHECKABLE)
    with rows.set_aside(partial(batch.into_piles, buckets, checked)) as piles:
        tally = _tally(piles, logs)
        totals = dict(
            zip(*tally.group_by("outcome").aggregate([("rows", "sum")]).to_pydict().values(), strict=True)
        )
        good, skipped, forgotten = (
            totals.pop(name, 0) for name in (batch.GOOD, batch.SKIPPED, batch.FORGOTTEN)
        )
        if judged := good + sum(totals.values()):
            parameters = {"tomorrow": datetime.now(UTC) + timedelta(days=1)}
            gated = Checked(piles.rows(batch.CHECKED_PILE), checked, judged, parameters)
            for warning in suite.check(gated, _described(tally)):
                warn(warning)
        if not good and not stored:
            raise DataError("The logs hold no query or click. Check the files, and input.columns.")
        if totals:
            _store_rejected(engine, study.path(REJECTED), piles.rows(batch.REJECTED_PILE))
        # How times were read is on record before any of them.
        manifest.settings["input"] = settings.model_dump(mode="json", exclude_unset=True)
        manifest.timezone, manifest.simulated = settings.timezone, manifest.simulated or logs.simulated
        study.commit()
        if good:
            _store_events(engine, study.path(EVENTS), stored, piles, tally, buckets)
    note_losses(manifest, StoredTable.at(engine, study.path(EVENTS)))
    manifest.loaded |= logs.digests
    manifest.to_reload = [stamp for stamp in manifest.to_reload if stamp not in logs.digests]
    study.commit()
    added = manifest.events[1] - before if manifest.events else 0
    return Load(added, good - added, skipped, forgotten, totals, logs.unchanged_files)


def _read(logs: Logs, engine: Engine, intake: batch.Intake) -> tuple[Rows, int]:
    """With roughly how many rows there are."""
    count = sum(task.estimated_rows for task in logs.tasks)
    local = [task for task in logs.tasks if is_local(task.uri)]
    parts = []
    if local:
        parts.append(
            engine.read(
                [
                    Source(task.estimated_rows * _BYTES_PER_ROW, partial(intake.of_file, task))
                    for task in local
                ]
            )
        )
    if remote := {task.uri: task for task in logs.tasks if not is_local(task.uri)}:
        parts.append(engine.read_bytes(list(remote)).map(partial(intake.of_contents, remote)))
    for name in logs.tables:
        table, size = _opened_table(engine, name)
        parts.append(table.map(partial(intake.of_table, name)))
        count += size
    return parts[0].union(*parts[1:]), count


def _opened_table(engine: Engine, name: str) -> tuple[Rows, int]:
    if name.startswith(CATALOGUE_PREFIX):
        return engine.read_catalogue(name.removeprefix(CATALOGUE_PREFIX))
    table = engine.delta(located(name.removeprefix(DELTA_PREFIX)))
    if (snapshot := table.snapshot()) is None:
        raise UsageError(f"{name}: there is no Delta table here. Check its name.")
    return table.read(), snapshot.rows


def _tally(piles: Piles, logs: Logs) -> pa.Table:
    """A row for each source and outcome."""
    rows = piles.rows(batch.TALLY_PILE).collect(batch.TALLY)
    if unread := {task.uri for task in logs.tasks} - set(rows["source"].to_pylist()):
        raise SearchlogsError(f"{min(unread)} was not read, so nothing was stored. Is it empty, or gone?")
    summed = rows.group_by(["source", "outcome"]).aggregate(
        [("rows", "sum"), ("earliest", "min"), ("latest", "max")]
    )
    return summed.rename_columns(batch.TALLY.names).sort_by([("source", "ascending"), ("rows", "descending")])


def _described(tally: pa.Table) -> str:
    """What the batch held, for someone who has to find out why it was refused."""
    accounted = pa.array([batch.GOOD, batch.SKIPPED, batch.FORGOTTEN])
    faults = tally.filter(pc.invert(pc.is_in(tally["outcome"], accounted))).sort_by([("rows", "descending")])
    lines = [
        f"Of {pc.sum(tally['rows']).as_py():,} rows, {pc.sum(faults['rows'], min_count=0).as_py():,} are bad."
    ]
    lines += [
        f"  {row['source']}: {row['rows']:,} {row['outcome']}" for row in faults[:_LISTED_FAULTS].to_pylist()
    ]
    for column, order in (("earliest", "ascending"), ("latest", "descending")):
        end = tally.sort_by([(column, order)])
        if end[column][0].is_valid:
            day = pc.strftime(end[column][0], "%Y-%m-%d").as_py()
            lines.append(f"The {column} time is on {day}, in {end['source'][0].as_py()}.")
    return "".join(f"\n{line}" for line in lines)


def _store_rejected(engine: Engine, location: str, rejected: Rows) -> None:
    if stored := StoredTable.at(engine, location):
        hashes = stored.read(_REJECTION).map(lambda rows: [pa.table({"hash": batch.content_hashes(rows)})])
        known = hashes.collect(pa.schema({"hash": pa.uint64()}))["hash"].to_numpy()
        rejected = rejected.map(
            lambda rows: [rows.filter(~np.isin(batch.content_hashes(rows.select(_REJECTION.names)), known))]
        )
    engine.delta(location).write(rejected, schemas.REJECTED)


def _store_events(
    engine: Engine, location: str, stored: StoredTable | None, piles: Piles, tally: pa.Table, buckets: int
) -> None:
    first, last = pc.min(tally["earliest"]).value, pc.max(tally["latest"]).value
    rows, others = pc.sum(tally["rows"]).as_py(), []
    with ExitStack() as stack:
        files = stored.snapshot.files if stored else {}
        if stored and (names := [name for name, file in files.items() if file.may_overlap(first, last)]):
            overlap = stored.read(schemas.EVENTS, names).set_aside(
                partial(batch.stored_between, first, last, buckets)
            )
            others.append(stack.enter_context(overlap))
            rows += pc.sum(others[0].rows(batch.TALLY_PILE).collect(batch.TALLY)["rows"], min_count=0).as_py()
        shuffled = piles.buckets(batch.EVENT_PILE, min(buckets, buckets_for(engine, rows)), *others)
        engine.delta(location).write(shuffled.map(batch.new_events), schemas.EVENTS)
