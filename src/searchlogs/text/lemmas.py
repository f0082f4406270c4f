"""Thenmozhi et al.'s features (§3.1): which noun and adjective lemmas an English text holds."""

import re
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from searchlogs.errors import DataError
from searchlogs.text.base import Matrix
from searchlogs.text.ngrams import TextTransformer, as_strings

_SPELLED_OUT = {
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "&": " and ",
    "'m": " am",
    "'ll": " will",
    "'re": " are",
    "'ve": " have",
    "'d": "",
    "'s": "",
}
_CONTRACTION = re.compile(r"(?ai:can't|won't|n't|(?<=\w)'(?:m|ll|re|ve|d|s))\b|&")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def preprocess(text: str) -> list[str]:
    """The text's words, with contractions spelled out and punctuation dropped."""
    spelled = _CONTRACTION.sub(lambda match: _SPELLED_OUT[match[0].lower()], text.replace("’", "'"))
    return _WORD.findall(spelled)


def lemmas(text: str) -> list[str]:
    """The distinct lemmas of the text's nouns and adjectives, in order of appearance."""
    return [lemma for lemma in dict.fromkeys(map(_lemma, preprocess(text))) if lemma]


@lru_cache(maxsize=200_000)
def _lemma(word: str) -> str | None:
    # Both take about a second to load, which the other methods should not pay.
    import simplemma
    from textblob.en import lexicon, parser  # type: ignore[import-untyped]

    lowered = word.lower()
    [(_, tag)] = parser.find_tags([lowered if lowered in lexicon else word])
    return str(simplemma.lemmatize(lowered, lang="en")).lower() if tag.startswith(("NN", "JJ")) else None


class LemmaPresence(TextTransformer):
    """One column of zeros and ones for each lemma of the training texts."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.lemmas_ = sorted({lemma for text in as_strings(X).to_pylist() for lemma in lemmas(text)})
        if not self.lemmas_:
            raise DataError("The texts hold no nouns or adjectives for a tree to use. Try the stack method.")
        return self

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        counter = CountVectorizer(analyzer=lemmas, vocabulary=self.lemmas_, dtype=np.float64)
        return sparse.csr_array(counter.transform(as_strings(X).to_pylist()))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array(self.lemmas_, dtype=object)
