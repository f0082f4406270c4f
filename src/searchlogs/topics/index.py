"""Finds hashes in a sorted list in about one step each, where a binary search takes twenty."""

import numpy as np
from numpy.typing import NDArray


class HashIndex:
    """Hashes are spread evenly, so their top bits say where in the list to start looking."""

    def __init__(self, sorted_keys: NDArray[np.uint64]) -> None:
        bits = len(sorted_keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((sorted_keys >> self._shift).view(np.int64), minlength=1 << bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)
        self._keys = np.append(sorted_keys, np.uint64(2**64 - 1))

    def rows(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Each hash's position in the list, or the list's length if it is absent."""
        rows = self._starts.take((hashes >> self._shift).view(np.int64)).astype(np.intp)
        behind = np.flatnonzero(self._keys.take(rows) < hashes)
        while len(behind):
            rows[behind] += 1
            behind = behind[self._keys.take(rows[behind]) < hashes[behind]]
        return np.where(self._keys.take(rows) == hashes, rows, len(self._keys) - 1)
