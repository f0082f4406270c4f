"""One participant's rows, from an archive or an activity file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from searchlogs.errors import DataError
from searchlogs.ingest.readers.cells import from_texts
from searchlogs.ingest.readers.opening import File, is_archive
from searchlogs.ingest.readers.rows import Rows
from searchlogs.ingest.readers.takeout import archives
from searchlogs.ingest.readers.takeout.activity import Record, read_activity
from searchlogs.ingest.readers.takeout.path_names import Owner, owner_of

_BATCH_ROWS = 50_000


def read_takeout(file: File, participant: str, limit_mb: int, may_lack_searches: bool) -> Iterator[Rows]:
    records, has_searches = _records(file, limit_mb), False
    while batch := list(islice(records, _BATCH_ROWS)):
        _, times, queries, urls = zip(*batch, strict=True)
        has_searches = has_searches or any(queries)
        columns = [from_texts(texts) for texts in ([participant] * len(batch), times, queries, urls)]
        yield Rows(
            pa.Table.from_arrays(columns, ["user_id", "timestamp", "query", "url"]), np.arange(len(batch))
        )
    if not has_searches and not may_lack_searches:
        raise no_searches(file.name)


def holds_searches(file: File, limit_mb: int) -> bool:
    return any(record.query for record in _records(file, limit_mb))


def no_searches(export: str) -> DataError:
    return DataError(
        f"{export} holds no Google searches. A Takeout export must include My Activity for Search, with all "
        "its parts in one load. Leave out an empty export, and unpack an archive of other files."
    )


def _records(file: File, limit_mb: int) -> Iterator[Record]:
    if not is_archive(file):
        with file.unpacked_bytes() as stream:
            yield from read_activity(stream, file.name)
        return
    owners: set[Owner] = set()
    with archives.opened(file, limit_mb) as members:
        for name, stream in members:
            owner = owner_of(PurePosixPath("/archive", name))
            for record in read_activity(stream, f"An activity file in {file.name}"):
                if record.query:
                    owners.add(owner)
                if len(owners) > 1:
                    raise DataError(
                        f"{file.name} holds several exports, which may be different people's. Unpack it, and "
                        "give the folder."
                    )
                yield record
