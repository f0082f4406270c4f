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


def null_where(mask: NDArray[np.bool_], values: pa.Array) -> pa.Array:
    return values.take(positions(np.arange(len(values)), mask)) if mask.any() else values


def positions(indices: NDArray[np.int64], missing: NDArray[np.bool_]) -> pa.Array:
    """Indices for `take`, null where `missing`."""
    buffers = [from_numpy(~missing).buffers()[1], pa.py_buffer(indices.astype(np.int64, copy=False))]
    return pa.Array.from_buffers(pa.int64(), len(indices), buffers)
