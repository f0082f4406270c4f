"""Labelled texts, checked and ready to learn from."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.errors import DataError
from searchlogs.text.base import Flags, Ints
from searchlogs.text.ngrams import as_strings

MAX_CLASSES = 500


def has_text(texts: pa.Array) -> Flags:
    return np.asarray(pc.binary_length(pc.utf8_trim_whitespace(texts)).to_numpy() > 0)


def _label_strings(labels: Any) -> pa.Array:
    """Labels as text. 1.0 becomes "1", since integers with gaps are often saved as floats."""
    try:
        if not isinstance(labels, pa.Array | pa.ChunkedArray):
            labels = pa.array(labels, from_pandas=True)
        if pa.types.is_floating(labels.type):
            labels = pc.if_else(pc.is_nan(labels), None, labels)
        return pc.utf8_trim_whitespace(as_strings(labels))
    except pa.ArrowException:
        raise DataError("Each label must be one value, and all must be text or all numbers.") from None


def _one_spelling_each(labels: pa.Array) -> pa.Array:
    """An accent may be stored with its letter or apart from it. Such twins take the first one's spelling."""
    encoded = labels.dictionary_encode()
    first: dict[str, str] = {}
    spelt = [
        first.setdefault(unicodedata.normalize("NFC", each), each) for each in encoded.dictionary.to_pylist()
    ]
    return pa.array(spelt, labels.type).take(encoded.indices)


@dataclass(frozen=True)
class Examples:
    """The rows with both a text and a label. `codes` index `classes`, and `rows` the input."""

    texts: NDArray[np.object_]
    codes: Ints
    classes: tuple[str, ...]
    rows: Ints
    without_label: int
    without_text: int

    @classmethod
    def of(cls, texts: Any, labels: Any) -> Self:
        texts, labels = as_strings(texts), _label_strings(labels)
        if len(texts) != len(labels):
            raise DataError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
        labelled = has_text(labels)
        rows = np.flatnonzero(labelled & has_text(texts))
        labels = _one_spelling_each(labels.take(rows))
        classes = pc.unique(labels).sort()
        _check_classes(len(classes), len(rows))
        return cls(
            texts=texts.take(rows).to_numpy(zero_copy_only=False),
            codes=pc.index_in(labels, classes).to_numpy().astype(np.intp),
            classes=tuple(classes.to_pylist()),
            rows=rows,
            without_label=int((~labelled).sum()),
            without_text=int(labelled.sum()) - len(rows),
        )

    def __len__(self) -> int:
        return len(self.codes)

    def reordered(self, order: Ints) -> Self:
        return replace(self, texts=self.texts[order], codes=self.codes[order], rows=self.rows[order])


def _check_classes(classes: int, rows: int) -> None:
    if rows == 0:
        raise DataError("No row has both a text and a label. Check which columns hold them.")
    if classes == 1:
        raise DataError("All rows have the same label. Add examples of at least one other class.")
    if classes > MAX_CLASSES or classes == rows > 20:
        raise DataError(
            f"There are {classes:,} different labels in {rows:,} rows. Labels must repeat, and the limit is "
            f"{MAX_CLASSES} classes. Check that the label column holds classes rather than ids or text."
        )
