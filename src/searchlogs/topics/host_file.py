"""Reads a user's table of hosts and topics."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.errors import DataError, UsageError
from searchlogs.readers.tables import read_table
from searchlogs.topics import TOPICS
from searchlogs.topics.hosts import HostTable, hosts_of
from searchlogs.topics.names import topic_codes

_HOST_COLUMNS = ("host", "domain", "url")
_TOPIC_COLUMNS = ("topic", "category", "label")
_HAS_PATH = r"[^/:]/[^/]"


def parse_host_table(name: str, content: bytes) -> HostTable:
    try:
        table = read_table(name, content)
    except DataError as error:
        raise UsageError(f"topics.hosts: {error}") from None
    table = table.rename_columns([column.strip().lower() for column in table.column_names])
    host_column = next((column for column in _HOST_COLUMNS if column in table.column_names), None)
    rows, codes = _labelled_rows(table)
    if host_column is None or not codes.any():
        raise UsageError(
            f"topics.hosts: {name} gives no host a topic. It needs a header, a column named one of "
            f"{', '.join(_HOST_COLUMNS)}, and either a column named one of {', '.join(_TOPIC_COLUMNS)} or a "
            f"0/1 column for each topic. The topics are: {', '.join(TOPICS)}."
        )
    urls = table[host_column].combine_chunks().cast(pa.string()).fill_null("").take(rows)
    hosts = hosts_of(urls)
    # One page about gout does not make an encyclopedia a health site: a site's own entry outranks its pages'.
    is_page = pc.match_substring_regex(urls, _HAS_PATH)
    outranked = pc.and_(is_page, pc.is_in(hosts, hosts.filter(pc.invert(is_page))))
    return HostTable.from_rows(hosts, np.where(outranked, np.uint8(0), codes))


def _labelled_rows(table: pa.Table) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Row numbers and their topic codes. With a 0/1 column for each topic, a row may come several times."""
    topic_column = next((column for column in _TOPIC_COLUMNS if column in table.column_names), None)
    if topic_column:
        codes = topic_codes(table[topic_column].combine_chunks())
        return np.flatnonzero(codes), codes[codes > 0]
    column_codes = topic_codes(pa.array(table.column_names, pa.string()))
    marks = np.zeros((len(table), table.num_columns), bool)
    for position in np.flatnonzero(column_codes):
        cells = pc.ascii_lower(table[int(position)].cast(pa.string()))
        marks[:, position] = pc.is_in(cells, pa.array(["1", "1.0", "true"]))
    rows, positions = np.nonzero(marks)
    return rows, column_codes[positions]
