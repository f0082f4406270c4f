"""Turns the sources into the weighted examples that the shipped model learns from."""

import random
import re
import string
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
from sources import HELD_OUT_SAMPLES, normalised, read_directory, read_lines, read_lists, read_sample
from student import Floats, Lessons
from teacher import embed, encoder_words, teach

from searchlogs.topics import HEALTH, TOPICS
from searchlogs.topics.terms import host_text

WEIGHTS = {"labelled": 3, "taught": 1, "sites": 2, "health": 0.3, "hosts": 0.3, "joined": 0.3, "noise": 0.3}
# Left in, the wording of the health questions would make every question about health.
_QUESTION_WORDS = re.compile(
    r"\b(?:how many people|affected by|genetic changes related|research or clinical trials|being done|"
    r"what|how|why|who|when|can|do|does|is|are|the|a|an|of|for|to|in|at|i|you|your|my|it|if|and|or|have|get)\b"
)

Part = tuple[list[str], Floats]


def gather(data: Path, cache: Path) -> tuple[Lessons, list[str], Floats]:
    """The lessons, the model's vocabulary, and the teacher's vectors for its first words."""
    trec = normalised(read_lines(data / "queries/trec-web-queries.txt.gz"))
    held_out = {query for name in HELD_OUT_SAMPLES for query in read_sample(name, trec).queries}
    labelled = {text: code for text, code in _labelled(trec).items() if text not in held_out}
    queries = sorted(set(trec) - held_out - labelled.keys() - {""})
    counts = Counter(word for query in queries for word in query.split())
    common = {word for word, count in counts.items() if count > 1 and word.isalpha()}
    words = sorted(common.union(encoder_words(), *(text.split() for text in labelled)))

    taught = sorted({*queries, *words} - held_out - labelled.keys())
    topical = {text: code for text, code in labelled.items() if code}
    answers = teach(embed(list(topical), cache), np.array(list(topical.values())), embed(taught, cache))
    parts = {
        "labelled": _certain(list(labelled.items())),
        "taught": (taught, answers),
        "sites": _as_text(read_lists("sites")),
        "health": _health_questions(data),
        "hosts": _as_text(read_directory(data / "topics/dmoz-hosts.tsv.gz", held_out=False)),
        "joined": _run_together(
            [*taught, *labelled], np.vstack([answers, _targets(list(labelled.values()))])
        ),
        "noise": _noise(),
    }
    texts = [text for part, _ in parts.values() for text in part]
    targets = np.vstack([targets for _, targets in parts.values()])
    weights = np.repeat([WEIGHTS[name] for name in parts], [len(part) for part, _ in parts.values()])
    kept = np.flatnonzero([text not in held_out for text in texts])
    lessons = Lessons([texts[row] for row in kept], targets[kept], weights[kept].astype(np.float32))

    rare = {
        word for name in ("taught", "sites", "health") for text in parts[name][0] for word in text.split()
    }
    return lessons, words + sorted(rare.difference(words)), embed(words, cache)


def _labelled(trec: list[str]) -> dict[str, int]:
    sample = read_sample("training", trec)
    seeds, codes = zip(*read_lists("seeds"), strict=True)
    labelled = {query: codes[0] for query, codes in zip(sample.queries, sample.codes, strict=True)}
    return labelled | dict(zip(normalised(list(seeds)), codes, strict=True))


def _targets(codes: list[int]) -> Floats:
    return np.eye(len(TOPICS) + 1, dtype=np.float32)[codes]


def _certain(rows: list[tuple[str, int]]) -> Part:
    return [text for text, _ in rows], _targets([code for _, code in rows])


def _as_text(hosts: list[tuple[str, int]]) -> Part:
    names, targets = _certain(hosts)
    return host_text(pa.array(names)).to_pylist(), targets


def _health_questions(data: Path) -> Part:
    consumer = [line.partition(",")[2] for line in read_lines(data / "queries/healthsearchqa.txt")]
    questions = normalised(consumer + read_lines(data / "queries/medquad-questions.txt.gz"))
    subjects = set(normalised([_QUESTION_WORDS.sub("", question) for question in questions])) - {""}
    return _certain([(subject, HEALTH) for subject in sorted(subjects)])


def _run_together(texts: list[str], targets: Floats) -> Part:
    """Short queries without their spaces, as hosts spell them and as people often type them."""
    rows = [row for row, text in enumerate(texts) if 1 <= text.count(" ") <= 2]
    dressings = ("{}", "{}", "{} com", "www {} com")
    return [dressings[row % 4].format(texts[row].replace(" ", "")) for row in rows], targets[rows]


def _noise() -> Part:
    draw = random.Random(0)
    alphabets = (string.ascii_lowercase, string.digits, string.ascii_lowercase + string.digits, "asdfghjkl")

    def word() -> str:
        return "".join(draw.choices(draw.choice(alphabets), k=draw.randint(5, 14)))

    return _certain([(" ".join(word() for _ in range(draw.choice((1, 1, 2)))), 0) for _ in range(12_000)])
