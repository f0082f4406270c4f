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

from searchlogs.hashing import hash_strings
from searchlogs.topics import HEALTH
from searchlogs.topics.linear import GRAM_SHIFT, LinearTopicModel
from searchlogs.topics.terms import GRAM_BITS, letter_grams, split_words

Floats = NDArray[np.float32]

STEPS = 60
LEARNING_RATE = 0.12
# For words, pairs, grams and vectors. Scaling an input down holds its weights back.
INPUT_SCALES = (1.0, 0.6, 0.15, 0.5)
PENALTY = 0.3
HEALTH_SHIFT = 0.0
MOST_PAIRS = 80_000
_UNITS_PER_LOGIT = 12


@dataclass(frozen=True)
class Lessons:
    texts: list[str]
    targets: Floats
    weights: Floats


def fit_student(lessons: Lessons, vocabulary: list[str], word_vectors: Floats) -> LinearTopicModel:
    """`word_vectors` belong to the first words of `vocabulary`. Words outside it are read by their letters."""
    words = split_words(pa.array(lessons.texts))
    spellings = pa.concat_arrays([pa.array(vocabulary), words.spellings]).dictionary_encode()
    word_ids = np.asarray(spellings.indices)[len(vocabulary) :]
    by_word = _counts(word_ids, words.offsets, len(spellings.dictionary))
    pair_keys, pair_ids = np.unique(words.pair_hashes(), return_inverse=True)
    by_pair = _counts(pair_ids, words.offsets, len(pair_keys))[:, 1:]
    buckets, offsets = letter_grams(spellings.dictionary)
    grams = _counts(buckets.T.ravel(), offsets * len(buckets), 1 << GRAM_BITS)
    vectors = word_vectors - word_vectors.mean(axis=0)

    word_scale, pair_scale, gram_scale, vector_scale = INPUT_SCALES
    by_pair, grams, vectors = by_pair * pair_scale, grams * gram_scale, vectors * vector_scale
    sizes = (len(vocabulary), by_pair.shape[1], grams.shape[1], vectors.shape[1], 1)
    optimiser = _Adam(sum(sizes), lessons.targets.shape[1])
    own, pairs, letters, meaning, bias = np.split(optimiser.values, np.cumsum(sizes)[:-1])

    def word_weights() -> Floats:
        weights: Floats = grams @ letters
        weights[: len(own)] += word_scale * own
        weights[: len(vectors)] += vectors @ meaning * 8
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
                vectors.T @ word_errors[: len(vectors)] * 8,
                errors.sum(axis=0),
            ]
        )
        optimiser.step(gradient + PENALTY * optimiser.values, LEARNING_RATE * min(1, 2 - 2 * step / STEPS))

    bias[0, HEALTH] += HEALTH_SHIFT
    word_keys = hash_strings(pa.array(vocabulary))
    in_order = np.argsort(word_keys)
    strongest = np.sort(np.argsort(-np.abs(pairs).max(axis=1), kind="stable")[:MOST_PAIRS])
    return LinearTopicModel(
        word_keys=word_keys[in_order],
        word_weights=_whole(word_weights()[in_order]),
        pair_keys=pair_keys[1:][strongest],
        pair_weights=_whole(pairs[strongest] * pair_scale),
        gram_weights=_whole(letters * gram_scale * (1 << GRAM_SHIFT)),
        bias=_whole(bias[0]).astype(np.int16),
    )


def _counts(columns: NDArray[np.int64], offsets: NDArray[np.int64], width: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(offsets) - 1, width))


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
