"""Background queries from a file."""

from pathlib import Path

import pyarrow as pa

from searchlogs.errors import UsageError


def read_vocabulary(path: Path, fewest: int) -> list[str]:
    try:
        with pa.input_stream(path) as stream:
            lines = stream.read().decode("utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError):
        raise UsageError(
            f"The vocabulary {path} cannot be read. Give UTF-8 text, plain or gzipped, one query a line."
        ) from None
    queries = [line for line in dict.fromkeys(map(str.strip, lines)) if line]
    if len(queries) < fewest:
        raise UsageError(f"The vocabulary {path} has {len(queries)} usable queries. Give at least {fewest}.")
    return queries
