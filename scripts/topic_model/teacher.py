"""A sentence transformer with a small classifier on top, which labels text for the shipped model."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.special import softmax

from searchlogs.topics import TOPICS

ENCODER = "sentence-transformers/all-mpnet-base-v2"
_BATCH = 256
_KERNEL_SHARPNESS = 1.0
_RIDGE = 0.25
_TEMPERATURE = 0.11


def embed(texts: list[str], cache: Path) -> NDArray[np.float32]:
    """Unit vectors. Each text is encoded once, and kept in the cache folder for later runs."""
    cache.mkdir(parents=True, exist_ok=True)
    known: dict[str, NDArray[np.float16]] = {}
    for part in cache.glob("*.npz"):
        with np.load(part) as arrays:
            known.update(zip(arrays["texts"].tolist(), arrays["vectors"], strict=True))
    missing = sorted(set(texts) - known.keys())
    if missing:
        vectors = _encode(missing)
        np.savez(cache / f"{len(known)}.npz", texts=missing, vectors=vectors)
        known.update(zip(missing, vectors, strict=True))
    return np.array([known[text] for text in texts], np.float32)


def _encode(texts: list[str]) -> NDArray[np.float16]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    encoder = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).eval()
    tokens = AutoTokenizer.from_pretrained(ENCODER)(texts, truncation=True, max_length=24).input_ids
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.zeros((len(texts), encoder.config.hidden_size), np.float16)
    # Texts of one length need no padding.
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(_BATCH, len(rows), _BATCH)):
            with torch.inference_mode():
                states = encoder(torch.tensor([tokens[row] for row in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.float().mean(dim=1)).numpy()
    return vectors


def encoder_words() -> list[str]:
    """The whole words of the encoder's vocabulary."""
    from tokenizers import Tokenizer

    vocabulary = Tokenizer.from_pretrained(ENCODER).get_vocab()
    return sorted(word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 2)


def teach(
    known: NDArray[np.float32], codes: NDArray[np.int64], unknown: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Each unknown vector's probabilities of the topic codes, by kernel ridge regression on the known ones."""

    def kernel(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.exp(_KERNEL_SHARPNESS * (vectors @ known.T - 1))

    targets = np.eye(len(TOPICS) + 1, dtype=np.float32)[codes]
    weights = solve(kernel(known) + _RIDGE * np.eye(len(known), dtype=np.float32), targets, assume_a="pos")
    scores = np.vstack([kernel(part) @ weights for part in np.array_split(unknown, 50)])
    return np.asarray(softmax(scores / _TEMPERATURE, axis=1), np.float32)
