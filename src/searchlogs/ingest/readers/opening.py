"""Open a file's bytes or text, and tell its format."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Literal, cast

from searchlogs.errors import DataError

Format = Literal["parquet", "delimited", "json", "html", "archive"]

HEAD_SIZE = 1 << 16
FIRST_BLOCK_SIZE = 1 << 18
BLOCK_SIZE = 1 << 23
MAX_LINE_LENGTH = 1 << 24
_UNSUPPORTED = {
    rb"\xd0\xcf\x11\xe0": "an Excel workbook",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    rb"BZh\d1AY": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
}


class EncodingError(DataError):
    """A file is not in the encoding that it was read with."""


@dataclass(frozen=True)
class File:
    """A local path, or a name for messages along with the file's whole content."""

    name: str
    content: bytes | None = None
    encoding: str = "utf-8"

    @contextmanager
    def stored_bytes(self) -> Iterator[IO[bytes]]:
        try:
            with Path(self.name).open("rb") if self.content is None else io.BytesIO(self.content) as stream:
                yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.damaged() from None
        except OSError as error:
            raise DataError(f"{self.name} cannot be read: {error.strerror or 'it is damaged'}.") from None

    @contextmanager
    def unpacked_bytes(self) -> Iterator[IO[bytes]]:
        with self.stored_bytes() as stream:
            is_gzip = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if is_gzip else stream

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The text without a byte-order mark, and with every line end as a line feed."""
        is_utf_8 = codecs.lookup(self.encoding).name.startswith("utf-8")
        with self.unpacked_bytes() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding="utf-8-sig" if is_utf_8 else self.encoding)
            except UnicodeError:
                raise EncodingError(
                    f"{self.name} is not {self.encoding} text. Save it as UTF-8, or set input.encoding to its "
                    "encoding, such as cp1252 or utf-16."
                ) from None

    def head(self) -> str:
        with self.text() as stream:
            return stream.read(HEAD_SIZE)

    def blocks(self) -> Iterator[str]:
        """The text in pieces of whole lines. The first is small, so that a look at it is cheap."""
        with self.text() as stream:
            size = FIRST_BLOCK_SIZE
            while block := stream.read(size):
                rest = stream.readline(MAX_LINE_LENGTH)
                if len(rest) == MAX_LINE_LENGTH:
                    raise DataError(
                        f"{self.name} has a line of over {MAX_LINE_LENGTH:,} characters. "
                        "Save it with one row on each line."
                    )
                yield block + rest
                size = BLOCK_SIZE

    def damaged(self) -> DataError:
        return DataError(f"{self.name} is damaged or cut short. Copy or export it again.")


def is_archive(file: File) -> bool:
    return binary_format(file) == "archive"


def binary_format(file: File) -> Format | None:
    """Go by content, since Spark's part files and renamed downloads have no telling extension."""
    with file.unpacked_bytes() as stream:
        start = stream.read(512)
    unsupported = [kind for magic, kind in _UNSUPPORTED.items() if re.match(magic, start)]
    if start.startswith(b"PK") and PurePosixPath(file.name).suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        unsupported = ["a workbook"]
    if unsupported:
        raise DataError(f"{file.name} is {unsupported[0]}. Save it as CSV or Parquet; gzip is fine too.")
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")) or start[257:262] == b"ustar":
        return "archive"
    return None


def text_format(file: File) -> Format:
    head = file.head()
    if re.match(r"\s*<(!doctype|html|head|body|div|meta)", head, re.IGNORECASE):
        return "html"
    # The second line counts too, since a log that was cut by size starts mid-record.
    if re.match(r'\s*(\[\s*[{\]]|\{\s*["}])|[^\n]*\n\s*\{\s*"[^\n]*\}\s*(\n|$)', head):
        return "json"
    return "delimited"
