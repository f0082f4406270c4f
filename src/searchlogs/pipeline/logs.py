"""What the LOG arguments stand for: files to read, and tables."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from searchlogs.errors import UsageError
from searchlogs.ingest.readers.sources import LogFile, ReadTask, find_local, plan_reads
from searchlogs.pipeline.recipe import digest
from searchlogs.pipeline.workspace import Workspace
from searchlogs.simulation.folder import SETTINGS as SIMULATION_SETTINGS
from searchlogs.store.delta_log import delta_state
from searchlogs.store.directory import EVENTS
from searchlogs.store.files import HadoopFiles, files_at, is_local, located
from searchlogs.store.spark_tables import read_delta

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_CATALOGUE, _DELTA = "table:", "delta:"
# Raising these lets more of a file in, and changes no row that was read before.
_LIMITS = {"max_query_length", "max_unpacked_mb"}
# Spark holds a remote file in one array.
_MAX_REMOTE_BYTES = 2**31 - 1024


@dataclass
class Logs:
    """Only what this study has not loaded yet."""

    tasks: list[ReadTask] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    digests: dict[str, str] = field(default_factory=dict)
    unchanged_files: int = 0
    simulated: bool = False


def find_logs(workspace: Workspace, arguments: Sequence[str | os.PathLike[str]]) -> Logs:
    if not arguments:
        raise UsageError("Give at least one log: a file, a folder, a glob or a table.")
    logs, files = Logs(), []
    for argument in (os.fspath(each) for each in arguments):
        if argument.startswith((_CATALOGUE, _DELTA)):
            logs.tables.append(argument)
            continue
        location = located(argument) if argument else argument
        if argument and delta_state(files_at(location, lambda: workspace.spark), location):
            logs.tables.append(_DELTA + location)
        elif is_local(location):
            files += find_local(location)
        else:
            store = HadoopFiles(workspace.spark, location)
            files += _remote_files(store, location)
            # Credentials may not reach the folders above, so only this one is looked at.
            logs.simulated |= store.exists(f"{location}/{SIMULATION_SETTINGS}")
    own = workspace.directory.path("")
    # A folder of logs may also hold the study, and the files that its settings name.
    settings = workspace.settings
    named = {settings.users, settings.labels, settings.ontology, settings.topics.hosts, settings.topics.model}
    files = [file for file in files if not file.uri.startswith(own) and file.uri not in named]

    # A path may hold a participant's name, so the study keeps only a salted digest of it.
    limits = settings.input.model_dump(include=_LIMITS)
    stamps = {file: digest(workspace.manifest.salt, file, limits) for file in files}
    reading = digest(settings.input.model_dump(exclude=_LIMITS))
    has_events = delta_state(workspace.files, workspace.directory.path(EVENTS))
    loaded = workspace.manifest.loaded if has_events else {}
    new = [file for file, stamp in stamps.items() if stamp not in loaded]
    earlier = [file for file, stamp in stamps.items() if stamp in loaded]
    remembered = workspace.manifest.settings.get("input", {})
    if reading != digest({name: value for name, value in remembered.items() if name not in _LIMITS}):
        read_otherwise = [file for file in earlier if loaded[stamps[file]] != reading]
        if read_otherwise:
            raise UsageError(
                f"{read_otherwise[0].uri} is already loaded, under other input settings, and reading it again "
                "would store its rows twice. To correct them, use a new --out. If they are for other files, "
                "give only those."
            )
    logs.tasks = plan_reads(new, settings.input, loaded=earlier) if new else []
    logs.digests = {stamps[file]: reading for file in new}
    logs.unchanged_files = len(stamps) - len(new)
    folders = {folder for file in new if is_local(file.uri) for folder in Path(file.uri).parents[:2]}
    logs.simulated |= any((folder / SIMULATION_SETTINGS).is_file() for folder in folders)
    return logs


def open_table(workspace: Workspace, name: str) -> "DataFrame":
    from pyspark.errors import AnalysisException

    try:
        if name.startswith(_DELTA):
            return read_delta(workspace.spark, located(name.removeprefix(_DELTA)))
        return workspace.spark.table(name.removeprefix(_CATALOGUE))
    except AnalysisException as error:
        raise UsageError(
            f"{name}: Spark cannot open this table ({error.getCondition()}). Check its name."
        ) from None


def _remote_files(files: HadoopFiles, pattern: str) -> list[LogFile]:
    found = [file for match in files.matching(pattern) for file in _files_below(files, match)]
    if not found:
        raise UsageError(f"No log file was found at {pattern}. Give a file, a folder or a glob.")
    for file in found:
        if file.size > _MAX_REMOTE_BYTES:
            raise UsageError(
                f"{file.uri} is over 2 GB, the limit for a remote file. Split it, or load it as a table."
            )
    return found


def _files_below(files: HadoopFiles, location: str) -> Iterator[LogFile]:
    for entry in files.walk(location):
        uri = f"{location}/{entry.name}".rstrip("/")
        if not any(part.startswith(("_", ".")) for part in (entry.name or uri.rsplit("/", 1)[1]).split("/")):
            yield LogFile(uri, entry.size, entry.modified)
