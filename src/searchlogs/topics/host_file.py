"""Reads a user's table of hosts and topics."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.errors import DataError, UsageError
from searchlogs.ingest.readers.cells import as_text
from searchlogs.ingest.readers.columns import Wanted
from searchlogs.ingest.readers.small_tables import read_whole, row_list
from searchlogs.segments import Ints
from searchlogs.settings.input import InputSettings
from searchlogs.topics import TOPICS
from searchlogs.topics.codes import topic_codes
from searchlogs.topics.hosts import HostTable, hosts_of

_HOST_COLUMNS = ("host", "hostname", "domain", "url", "site", "website")
_TOPIC_COLUMNS = ("topic", "category", "label")
_ADVICE = (
    f"It needs a header, a column named one of {', '.join(_HOST_COLUMNS)}, and either a column named one of "
    f"{', '.join(_TOPIC_COLUMNS)} or a 0/1 column for each topic. The topics are: {', '.join(TOPICS)}."
)
_WANTED = Wanted(
    {"hosts": _HOST_COLUMNS, "topics": _TOPIC_COLUMNS}, required=["hosts"], advice=_ADVICE, keep_all=True
)
_HAS_PATH = r"[^/:]/[^/]"
# A directory has paths outside the 15 topics, such as its other languages. They are no mistake.
_NO_TOPIC = r"^[\pL\s_-]*[/:>]|^\s*(?:adult|world|other|none|unknown|null|na|nan|-|\\N)?\s*$"
_YES = r"^\s*(?:1(?:[.,]0+)?(?:e\+?0+)?|true|t|yes|y|x)\s*$"


def parse_host_table(name: str, content: bytes) -> HostTable:
    try:
        read = read_whole(name, content, InputSettings(), _WANTED)
        found = _WANTED.candidates(read.table.column_names)
        columns = {role: as_text(read.table[at], name).fill_null("") for role, (at, *_) in found.items()}
    except DataError as error:
        raise UsageError(f"topics.hosts: {error}") from None
    if "topics" in columns:
        rows, codes = _named_topics(name, columns["topics"], read.numbers)
    else:
        rows, codes = _marked_topics(read.table)
    urls = columns["hosts"].take(rows)
    hosts = hosts_of(urls)
    # One page about gout does not make an encyclopedia a health site: a site's own entry outranks its pages'.
    is_page = pc.match_substring_regex(urls, _HAS_PATH)
    outranked = pc.and_(is_page, pc.is_in(hosts, hosts.filter(pc.invert(is_page))))
    parsed = HostTable.from_rows(hosts, np.where(outranked, np.uint8(0), codes))
    if not len(parsed.keys):
        raise UsageError(f"topics.hosts: {name} gives no host a topic. {_ADVICE}")
    return parsed


def _named_topics(name: str, names: pa.Array, row_numbers: Ints) -> tuple[Ints, NDArray[np.uint8]]:
    """The rows that have a topic, and their codes."""
    codes = topic_codes(names)
    excused = np.asarray(pc.match_substring_regex(names, _NO_TOPIC, ignore_case=True))
    if mistyped := row_numbers[(codes == 0) & ~excused].tolist():
        raise UsageError(
            f"topics.hosts: {name} has an unknown topic in {row_list(mistyped)}. Give one topic a row, or "
            f"leave it blank. The topics are: {', '.join(TOPICS)}."
        )
    return np.flatnonzero(codes), codes[codes > 0]


def _marked_topics(table: pa.Table) -> tuple[Ints, NDArray[np.uint8]]:
    """The same from a 0/1 column for each topic, where a row may come several times."""
    column_codes = topic_codes(pa.array(table.column_names, pa.string()))
    marks = np.zeros((len(table), table.num_columns), bool)
    for position in np.flatnonzero(column_codes):
        cells = table[int(position)].cast(pa.string()).fill_null("")
        marks[:, position] = pc.match_substring_regex(cells, _YES, ignore_case=True)
    rows, positions = np.nonzero(marks)
    return rows, column_codes[positions]
