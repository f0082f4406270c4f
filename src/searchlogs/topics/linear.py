"""The shipped model: a sum of small whole-number weights, so that every machine gives the same answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from searchlogs.topics.index import HashIndex
from searchlogs.topics.terms import letter_grams, split_words

# Small enough for a block's scores to stay in the processor's cache.
_BLOCK = 8192
# Gram weights are stored four times finer than the others, since a word adds up dozens of them.
GRAM_SHIFT = 2
# Keeps the sum over a text within 16 bits.
_LARGEST_WORD_SCORE = 500


class _Weights:
    """Rows of weights by hash, with a last row of zeros for absent hashes."""

    def __init__(self, keys: NDArray[np.uint64], weights: NDArray[np.int8]) -> None:
        self.index = HashIndex(keys)
        self.table = np.pad(weights, ((0, 1), (0, 0)))


@dataclass(frozen=True)
class LinearTopicModel:
    """Weights have a column for each topic code. Column 0 wins for text that means nothing."""

    word_keys: NDArray[np.uint64]
    word_weights: NDArray[np.int8]
    pair_keys: NDArray[np.uint64]
    pair_weights: NDArray[np.int8]
    gram_weights: NDArray[np.int8]
    bias: NDArray[np.int16]

    @cached_property
    def _words(self) -> _Weights:
        return _Weights(self.word_keys, self.word_weights)

    @cached_property
    def _pairs(self) -> _Weights:
        return _Weights(self.pair_keys, self.pair_weights)

    def topics(self, texts: pa.Array) -> NDArray[np.uint8]:
        """The code of each normalised text."""
        codes = np.zeros(len(texts), np.uint8)
        for start in range(0, len(texts), _BLOCK):
            codes[start : start + _BLOCK] = self._scores(texts.slice(start, _BLOCK)).argmax(axis=1)
        return codes

    def _scores(self, texts: pa.Array) -> NDArray[np.int16]:
        words = split_words(texts)
        rows = self._words.index.rows(words.hashes)
        scores = self._words.table.take(rows, axis=0).astype(np.int16)
        unknown = np.flatnonzero(rows == len(self.word_keys))
        if len(unknown):
            scores[unknown] = self._spelling_scores(words.spellings.take(unknown))
        scores += self._pairs.table.take(self._pairs.index.rows(words.pair_hashes()), axis=0)
        return _sum_runs(scores, words.offsets) + self.bias

    def _spelling_scores(self, words: pa.Array) -> NDArray[np.int16]:
        distinct = words.dictionary_encode()
        buckets, offsets = letter_grams(distinct.dictionary)
        per_letter = self.gram_weights.take(buckets, axis=0).sum(axis=0, dtype=np.int16)
        scores = _sum_runs(per_letter, offsets) >> GRAM_SHIFT
        return scores.clip(-_LARGEST_WORD_SCORE, _LARGEST_WORD_SCORE).take(
            np.asarray(distinct.indices), axis=0
        )


def _sum_runs(rows: NDArray[np.int16], offsets: NDArray[np.int64]) -> NDArray[np.int16]:
    """The running totals may wrap around; their differences are exact all the same."""
    totals = np.zeros((len(rows) + 1, rows.shape[1]), np.int16)
    np.cumsum(rows, axis=0, dtype=np.int16, out=totals[1:])
    return np.diff(totals.take(offsets, axis=0), axis=0)
