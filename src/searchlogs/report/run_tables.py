"""What it takes to repeat the run: settings and versions."""

import json
import re
from collections.abc import Iterator

from searchlogs.evaluation.scored import Json
from searchlogs.report.table import Table

_FILE = "(file)"
_ALWAYS_A_PATH = re.compile(r"users|labels|topics\.hosts|quality\..*|.*(manifest|path|file|dir)s?")
_NEVER_A_PATH = re.compile(r".*(timezone|format|delimiter)")
_PATH_CHARACTER = re.compile(r"[/\\.:~]")


def run_tables(metrics: Json) -> Iterator[Table]:
    rows = [[key, _without_paths(key, value)] for key, value in _flatten(metrics["settings"], "")]
    note = "File names are left out, since they may name people."
    yield Table("settings", "Settings", ["Setting", "Value"], rows, note, 2)
    versions = [[package, str(version)] for package, version in metrics["versions"].items()]
    yield Table("versions", "Versions", ["Package", "Version"], versions, text_columns=2)


def _flatten(settings: Json, prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _without_paths(key: str, value: object) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_without_paths(key, item) for item in value) + "]"
    if isinstance(value, float):
        return f"{value:.12f}".rstrip("0").rstrip(".")
    if not isinstance(value, str):
        return json.dumps(value)
    if _ALWAYS_A_PATH.fullmatch(key) or (_PATH_CHARACTER.search(value) and not _NEVER_A_PATH.fullmatch(key)):
        return _FILE
    return value if value.isprintable() else json.dumps(value)
