"""The inputs of the topic model: words, pairs of words, and runs of letters. Training uses them too."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.hashing import hash_strings, mix
from searchlogs.segments import offsets_of

MOST_WORDS = 32
MOST_LETTERS = 32
GRAM_BITS = 17
GRAM_SIZES = (3, 4, 6)
# The zeros keep a word's last grams from reading into the next word.
_WORD_END = b" " + bytes(8)
_GRAM_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """The words of many texts, end to end. Text i has those from `offsets[i]` to `offsets[i + 1]`."""

    spellings: pa.Array
    hashes: NDArray[np.uint64]
    offsets: NDArray[np.int64]

    def pair_hashes(self) -> NDArray[np.uint64]:
        """A hash of each word with the next one; 0 for the last word of a text."""
        pairs = np.zeros(len(self.hashes), np.uint64)
        pairs[:-1] = mix(self.hashes[:-1] * np.uint64(3) + self.hashes[1:])
        pairs[self.offsets[1:] - 1] = 0
        return pairs


def split_words(texts: pa.Array) -> Words:
    """Every text has at least one word, which may be empty."""
    lists = pc.split_pattern(texts, " ")
    if (pc.max(pc.list_value_length(lists)).as_py() or 0) > MOST_WORDS:
        lists = pc.list_slice(lists, 0, MOST_WORDS)
    return Words(lists.values, hash_strings(lists.values), np.asarray(lists.offsets, np.int64))


def letter_grams(words: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The grams' buckets, with a row for each size and a column for each byte; and each word's columns."""
    clipped = pc.binary_slice(words.cast(pa.binary()), 0, MOST_LETTERS)
    padded = pc.binary_join_element_wise(b" ", clipped, _WORD_END, b"")
    lengths = np.asarray(pc.binary_length(clipped), np.int64)
    offsets, gap = offsets_of(lengths), 1 + len(_WORD_END)
    starts = np.arange(offsets[-1]) + np.repeat(np.arange(len(words)) * gap, lengths)
    eight_bytes_at = np.ndarray((starts.max(initial=-1) + 1,), "<u8", padded.buffers()[2], strides=(1,))
    windows = eight_bytes_at[starts]
    buckets = np.empty((len(GRAM_SIZES), len(windows)), np.uint64)
    for row, size in zip(buckets, GRAM_SIZES, strict=True):
        gram = (windows & np.uint64((1 << 8 * size) - 1)) + np.uint64(size << 56)
        row[:] = (gram * _GRAM_MULTIPLIER) >> np.uint64(64 - GRAM_BITS)
    return buckets.view(np.int64), offsets


def host_text(hosts: pa.Array) -> pa.Array:
    """A host as words: "mayo-clinic.org" reads "mayo clinic org"."""
    return pc.replace_substring(pc.replace_substring(hosts, ".", " "), "-", " ")
