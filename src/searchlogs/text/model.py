"""A trained text classifier: train it, apply it, and keep it in one file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.pipeline import Pipeline

from searchlogs.errors import DataError, UsageError
from searchlogs.text import archive
from searchlogs.text.base import Estimator, Floats, decide
from searchlogs.text.disk import read_bytes, write_whole
from searchlogs.text.examples import Examples, has_text
from searchlogs.text.methods import make_method
from searchlogs.text.names import Method
from searchlogs.text.ngrams import as_strings
from searchlogs.text.tree import C45

PREDICTION_COLUMNS = ("predicted", "confidence")
_BATCH_ROWS = 20_000


def check_room_for_predictions(columns: Sequence[str], source: str) -> None:
    for column in columns:
        if column.lower() in PREDICTION_COLUMNS:
            raise DataError(
                f"{source} already has a column {column!r}, which would be lost. Rename it first."
            )


@dataclass(frozen=True)
class TextModel:
    """`estimator` takes texts and answers with positions in `classes`."""

    estimator: Estimator
    classes: tuple[str, ...]
    method: str

    @classmethod
    def train(cls, texts: Any, labels: Any, method: str = Method.STACK) -> Self:
        """Learn from the rows that have both a text and a label."""
        return cls.from_examples(Examples.of(texts, labels), method)

    @classmethod
    def from_examples(cls, examples: Examples, method: str = Method.STACK) -> Self:
        return cls(make_method(method).fit(examples.texts, examples.codes), examples.classes, str(method))

    def predict(self, texts: Sequence[str | None] | pa.Array) -> tuple[list[str | None], Floats]:
        """Labels and confidences. A blank text, or one that ESA abstains on, gets None and NaN."""
        labels, confidences = self.predict_columns(texts)
        return labels.to_pylist(), confidences.to_numpy(zero_copy_only=False, writable=True)

    def predict_columns(self, texts: Sequence[str | None] | pa.Array) -> tuple[pa.Array, pa.Array]:
        """The same as Arrow arrays, with nulls for abstentions. A repeated text is classified once."""
        encoded = as_strings(texts).dictionary_encode()
        distinct = encoded.dictionary
        codes, confidences = np.zeros(len(distinct), np.intp), np.zeros(len(distinct))
        answered = has_text(distinct)
        for start in range(0, len(distinct), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            codes[batch], confidences[batch], sure = decide(self.estimator, distinct[batch])
            answered[batch] &= sure
        labels = pa.array(self.classes, pa.string()).take(pa.array(codes, mask=~answered))
        return labels.take(encoded.indices), pa.array(confidences, mask=~answered).take(encoded.indices)

    def rules(self) -> list[str]:
        """A tree's rules, of which the first that fits a text applies."""
        if not (isinstance(self.estimator, Pipeline) and isinstance(self.estimator[-1], C45)):
            raise UsageError(f"Only the methods tree and chi2-tree have rules, and this is {self.method}.")
        return self.estimator[-1].rules(self.estimator[:-1].get_feature_names_out(), self.classes)

    def to_bytes(self) -> bytes:
        return archive.pack({"method": self.method, "classes": self.classes, "estimator": self.estimator})

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "The model file") -> Self:
        try:
            fields = archive.unpack(content, name)
            model = cls(fields["estimator"], tuple(fields["classes"]), fields["method"])
            # Parts that do not fit together should fail now, not in the middle of a job.
            model.predict(["trial"])
        except archive.DAMAGE:
            raise DataError(
                f"{name} is damaged or is not a searchlogs text model. Make one with `searchlogs text train`."
            ) from None
        return model

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_bytes(read_bytes(Path(path)), str(path))
