"""What the LOG arguments stand for: tables, and files that the study has not loaded yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from searchlogs.engine.choice import CATALOGUE_PREFIX, DELTA_PREFIX
from searchlogs.engine.delta import LOG
from searchlogs.engine.protocol import Engine
from searchlogs.errors import UsageError
from searchlogs.hashing import digest
from searchlogs.ingest.readers.sources import LogFile, ReadTask, find_local, plan_reads
from searchlogs.ingest.stored import StoredTable, note_losses
from searchlogs.settings.input import InputSettings
from searchlogs.settings.loading import named_files
from searchlogs.settings.study import Settings
from searchlogs.simulation.folder import SETTINGS as SIMULATION_SETTINGS
from searchlogs.store.directory import EVENTS, StudyDirectory
from searchlogs.store.files import Files, is_local, located
from searchlogs.store.manifest import Manifest

# Raising these lets more of a file in, and changes no row that was read before.
_LIMITS = {"max_query_length", "max_unpacked_mb"}
# Spark holds a remote file in one array.
_MAX_REMOTE_BYTES = 2**31 - 1024


@dataclass
class Logs:
    tasks: list[ReadTask] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    # What the manifest is to keep of each file that is read.
    digests: dict[str, str] = field(default_factory=dict)
    unchanged_files: int = 0
    simulated: bool = False


def find_logs(arguments: Sequence[str], engine: Engine, study: StudyDirectory, settings: Settings) -> Logs:
    if not arguments:
        raise UsageError("Give at least one log: a file, a folder, a glob or a table.")
    logs, files = Logs(), []
    for argument in arguments:
        if argument.startswith((CATALOGUE_PREFIX, DELTA_PREFIX)):
            logs.tables.append(argument)
            continue
        location = located(argument) if argument else argument
        store = engine.files(location)
        if argument and store.names(f"{location}/{LOG}"):
            logs.tables.append(DELTA_PREFIX + location)
        elif is_local(location):
            files += find_local(location)
        else:
            files += _remote_files(store, location)
            # Credentials may not reach the folders above, so only this one is looked at.
            logs.simulated |= store.exists(f"{location}/{SIMULATION_SETTINGS}")
    # A folder of logs may also hold the study, and the files that its settings name.
    named = set(named_files(settings)) - {settings.input.participants}
    files = [file for file in files if not file.uri.startswith(study.path("")) and file.uri not in named]

    note_losses(study.manifest, StoredTable.at(engine, study.path(EVENTS)))
    new = _not_loaded(files, study.manifest, settings.input)
    earlier = [file for file in files if file not in new]
    logs.tasks = plan_reads(list(new), settings.input, loaded=earlier) if new else []
    logs.digests = dict.fromkeys(new.values(), _reading(settings.input))
    logs.unchanged_files = len(set(earlier))
    folders = {folder for file in new if is_local(file.uri) for folder in Path(file.uri).parents[:2]}
    logs.simulated |= any((folder / SIMULATION_SETTINGS).is_file() for folder in folders)
    return logs


def _not_loaded(files: list[LogFile], manifest: Manifest, settings: InputSettings) -> dict[LogFile, str]:
    """With a stamp for each. A path may hold a participant's name, so the study keeps only a salted digest."""
    limits, reading = settings.model_dump(include=_LIMITS), _reading(settings)
    stamps = {file: digest(manifest.salt, file, limits) for file in files}
    to_reload = set(manifest.to_reload)
    has_changed = reading != _reading(InputSettings.model_validate(manifest.settings.get("input", {})))
    for file, stamp in stamps.items():
        if manifest.loaded.get(stamp, reading) != reading and (has_changed or stamp in to_reload):
            raise UsageError(
                f"{file.uri} is already loaded, under other input settings, and reading it again would store its "
                "rows twice. To correct them, use a new --out. If they are for other files, give only those."
            )
    return {
        file: stamp for file, stamp in stamps.items() if stamp not in manifest.loaded or stamp in to_reload
    }


def _reading(settings: InputSettings) -> str:
    return digest(settings.model_dump(exclude=_LIMITS))


def _remote_files(files: Files, pattern: str) -> list[LogFile]:
    found = [file for match in files.matching(pattern) for file in _files_below(files, match)]
    if not found:
        raise UsageError(f"No log file was found at {pattern}. Give a file, a folder or a glob.")
    for file in found:
        if file.size > _MAX_REMOTE_BYTES:
            raise UsageError(
                f"{file.uri} is over 2 GB, the limit for a remote file. Split it, or load it as a table."
            )
    return found


def _files_below(files: Files, location: str) -> Iterator[LogFile]:
    for entry in files.walk(location):
        uri = f"{location}/{entry.name}".rstrip("/")
        if not any(part.startswith(("_", ".")) for part in (entry.name or uri.rsplit("/", 1)[1]).split("/")):
            yield LogFile(uri, entry.size, entry.modified)
