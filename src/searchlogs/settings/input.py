"""How log files are read."""

import io
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import BeforeValidator, ConfigDict, PositiveInt, field_validator

from searchlogs.settings.section import Section

EPOCH_FORMATS = {"epoch_s": 1_000_000, "epoch_ms": 1_000, "epoch_us": 1}  # microseconds in a unit
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


def _check_column(column: object) -> object:
    if column is None or (type(column) is int and column > 0) or (isinstance(column, str) and column.strip()):
        return column
    raise ValueError("give a column's name, a dotted path, or a position that counts from 1")


Column = Annotated[int | str | None, BeforeValidator(_check_column)]


class ColumnSettings(Section):
    """Where each field is: a name, a dotted path or a position. Unset fields are found by their usual names."""

    user_id: Column = None
    timestamp: Column = None
    query: Column = None
    url: Column = None
    state: Column = None
    query_topic: Column = None
    url_topic: Column = None


class InputSettings(Section):
    # YAML reads the encoding `1252` as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    timezone: str = "UTC"
    columns: ColumnSettings = ColumnSettings()
    format: Literal["auto", "parquet", "csv", "tsv", "aol", "jsonl", "takeout"] = "auto"
    header: bool | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    time_format: str | None = None
    participants: str | None = None
    max_query_length: PositiveInt = 10_000
    max_unpacked_mb: PositiveInt = 4096

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        # "localtime" is in some zone databases, and would make results depend on the machine.
        if name != "UTC" and name not in available_timezones() - {"localtime"}:
            raise ValueError("give an IANA time zone, such as UTC or America/New_York")
        return name

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        if given is None:
            return None
        separator = _SEPARATOR_NAMES.get(given.lower(), given)
        if len(separator) != 1 or not separator.isascii() or separator.isalnum() or separator in '"\r\n':
            raise ValueError("give one punctuation character, or tab, comma, semicolon, pipe or space")
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name)
        except LookupError:
            raise ValueError("give a text encoding, such as utf-8, utf-16 or cp1252") from None
        return name

    @field_validator("time_format")
    @classmethod
    def _pattern_or_epoch(cls, pattern: str | None) -> str | None:
        if pattern is None or pattern in EPOCH_FORMATS or "%y" in pattern.lower():
            return pattern
        raise ValueError(
            "give a strptime pattern with a year, such as '%d/%m/%Y %H:%M:%S', or " + ", ".join(EPOCH_FORMATS)
        )
