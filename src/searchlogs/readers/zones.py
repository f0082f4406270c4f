"""Time zones' abbreviations, as fixed offsets."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

# IST (India, Ireland, Israel) and its like are left out, so only input.timezone can settle them.
_NAMES = {
    "-10:00": "HST",
    "-09:00": "AKST",
    "-08:00": "PST AKDT",
    "-07:00": "MST PDT",
    "-06:00": "CST MDT",
    "-05:00": "EST CDT COT PET",
    "-04:00": "EDT CLT",
    "-03:30": "NST",
    "-03:00": "ADT ART BRT CLST",
    "-02:30": "NDT",
    "+00:00": "WET",
    "+01:00": "BST CET WAT WEST",
    "+02:00": "CAT CEST EET SAST",
    "+03:00": "EAT EEST IDT MSK TRT",
    "+05:00": "PKT",
    "+07:00": "ICT WIB",
    "+08:00": "AWST HKT MYT PHT SGT",
    "+09:00": "JST KST",
    "+09:30": "ACST",
    "+10:00": "AEST",
    "+10:30": "ACDT",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
}
_OFFSETS = {name: offset for offset, names in _NAMES.items() for name in names.split()}


def with_offsets(text: pa.Array, timezone: str) -> pa.Array:
    """Times with a closing abbreviation replaced. Those of `timezone` come first: CST is also China's."""
    seasons = [datetime(2025, month, 15, tzinfo=ZoneInfo(timezone)) for month in (1, 7)]
    offsets = _OFFSETS | {f"{day:%Z}": f"{day:%z}" for day in seasons}
    endings = pc.struct_field(pc.extract_regex(text, r" (?P<name>[A-Z]{3,4})$"), "name")
    for name in offsets.keys() & set(pc.unique(endings).to_pylist()):
        text = pc.replace_substring_regex(text, f" {name}$", f" {offsets[name]}")
    return text
