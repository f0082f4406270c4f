"""Pick the Takeout exports out of a list of files, and give each its participant."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from searchlogs.errors import DataError
from searchlogs.ingest.readers.opening import File, is_archive
from searchlogs.ingest.readers.takeout import activity, path_names
from searchlogs.ingest.readers.takeout.manifest import Manifest, canonical
from searchlogs.ingest.readers.takeout.reading import holds_searches, no_searches
from searchlogs.ingest.readers.tasks import LogFile, ReadTask
from searchlogs.settings.input import InputSettings
from searchlogs.store.files import is_local

_LOG = logging.getLogger(__name__)
_BYTES_PER_RECORD = 100
_MOST_RECORDS = 500_000  # a large archive is mostly photos and mail
_ADVICE = "List each export's path and participant in a CSV file, and set input.participants to it."


def plan_exports(
    files: Sequence[LogFile], new: set[str], settings: InputSettings
) -> tuple[list[ReadTask], list[LogFile]]:
    """The tasks for the `new` files of exports, and the files that belong to none."""
    if settings.participants:
        manifest = canonical(settings.participants)
        files = [file for file in files if canonical(file.uri) != manifest]
    paths = {file: PurePosixPath(file.uri) for file in files}
    activities = {path: file for file, path in paths.items() if _is_activity(file, settings)}
    folders = _export_folders(paths.values(), activities)
    others = [file for file, path in paths.items() if path not in activities]
    outside = [file for file in others if not _is_within(paths[file], folders)]
    archives = [file for file in outside if _is_archive(file)]
    twins = path_names.with_json_twin(activities)
    exports = archives + [file for path, file in activities.items() if path not in twins]
    owners = {_owner(file).name for file in exports}
    for folder in sorted(folders - {folder for path in activities for folder in path.parents}):
        if path_names.owner_of(folder).name not in owners:
            raise no_searches(str(folder))
    if passed_over := len(others) - len(outside):
        _LOG.warning("Files in Takeout folders that hold no activity, and are not read: %d.", passed_over)
    taken = set(archives)
    return list(_tasks(exports, new, settings)), [file for file in outside if file not in taken]


def _export_folders(
    paths: Collection[PurePosixPath], activities: Iterable[PurePosixPath]
) -> set[PurePosixPath]:
    """A part without activity is known by its name, or by its table of contents."""
    return {
        *filter(None, map(path_names.export_folder, activities)),
        *filter(path_names.is_unpacked_part, {folder for path in paths for folder in path.parents}),
        *(path.parent for path in paths if path.match("Takeout/*.html")),
    }


def _is_within(path: PurePosixPath, folders: set[PurePosixPath]) -> bool:
    """Google puts only a table of contents at an export's top, so any other file there is the user's."""
    return not folders.isdisjoint(path.parents if path.suffix == ".html" else path.parents[1:])


def _is_activity(file: LogFile, settings: InputSettings) -> bool:
    path = PurePosixPath(file.uri)
    if path.suffix.lower() not in activity.SUFFIXES or settings.format not in ("auto", "takeout"):
        return False
    if settings.format == "takeout" or path_names.has_default_name(path):
        return True
    if not is_local(file.uri):
        return "Takeout" in path.parts and path_names.export_folder(path) is not None
    with File(file.uri).unpacked_bytes() as stream:
        return activity.is_activity(stream.read(activity.HEAD_SIZE))


def _is_archive(file: LogFile) -> bool:
    if not is_local(file.uri):
        return file.uri.lower().endswith(path_names.ARCHIVE_SUFFIXES)
    return is_archive(File(file.uri))


def _tasks(exports: Sequence[LogFile], new: set[str], settings: InputSettings) -> Iterator[ReadTask]:
    manifest = Manifest.read(settings.participants, settings) if settings.participants and exports else None
    by_participant: defaultdict[str, list[LogFile]] = defaultdict(list)
    for file in exports:
        participant = manifest.participant_of(file.uri) if manifest else _owner(file).name
        if participant is None:
            raise DataError(
                f"{file.uri} has no participant in {settings.participants}. Add a row for it. Paths there "
                "start from that file's own folder."
            )
        by_participant[participant].append(file)
    for participant, files in by_participant.items():
        if new.isdisjoint(file.uri for file in files):
            continue
        # Remote files can be read only by the tasks, so any of them may hold the searches.
        searched = [
            file
            for file in files
            if not is_local(file.uri) or holds_searches(File(file.uri), settings.max_unpacked_mb)
        ]
        if not searched:
            raise no_searches(files[0].uri)
        places = {_owner(file).place: file.uri for file in searched}
        if len(places) > 1 and not manifest:
            first, second, *_ = places.values()
            raise DataError(f"{first} and {second} may be one person's or two people's. {_ADVICE}")
        for file in (file for file in files if file.uri in new):
            rows = min(file.size // _BYTES_PER_RECORD + 1, _MOST_RECORDS)
            yield ReadTask(file.uri, rows, participant=participant, may_lack_searches=len(files) > 1)
    if len(by_participant) > 1 and not manifest:
        _LOG.warning(
            "The Takeout exports are read as %d participants, one for each archive's or folder's name. If "
            "someone gave more than one export, name the participants with input.participants.",
            len(by_participant),
        )


def _owner(file: LogFile) -> path_names.Owner:
    return path_names.owner_of(PurePosixPath(file.uri))
