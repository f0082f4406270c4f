"""Sparse feature rows as they are stored, as LightGBM reads them, and as people read them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from searchlogs.features.catalogue import Feature

# LightGBM takes an absent entry, and anything within 1e-35 of zero, for zero. A zero is stored only where
# absent means missing, so this keeps the two apart.
_STORED_ZERO = np.float32(1e-30)


def to_lists(matrix: sparse.csr_array) -> dict[str, pa.Array]:
    offsets = matrix.indptr.astype(np.int32)
    return {
        "indices": pa.ListArray.from_arrays(offsets, matrix.indices.astype(np.int32, copy=False)),
        "values": pa.ListArray.from_arrays(offsets, matrix.data),
    }


def from_lists(table: pa.Table, width: int) -> sparse.csr_array:
    indices, values = (table[name].combine_chunks() for name in ("indices", "values"))
    offsets = indices.offsets.to_numpy()
    arrays = (values.flatten().to_numpy(), indices.flatten().to_numpy(), offsets - offsets[0])
    return sparse.csr_array(arrays, shape=(table.num_rows, width))


def model_inputs(matrix: sparse.csr_array, columns: NDArray[Any]) -> NDArray[np.float32]:
    """A few columns, dense, in the one encoding that training and scoring share."""
    chosen = matrix[:, columns]
    chosen.data[chosen.data == 0] = _STORED_ZERO
    dense: NDArray[np.float32] = chosen.toarray()
    return dense


def to_bytes(inputs: NDArray[np.float32]) -> pa.Array:
    """Each dense row as one binary value, which Spark copies whole."""
    row = pa.binary(inputs.shape[1] * inputs.itemsize)
    return pa.Array.from_buffers(row, len(inputs), [None, pa.py_buffer(inputs.tobytes())])


def from_bytes(rows: pa.ChunkedArray, width: int) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(rows.to_pylist()), np.float32).reshape(len(rows), width)


def readable(
    matrix: sparse.csr_array, catalogue: Sequence[Feature], columns: Sequence[int]
) -> NDArray[np.float32]:
    """The columns, dense, with NaN for what is missing."""
    features = [catalogue[column] for column in columns]
    absent = np.array([np.nan if feature.absent == "missing" else 0 for feature in features], np.float32)
    dense = np.tile(absent, (matrix.shape[0], 1))
    stored = matrix[:, list(columns)].tocoo()
    dense[stored.row, stored.col] = stored.data
    names = [feature.name for feature in catalogue]
    for name, least in {feature.requires for feature in features if feature.requires}:
        lacking = matrix[:, [names.index(name)]].toarray()[:, 0] < least
        dense[np.ix_(lacking, [feature.requires == (name, least) for feature in features])] = np.nan
    return dense
