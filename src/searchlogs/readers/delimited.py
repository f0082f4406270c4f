"""Read comma-, semicolon- and tab-separated text.

Arrow's CSV reader lets a stray quote swallow the rows below it and takes no rows of uneven length, both of
which real logs have. So lines are split here, with Arrow's string kernels.
"""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.readers.arrays import from_numpy, from_texts, positions, to_numpy
from searchlogs.readers.columns import Wanted
from searchlogs.readers.events import Reason
from searchlogs.readers.files import File
from searchlogs.readers.layout import Layout, find_layout
from searchlogs.readers.quotes import QuoteMender, Records
from searchlogs.readers.rows import BrokenRow, Rows
from searchlogs.settings.input import InputSettings

_BOUNDARY = b"\xff"  # never part of UTF-8 text


def read_delimited(file: File, settings: InputSettings, wanted: Wanted) -> Iterator[Rows]:
    head = file.head()
    if not head.strip() and not any(map(str.strip, file.blocks())):
        return
    layout = find_layout(head, file.name, settings, wanted)
    mender = QuoteMender(layout)
    blocks = file.blocks()
    first = "".join(next(blocks).split("\n", layout.lines_above)[layout.lines_above :])
    first_line, left_over = layout.lines_above + 1, ""
    for text, following in pairwise(chain([first], blocks, [None])):
        block = left_over + (text or "")
        records = mender.records(block, is_last=following is None)
        yield _rows(records, first_line, layout, has_quotes='"' in block)
        left_over = records.left_over
        first_line += records.line_count


def _rows(records: Records, first_line: int, layout: Layout, has_quotes: bool) -> Rows:
    fields = (
        _split(records.texts, layout.separator)
        if has_quotes
        else pc.split_pattern(records.texts, layout.separator)
    )
    offsets = to_numpy(fields.offsets).astype(np.int64)
    starts, counts = offsets[:-1], np.diff(offsets)

    def column(at: int, rows: NDArray[np.bool_]) -> pa.Array:
        cells = fields.values.take(positions(starts[rows] + at, counts[rows] <= at)).view(pa.string())
        if layout.spaces_follow_separators:
            cells = pc.utf8_ltrim(cells, " ")
        return _unquote(cells, layout) if has_quotes else cells

    is_row = ~_is_blank_or_header(records.texts, layout)
    faults = {
        Reason.UNCLOSED_QUOTE: records.unclosed,
        Reason.TOO_FEW_FIELDS: counts < layout.fewest_fields,
        Reason.TOO_MANY_FIELDS: _has_surplus(fields, counts, layout.most_fields),
    }
    numbers = records.lines + first_line
    broken: list[BrokenRow] = []
    for reason, is_faulty in faults.items():
        if (rows := is_faulty & is_row).any():
            texts = records.texts.filter(from_numpy(rows)).to_pylist()
            # Only the first field is sure to be in its place.
            is_sure = layout.columns.get("user_id") == 0 and reason != Reason.TOO_FEW_FIELDS
            users = pc.utf8_trim_whitespace(column(0, rows)).to_pylist() if is_sure else [None] * len(texts)
            found = zip(numbers[rows].tolist(), texts, users, strict=True)
            broken += [BrokenRow(number, reason, text, user or None) for number, text, user in found]
            is_row &= ~rows
    cells = [column(at, is_row) for at in layout.columns.values()]
    return Rows(pa.Table.from_arrays(cells, names=list(layout.columns)), numbers[is_row], broken)


def _split(texts: pa.Array, separator: str) -> pa.ListArray:
    """Split regular records at the separators that are outside quotes."""
    validity, offsets, data = texts.buffers()
    characters = np.frombuffer(data, np.uint8).copy()
    is_quoted = np.logical_xor.accumulate(characters == ord('"'))
    characters[(characters == ord(separator)) & ~is_quoted] = ord(_BOUNDARY)
    marked = pa.Array.from_buffers(pa.binary(), len(texts), [validity, offsets, pa.py_buffer(characters)])
    return pc.split_pattern(marked, _BOUNDARY)


def _unquote(cells: pa.Array, layout: Layout) -> pa.Array:
    trimmed = pc.ascii_trim(cells, " ")
    if layout.quotes_are_text:
        # These cells can only have been quoted by the program that wrote them.
        is_quoted = pc.match_substring_regex(trimmed, r'(?s)^"(.*(""|[\t\n]).*)?"$')
    else:
        is_quoted = pc.starts_with(trimmed, '"')
    if not is_quoted.true_count:
        return cells
    inner = pc.binary_slice(trimmed.view(pa.binary()), 1, -1).view(pa.string())
    return pc.if_else(is_quoted, pc.replace_substring(inner, '""', '"'), cells)


def _is_blank_or_header(texts: pa.Array, layout: Layout) -> NDArray[np.bool_]:
    # Files that were joined end to end repeat their header, byte-order mark included.
    is_header = pc.is_in(texts, value_set=from_texts(layout.header_line, "\ufeff" + layout.header_line))
    is_blank = pc.match_substring_regex(texts, rf'^(?:[\s\x{ord(layout.separator):02x}]|"")*$')
    return to_numpy(pc.or_(is_header, is_blank))


def _has_surplus(fields: pa.ListArray, counts: NDArray[np.int64], most: int) -> NDArray[np.bool_]:
    """Which records have text beyond their last column. Trailing separators are harmless."""
    has_surplus = counts > most
    if has_surplus.any():
        surplus = pc.list_slice(fields.filter(from_numpy(has_surplus)), most)
        joined = pc.binary_join(surplus.cast(pa.list_(pa.string())), "")
        has_surplus[has_surplus.copy()] = to_numpy(pc.match_substring_regex(joined, r'[^\s"]'))
    return has_surplus
