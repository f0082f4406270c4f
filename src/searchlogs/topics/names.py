"""Topic codes for the names and directory paths that other sources use."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.topics import TOPICS

# Curlie puts a language first (/en/Health), and DMOZ its root (Top/Health).
_FIRST_CATEGORY = r"^[\s/]*(?:(?:top|en)/)?(?P<name>[a-z]+)(?:[ _]+(?:and|&)[ _]+teens)?\s*(?:/|$)"


def topic_codes(names: pa.Array) -> NDArray[np.uint8]:
    """The code of "Health", "Top/Health/Conditions" or "Kids_and_Teens"; 0 for null or unknown."""
    names = names.cast(pa.large_string())
    distinct = pc.unique(names)
    first = pc.struct_field(pc.extract_regex(pc.ascii_lower(distinct), _FIRST_CATEGORY), "name")
    codes = pc.add(pc.index_in(first, pa.array(TOPICS)), 1).fill_null(0)
    return np.array(codes.take(pc.index_in(names, distinct)), np.uint8)
