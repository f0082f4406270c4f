"""What every format's reader yields: cells that are found, but not yet interpreted."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from searchlogs.readers.events import Reason


class BrokenRow(NamedTuple):
    """A row that could not be split into its cells."""

    number: int
    reason: Reason
    text: str
    user_id: str | None = None


@dataclass(frozen=True)
class Rows:
    """`numbers` gives each row's line in a text file, or its position in any other, from 1."""

    table: pa.Table
    numbers: NDArray[np.int64]
    broken: list[BrokenRow] = field(default_factory=list)
