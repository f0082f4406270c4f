"""Arrow arrays over existing memory. `pa.array` and `pa.scalar` import pandas, which slows each worker."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def from_numpy(values: NDArray[Any]) -> pa.Array:
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def to_numpy(values: pa.Array) -> NDArray[Any]:
    """Numbers or flags, with zero or False for null."""
    if pa.types.is_boolean(values.type):
        return to_numpy(values.cast(pa.uint8())).view(bool)
    if values.null_count:
        values = values.fill_null(from_numpy(np.zeros(1, np.int8)).cast(values.type)[0])
    return np.from_dlpack(values)


def from_texts(*texts: str) -> pa.Array:
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def text_bytes(text: pa.Array) -> NDArray[np.uint8]:
    """All values of a string array, end to end."""
    offsets = np.frombuffer(text.buffers()[1], np.int32)[text.offset :]
    return np.frombuffer(text.buffers()[2], np.uint8)[offsets[0] : offsets[len(text)]]


def null_where(mask: NDArray[np.bool_], values: pa.Array) -> pa.Array:
    if not mask.any():
        return values
    is_valid = np.append(np.zeros(values.offset, bool), to_numpy(values.is_valid()) & ~mask)
    buffers = [from_numpy(is_valid).buffers()[1], *values.buffers()[1:]]
    return pa.Array.from_buffers(values.type, len(values), buffers, offset=values.offset)
