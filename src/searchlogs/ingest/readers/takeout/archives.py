"""The JSON and HTML files in a zip or tar archive, as streams. Nothing is written to disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from searchlogs.errors import DataError
from searchlogs.ingest.readers.opening import File
from searchlogs.ingest.readers.takeout.activity import SUFFIXES
from searchlogs.ingest.readers.takeout.path_names import with_json_twin

Members = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def opened(file: File, limit_mb: int) -> Iterator[Members]:
    """Each member's name and content, which must be read before the next."""
    with file.unpacked_bytes() as stream:
        is_zip = stream.read(2) == b"PK"
        stream.seek(0)
        try:
            yield (_zip_members if is_zip else _tar_members)(stream, file.name, limit_mb)
        except (zipfile.BadZipFile, tarfile.TarError, UnicodeError):
            raise file.damaged() from None


def _zip_members(stream: IO[bytes], source: str, limit_mb: int) -> Members:
    with zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if member.filename.lower().endswith(SUFFIXES)]
        twins = with_json_twin(PurePosixPath(member.filename) for member in members)
        members = [member for member in members if PurePosixPath(member.filename) not in twins]
        # zipfile never unpacks more than a member declares.
        _check_size(sum(member.file_size for member in members), source, limit_mb)
        for member in members:
            try:
                content = archive.open(member)
            except (RuntimeError, NotImplementedError):
                raise DataError(
                    f"{source} has a password or an unusual compression. Unpack it, and give the folder."
                ) from None
            yield member.filename.replace("\\", "/"), content


def _tar_members(stream: IO[bytes], source: str, limit_mb: int) -> Members:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        size = 0
        for member in archive:
            size += member.size  # a tar file has to be unpacked even to pass over a member
            _check_size(size, source, limit_mb)
            is_wanted = member.isfile() and member.name.lower().endswith(SUFFIXES)
            if is_wanted and (content := archive.extractfile(member)):
                yield member.name, content
    stream.read(1 << 20)  # past the padding to gzip's checksum


def _check_size(size: int, source: str, limit_mb: int) -> None:
    if size > limit_mb << 20:
        raise DataError(
            f"{source} unpacks to more than {limit_mb:,} MB. Export only My Activity, or raise "
            "input.max_unpacked_mb."
        )
