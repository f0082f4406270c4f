"""People who asked to be forgotten are remembered only as salted hashes, which keep them out of later loads."""

import hashlib
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc


class Forgotten(NamedTuple):
    salt: str
    hashes: frozenset[str]

    def hash_of(self, user_id: str) -> str:
        return hashlib.sha256(f"{self.salt}:{user_id}".encode()).hexdigest()

    def removed_from(self, table: pa.Table) -> pa.Table:
        if not self.hashes:
            return table
        present = pc.unique(table["user_id"]).drop_null().to_pylist()
        banned = pa.array(
            [user_id for user_id in present if self.hash_of(user_id) in self.hashes], pa.string()
        )
        return table.filter(pc.invert(pc.is_in(table["user_id"], banned))) if len(banned) else table
