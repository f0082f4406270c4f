"""The text that the topic model learns from. Everything here is normalised as queries are."""

import csv
import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from searchlogs.hashing import hash_strings, uniform
from searchlogs.tagging.normalise import normalise
from searchlogs.topics import TOPICS
from searchlogs.topics.hosts import hosts_of

HERE = Path(__file__).parent
HELD_OUT_SAMPLES = ("tuning", "test-first", "test-second")
CODES = {name: code for code, name in enumerate(("none", *TOPICS))}


@dataclass(frozen=True)
class Sample:
    """Queries and their acceptable topic codes, the best one first."""

    queries: list[str]
    codes: list[list[int]]


def read_lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return content.decode().removesuffix("\n").split("\n")


def normalised(texts: list[str]) -> list[str]:
    return list(normalise(pa.array(texts, pa.string())).to_pylist())


def read_sample(name: str, trec_queries: list[str]) -> Sample:
    """Labels name a query by its line in the TREC file, counted from 1."""
    rows = list(csv.DictReader(read_lines(HERE / "labels" / f"{name}.csv")))
    return Sample(
        [trec_queries[int(row["line"]) - 1] for row in rows],
        [[CODES[topic] for topic in row["topics"].split()] for row in rows],
    )


def read_lists(folder: str) -> list[tuple[str, int]]:
    """The entries of a folder's comma-separated lists, each with the code of the file's name."""
    return [
        (entry.strip(), CODES[path.stem])
        for path in sorted((HERE / folder).glob("*.txt"))
        for entry in path.read_text(encoding="utf-8").split(",")
    ]


def read_directory(path: Path, *, held_out: bool) -> list[tuple[str, int]]:
    """DMOZ hosts and their codes: either the tenth that is kept for testing, or the rest."""
    rows = [row for row in csv.DictReader(read_lines(path), delimiter="\t") if row["category"] in TOPICS]
    hosts = hosts_of(pa.array([row["host"] for row in rows]))
    return [(hosts[row].as_py(), CODES[rows[row]["category"]]) for row in _part(hosts, held_out)]


def read_health_questions(path: Path, *, held_out: bool) -> list[str]:
    """HealthSearchQA's questions: either the tenth that is kept for testing, or the rest."""
    questions = sorted(set(normalised([line.partition(",")[2] for line in read_lines(path)])) - {""})
    return [questions[row] for row in _part(pa.array(questions), held_out)]


def _part(texts: pa.Array, held_out: bool) -> list[int]:
    return list(np.flatnonzero((uniform(hash_strings(texts), 0, "held out") < 0.1) == held_out))
