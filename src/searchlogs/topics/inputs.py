"""The inputs of the topic model: words, pairs of words, and runs of letters. Training uses them too."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.hashing import mix
from searchlogs.segments import Ints, expand, offsets_of

MOST_WORDS = 32
MOST_LETTERS = 32
GRAM_BITS = 17
GRAM_SIZES = (3, 4, 6)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """The words of many texts, end to end. Text i has those from `offsets[i]` to `offsets[i + 1]`."""

    # The eight bytes from each position of the text, in which every word has a space on both sides.
    windows: NDArray[np.uint64]
    starts: Ints
    lengths: Ints
    offsets: Ints

    def hashes(self) -> NDArray[np.uint64]:
        """A word is known by its length and its first and last eight bytes."""
        shown = np.minimum(self.lengths, 8)
        mask = _FIRST_BYTES.take(shown)
        first = self.windows[self.starts] & mask
        last = self.windows[self.starts + self.lengths - shown] & mask
        return mix(mix(first + self.lengths.view(np.uint64)) + last)

    def pair_hashes(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """A hash of each word with the next one; 0 for the last word of a text."""
        pairs = hashes * _MULTIPLIER
        pairs[:-1] += hashes[1:]
        pairs[self.offsets[1:] - 1] = 0
        return pairs

    def letter_grams(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The grams' buckets, with a row for each size and a column for each byte; and each word's columns."""
        lengths = np.minimum(self.lengths[chosen], MOST_LETTERS)
        offsets = offsets_of(lengths)
        columns = np.arange(offsets[-1])
        windows = self.windows[columns + np.repeat(self.starts[chosen] - 1 - offsets[:-1], lengths)]
        # A gram takes in the spaces around its word, and nothing of the next word.
        windows &= _FIRST_BYTES.take(np.repeat(offsets[1:] + 2, lengths) - columns, mode="clip")
        buckets = windows & _FIRST_BYTES[list(GRAM_SIZES), None]
        buckets += np.array(GRAM_SIZES, np.uint64)[:, None] << np.uint64(56)
        buckets *= _MULTIPLIER
        buckets >>= np.uint64(64 - GRAM_BITS)
        return buckets.view(np.int64), offsets


def split_words(texts: pa.Array) -> Words:
    """Every text has at least one word, which may be empty."""
    nothing, space = pa.array(["", " "], pa.large_string())
    spaced = pc.binary_join_element_wise(
        texts.cast(pa.large_string()), nothing, space, null_handling="replace"
    )
    bounds = np.frombuffer(spaced.buffers()[1], np.int64, len(texts) + 1)
    letters = np.frombuffer(b"".join([b" ", spaced.buffers()[2][: bounds[-1]], bytes(8)]), np.uint8)
    spaces = np.flatnonzero(letters == ord(" "))
    starts, lengths, offsets = spaces[:-1] + 1, np.diff(spaces) - 1, np.searchsorted(spaces, bounds)
    if (np.diff(offsets) > MOST_WORDS).any():
        counts = np.minimum(np.diff(offsets), MOST_WORDS)
        kept, _ = expand(offsets[:-1], offsets[:-1] + counts)
        starts, lengths, offsets = starts[kept], lengths[kept], offsets_of(counts)
    return Words(np.ndarray((len(letters) - 7,), "<u8", letters, strides=(1,)), starts, lengths, offsets)


def host_text(hosts: pa.Array) -> pa.Array:
    """A host as words: "mayo-clinic.org" reads "mayo clinic org"."""
    return pc.replace_substring(pc.replace_substring(hosts, ".", " "), "-", " ")
