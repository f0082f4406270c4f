"""Turns the sources into the weighted examples that the shipped model learns from."""

import random
import re
import string
from pathlib import Path

import numpy as np
import pyarrow as pa
from sources import (
    HELD_OUT_SAMPLES,
    normalised,
    read_directory,
    read_health_questions,
    read_lines,
    read_lists,
    read_sample,
)
from student import Floats, Lessons
from teacher import embed, encoder_words, teach

from searchlogs.topics import HEALTH, TOPICS
from searchlogs.topics.inputs import host_text

WEIGHTS = {
    "labelled": 3,
    "queries": 1,
    "words": 0.25,
    "sites": 2,
    "health": 0.3,
    "hosts": 0.3,
    "joined": 0.3,
    "misspelt": 0.3,
    "framed": 0.5,
    "noise": 0.3,
}
# Left in, the wording of the health questions would make every question about health.
_QUESTION_WORDS = re.compile(
    r"\b(?:how many people|affected by|genetic changes related|research or clinical trials|being done|"
    r"what|how|why|who|when|can|do|does|is|are|the|a|an|of|for|to|in|at|i|you|your|my|it|if|and|or|have|get)\b"
)
# Wordings that are common around illnesses, and say nothing of the topic.
_FRAMES = (
    "what does _ mean, what does _ look like, what happens if _, how long does _ last, types of _, "
    "what are the different types of _, _ information, _ problems, _ tips, is _ normal, is _ safe, "
    "what is the best _, what is _ called, most common _, do i need _, how do i know if i have _, "
    "why is my _, how do you stop _, can _ go away, should i worry about _, what is the main cause of _, "
    "what causes _, signs of _, how to get rid of _, how serious is _, can you have _, _ test, _ results, "
    "_ changes, how does _ affect you, what is the fastest way to _, _ guidelines, when does _ usually start"
)
# Greek, Cyrillic, Arabic, Devanagari, kana and Chinese: the model knows only English.
_OTHER_SCRIPTS = (
    range(0x3B1, 0x3CA),
    range(0x430, 0x450),
    range(0x627, 0x64B),
    range(0x905, 0x93A),
    range(0x3041, 0x3097),
    range(0x4E00, 0x9FA0),
)

Part = tuple[list[str], Floats]


def gather(data: Path, word_list: Path, cache: Path) -> tuple[Lessons, list[str], Floats]:
    """The lessons, the model's vocabulary, and the teacher's vectors for its first words."""
    trec = normalised(read_lines(data / "queries/trec-web-queries.txt.gz"))
    held_out = {query for name in HELD_OUT_SAMPLES for query in read_sample(name, trec).queries}
    labelled = {text: code for text, code in _labelled(trec).items() if text not in held_out}
    queries = sorted(set(trec) - held_out - labelled.keys() - {""})
    listed = normalised([word for word in read_lines(word_list) if "'" not in word])
    spelt = {word for text in queries + listed for word in text.split() if word.isalpha()}
    words = sorted(spelt.union(encoder_words(), *(text.split() for text in labelled)))

    taught = queries + sorted(set(words).difference(queries, held_out, labelled))
    answers = teach(embed(list(labelled), cache), np.array(list(labelled.values())), embed(taught, cache))
    known = [*queries, *labelled], np.vstack([answers[: len(queries)], _targets(list(labelled.values()))])
    parts = {
        "labelled": _certain(list(labelled.items())),
        "queries": (queries, answers[: len(queries)]),
        "words": (taught[len(queries) :], answers[len(queries) :]),
        "sites": _as_text(read_lists("sites")),
        "health": _health_questions(data),
        "hosts": _as_text(read_directory(data / "topics/dmoz-hosts.tsv.gz", held_out=False)),
        "joined": _run_together(*known),
        "misspelt": _misspelt(*known),
        "framed": _framed(*known),
        "noise": _noise(),
    }
    texts = [text for part, _ in parts.values() for text in part]
    targets = np.vstack([targets for _, targets in parts.values()])
    weights = np.repeat([WEIGHTS[name] for name in parts], [len(part) for part, _ in parts.values()])
    kept = np.flatnonzero([text not in held_out for text in texts])
    lessons = Lessons([texts[row] for row in kept], targets[kept], weights[kept].astype(np.float32))

    rare = {
        word for name in ("queries", "sites", "health") for text in parts[name][0] for word in text.split()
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
    consumer = read_health_questions(data / "queries/healthsearchqa.txt", held_out=False)
    questions = consumer + normalised(read_lines(data / "queries/medquad-questions.txt.gz"))
    subjects = set(normalised([_QUESTION_WORDS.sub("", question) for question in questions])) - {""}
    return _certain([(subject, HEALTH) for subject in sorted(subjects)])


def _run_together(texts: list[str], targets: Floats) -> Part:
    """Short queries without their spaces, as hosts spell them and as people often type them."""
    rows = [row for row, text in enumerate(texts) if 1 <= text.count(" ") <= 2]
    dressings = ("{}", "{}", "{} com", "www {} com")
    return [dressings[row % 4].format(texts[row].replace(" ", "")) for row in rows], targets[rows]


def _misspelt(texts: list[str], targets: Floats) -> Part:
    """Short queries with a slip in their longest word, so that the letter grams learn to stand alone."""
    draw = random.Random(0)

    def slip(text: str) -> str:
        word = max(text.split(), key=len)
        at = draw.randrange(1, len(word) - 1)
        this, following = word[at], word[at + 1]
        typed = draw.choice((following, following + this, this + this + following, "e" + following))
        return text.replace(word, word[:at] + typed + word[at + 2 :], 1)

    rows = [row for row, text in enumerate(texts) if text.count(" ") <= 1 and re.search("[a-z]{6}", text)] * 2
    return [slip(texts[row]) for row in rows], targets[rows]


def _framed(texts: list[str], targets: Floats) -> Part:
    rows = [row for row, text in enumerate(texts) if text.count(" ") <= 1]
    frames = _FRAMES.split(", ")
    return [frames[row % len(frames)].replace("_", texts[row]) for row in rows], targets[rows]


def _noise() -> Part:
    draw = random.Random(0)
    alphabets = [
        string.ascii_lowercase,
        string.digits,
        string.ascii_lowercase + string.digits,
        "asdfghjkl",
    ] * 3
    alphabets += ["".join(map(chr, letters)) for letters in _OTHER_SCRIPTS]

    def word() -> str:
        return "".join(draw.choices(draw.choice(alphabets), k=draw.randint(5, 14)))

    return _certain([(" ".join(word() for _ in range(draw.choice((1, 1, 2)))), 0) for _ in range(18_000)])
