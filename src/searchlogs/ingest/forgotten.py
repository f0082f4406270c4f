"""People who asked to be forgotten are remembered only as salted hashes, which keep them out of later loads."""

import hashlib
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.segments import Bools

# What parts the fields of a broken row, delimited or JSON. It means the same to Java and to RE2.
FIELD_BREAK = r'\s*[\t\r\n,;|"{}]\s*(:\s*)?'


class Forgotten(NamedTuple):
    salt: str
    hashes: frozenset[str]

    def hash_of(self, user_id: str) -> str:
        return hashlib.sha256(f"{self.salt}:{user_id}".encode()).hexdigest()

    def removed_from(self, table: pa.Table) -> pa.Table:
        return table.filter(~self._holds(table["user_id"])) if self.hashes else table

    def removed_from_rejected(self, rejected: pa.Table) -> pa.Table:
        """A broken row may have lost its columns, so any of its fields could be the id."""
        if not self.hashes:
            return rejected
        fields = pc.split_pattern_regex(rejected["row"].combine_chunks(), FIELD_BREAK)
        theirs = self._holds(rejected["user_id"])
        theirs[np.asarray(pc.list_parent_indices(fields))[self._holds(pc.list_flatten(fields))]] = True
        return rejected.filter(~theirs)

    def _holds(self, ids: pa.Array | pa.ChunkedArray) -> Bools:
        present = pc.unique(ids).drop_null().to_pylist()
        banned = [user_id for user_id in present if self.hash_of(user_id) in self.hashes]
        return np.array(pc.is_in(ids, pa.array(banned, pa.string())), np.bool_)
