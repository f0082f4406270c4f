"""Reads a user's table of hosts and topics."""

from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from searchlogs.errors import UsageError
from searchlogs.topics import TOPICS
from searchlogs.topics.hosts import HostTable, hosts_of
from searchlogs.topics.names import topic_codes

_HOST_COLUMNS = ("host", "domain", "url")
_TOPIC_COLUMNS = ("topic", "category", "label")
_HAS_PATH = r"[^/:]/[^/]"


def parse_host_table(name: str, content: bytes) -> HostTable:
    table = _parse(name, content)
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


def _parse(name: str, content: bytes) -> pa.Table:
    suffixes = PurePosixPath(name.lower()).suffixes
    tabs = csv.ParseOptions(delimiter="\t", quote_char=False)
    commas = csv.ParseOptions(newlines_in_values=True)
    try:
        stream = pa.input_stream(pa.py_buffer(content), "gzip" if ".gz" in suffixes else None)
        table = csv.read_csv(stream, parse_options=tabs if ".tsv" in suffixes else commas)
        return table.rename_columns([column.strip().lower() for column in table.column_names])
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise UsageError(
            f"topics.hosts: {name} cannot be read. Give a .csv or .tsv file in UTF-8, gzipped (.gz) or not, "
            "with a header and the same number of fields on every line."
        ) from None


def _labelled_rows(table: pa.Table) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Row numbers and their topic codes. With a 0/1 column for each topic, a row may come several times."""
    topic_column = next((column for column in _TOPIC_COLUMNS if column in table.column_names), None)
    if topic_column:
        codes = topic_codes(table[topic_column].combine_chunks())
        return np.flatnonzero(codes), codes[codes > 0]
    column_codes = topic_codes(pa.array(table.column_names, pa.string()))
    marks = np.zeros((len(table), table.num_columns), bool)
    for position in np.flatnonzero(column_codes):
        marks[:, position] = pc.is_in(table[int(position)].cast(pa.string()), pa.array(["1", "true"]))
    rows, positions = np.nonzero(marks)
    return rows, column_codes[positions]
