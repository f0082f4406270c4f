"""Tables travel through Spark as compressed Arrow parcels, so that the JVM handles a few values, not millions."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow as pa

from searchlogs.hashing import hash_strings
from searchlogs.segments import offsets_of

PARCELS = pa.schema([("kind", pa.int32()), ("bucket", pa.int32()), ("content", pa.binary())])


class Kind(IntEnum):
    ARRIVING = 0
    STORED = 1
    REJECTED = 2
    # The columns that the quality gate asks for.
    CHECKED = 3
    TALLY = 4


def parcel(kind: Kind, table: pa.Table, bucket: int = 0) -> pa.Table:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return pa.table([[int(kind)], [bucket], [sink.getvalue().to_pybytes()]], schema=PARCELS)


def parcels_by_user(kind: Kind, events: pa.Table, buckets: int) -> Iterator[pa.Table]:
    """A user's events always get the same bucket."""
    users = events["user_id"].combine_chunks().dictionary_encode()
    bucket = (hash_strings(users.dictionary) % np.uint64(buckets)).astype(np.uint16)[users.indices.to_numpy()]
    ordered = events.take(np.argsort(bucket, kind="stable"))
    offsets = offsets_of(np.bincount(bucket))
    for number in np.flatnonzero(np.diff(offsets)).tolist():
        yield parcel(kind, ordered[offsets[number] : offsets[number + 1]], number)


def opened(parcels: pa.Table) -> Iterator[pa.Table]:
    for content in parcels["content"]:
        yield pa.ipc.open_stream(content.as_buffer()).read_all()
