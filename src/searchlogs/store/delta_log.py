"""What a study's Delta tables hold, from their logs. Asking Spark costs seconds, and first a JVM."""

import hashlib
import json
import re
from typing import Any

from searchlogs.errors import DataError
from searchlogs.store.arrow_tables import read_table
from searchlogs.store.files import Files


def delta_state(files: Files, location: str) -> str | None:
    """A digest that changes with every commit to the table. None if there is no table."""
    commits = _commits(files.names(f"{location}/_delta_log"))
    return hashlib.sha256(files.read(f"{location}/_delta_log/{commits[-1]}")).hexdigest() if commits else None


def data_files(files: Files, location: str) -> dict[str, int]:
    """The names of the files in the table's latest version, and how many rows each has."""
    folder = f"{location}/_delta_log"
    names = files.names(folder)
    checkpoint = max(
        (name for name in names if re.fullmatch(r"\d{20}\.checkpoint\.parquet", name)), default=""
    )
    commits = [name for name in _commits(names) if name[:20] > checkpoint[:20]]
    actions: list[dict[str, Any]] = []
    if checkpoint:
        actions += read_table(files, [f"{folder}/{checkpoint}"], ["add"]).to_pylist()
    actions += [json.loads(line) for name in commits for line in files.read(f"{folder}/{name}").splitlines()]
    added = {}
    for action in actions:
        if action.get("add"):
            added[action["add"]["path"]] = action["add"]
        elif action.get("remove"):
            added.pop(action["remove"]["path"], None)

    has_gap = not checkpoint and commits and int(commits[0][:20]) > 0
    if has_gap or any(action.get("add") and action["add"].get("deletionVector") for action in actions):
        raise DataError(
            f"Another program has given {location} Delta features that searchlogs does not use. "
            "Load it as a log into a new study."
        )
    return {name: json.loads(add["stats"])["numRecords"] for name, add in added.items()}


def _commits(names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"\d{20}\.json", name)]
