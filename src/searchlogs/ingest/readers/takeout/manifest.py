"""A table that says whose export is where."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from searchlogs.errors import DataError, UsageError
from searchlogs.ingest.readers.cells import as_id
from searchlogs.ingest.readers.columns import USER_ID_NAMES, Wanted
from searchlogs.ingest.readers.small_tables import read_beside_log
from searchlogs.settings.input import InputSettings
from searchlogs.store.files import is_local

_COLUMNS = Wanted(
    {"path": ("path", "file", "folder", "archive", "export"), "participant": USER_ID_NAMES},
    required=("path", "participant"),
)


@dataclass(frozen=True)
class Manifest:
    name: str
    participants: dict[PurePosixPath, str]

    @classmethod
    def read(cls, name: str, settings: InputSettings) -> "Manifest":
        try:
            content = Path(name).read_bytes()
        except OSError as error:
            raise UsageError(
                f"input.participants: {name} cannot be read: {error.strerror}. Give a local file."
            ) from None
        rows = read_beside_log(name, content, settings, _COLUMNS)
        paths, people = (as_id(rows.table[column], name).to_pylist() for column in _COLUMNS.required)
        participants: dict[PurePosixPath, str] = {}
        for number, path, participant in zip(rows.numbers, paths, people, strict=True):
            if not path or not participant or "\0" in path:
                raise DataError(f"{name}, row {number}: give both a path and a participant.")
            place = canonical(
                path if not is_local(path) else str(Path(name).parent / path.replace("\\", "/"))
            )
            if participants.setdefault(place, participant) != participant:
                raise DataError(f"{name}, row {number}: this path already has another participant. Keep one.")
        return cls(name, participants)

    def participant_of(self, uri: str) -> str | None:
        """The entry nearest to the file decides."""
        path = PurePosixPath(uri)
        places = (
            canonical(uri),
            *(path.parents if not is_local(uri) else map(canonical, map(str, path.parents))),
        )
        return next((self.participants[place] for place in places if place in self.participants), None)


def canonical(uri: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", uri if not is_local(uri) else str(Path(uri).resolve())))
