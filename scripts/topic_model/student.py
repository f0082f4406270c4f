"""Fits the shipped linear model to weighted examples with soft labels.

While it learns, a word's weights are the sum of three parts: its own, its letter grams', and a linear function
of the teacher's vector for it. Rare words so borrow from words that look or mean the same. The parts are
added up at the end, which leaves one look-up for each known word.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from searchlogs.topics import HEALTH
from searchlogs.topics.inputs import GRAM_BITS, Words, split_words
from searchlogs.topics.linear import GRAM_SHIFT, LinearTopicModel

Floats = NDArray[np.float32]

STEPS = 60
LEARNING_RATE = 0.12
# For words, pairs, grams and vectors. Scaling an input down holds its weights back.
INPUT_SCALES = (1.0, 0.45, 0.15, 4.0)
PENALTY = 0.3
# In stored units. Health and nonsense are commoner in the lessons than in a log, and so many of the lessons'
# rare words are medical that an unknown word would lean to health.
NONE_SHIFT, HEALTH_SHIFT, GRAM_HEALTH_SHIFT = -8, -2, -1
MOST_PAIRS = 120_000
_UNITS_PER_LOGIT = 12


@dataclass(frozen=True)
class Lessons:
    texts: list[str]
    targets: Floats
    weights: Floats


def fit_student(lessons: Lessons, vocabulary: list[str], word_vectors: Floats) -> LinearTopicModel:
    """`word_vectors` belong to the first words of `vocabulary`. Words outside it are read by their letters."""
    words = split_words(pa.array(lessons.texts))
    hashes, word_keys = words.hashes(), split_words(pa.array(vocabulary)).hashes()
    others, first_use = np.unique(hashes, return_index=True)
    outside = ~np.isin(others, word_keys)
    all_keys = np.append(word_keys, others[outside])
    by_key = np.argsort(all_keys)
    by_word = _counts(by_key[np.searchsorted(all_keys, hashes, sorter=by_key)], words.offsets, len(all_keys))
    pair_keys, pair_ids = np.unique(words.pair_hashes(hashes), return_inverse=True)
    by_pair = _counts(pair_ids, words.offsets, len(pair_keys))[:, 1:]
    grams = sparse.vstack(
        [
            _gram_counts(split_words(pa.array(vocabulary)), np.arange(len(vocabulary))),
            _gram_counts(words, first_use[outside]),
        ],
        format="csr",
    )
    vectors = word_vectors - word_vectors.mean(axis=0)

    word_scale, pair_scale, gram_scale, vector_scale = INPUT_SCALES
    by_pair, grams, vectors = by_pair * pair_scale, grams * gram_scale, vectors * vector_scale
    sizes = (len(vocabulary), by_pair.shape[1], grams.shape[1], vectors.shape[1], 1)
    optimiser = _Adam(sum(sizes), lessons.targets.shape[1])
    own, pairs, letters, meaning, bias = np.split(optimiser.values, np.cumsum(sizes)[:-1])

    def word_weights() -> Floats:
        weights: Floats = grams @ letters
        weights[: len(own)] += word_scale * own
        weights[: len(vectors)] += vectors @ meaning
        return weights

    for step in range(STEPS):
        scores = by_word @ word_weights() + by_pair @ pairs + bias
        errors = (softmax(scores, axis=1) - lessons.targets) * lessons.weights[:, None]
        word_errors = by_word.T @ errors
        gradient = np.vstack(
            [
                word_scale * word_errors[: len(own)],
                by_pair.T @ errors,
                grams.T @ word_errors,
                vectors.T @ word_errors[: len(vectors)],
                errors.sum(axis=0),
            ]
        )
        optimiser.step(gradient + PENALTY * optimiser.values, LEARNING_RATE * min(1, 2 - 2 * step / STEPS))

    bias[0, [0, HEALTH]] += np.array([NONE_SHIFT, HEALTH_SHIFT]) / _UNITS_PER_LOGIT
    gram_weights = letters * gram_scale * (1 << GRAM_SHIFT)
    gram_weights[:, HEALTH] += GRAM_HEALTH_SHIFT / _UNITS_PER_LOGIT
    in_order = np.argsort(word_keys)
    strongest = np.sort(np.argsort(-np.abs(pairs).max(axis=1), kind="stable")[:MOST_PAIRS])
    return LinearTopicModel(
        word_keys=word_keys[in_order],
        word_weights=_whole(word_weights()[in_order]),
        pair_keys=pair_keys[1:][strongest],
        pair_weights=_whole(pairs[strongest] * pair_scale),
        gram_weights=_whole(gram_weights),
        bias=_whole(bias[0]).astype(np.int16),
    )


def _counts(columns: NDArray[np.int64], offsets: NDArray[np.int64], width: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(offsets) - 1, width))


def _gram_counts(words: Words, chosen: NDArray[np.int64]) -> sparse.csr_array:
    buckets, offsets = words.letter_grams(chosen)
    return _counts(buckets.T.ravel(), offsets * len(buckets), 1 << GRAM_BITS)


def _whole(weights: Floats) -> NDArray[np.int8]:
    """Only differences between topics matter, so a row that would not fit keeps its highest weights."""
    units = weights * _UNITS_PER_LOGIT
    units = units - np.maximum(units.max(axis=-1, keepdims=True) - 127, 0)
    return np.asarray(units.round().clip(-127, 127), np.int8)


class _Adam:
    def __init__(self, rows: int, columns: int) -> None:
        self.values, self._mean, self._square = np.zeros((3, rows, columns), np.float32)
        self._steps = 0

    def step(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += 0.2 * (gradient - self._mean)
        self._square += 0.05 * (gradient * gradient - self._square)
        unbiased_rate = rate * (1 - 0.95**self._steps) ** 0.5 / (1 - 0.8**self._steps)
        self.values -= unbiased_rate * self._mean / (np.sqrt(self._square) + 1e-3)
