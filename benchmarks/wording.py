"""Measure the ontology matcher: on labelled wordings, and on a file of real queries."""

import argparse
import csv
import gzip
import random
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa

from searchlogs.tagging.matcher import Matcher
from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.ontology import load_ontology
from searchlogs.tagging.phrases import words_of


def tag(matcher: Matcher, queries: list[str]) -> list[tuple[set[str], str]]:
    """Each query's concepts, and the diagnosis that it states: "new", "past" or ""."""
    matches = matcher.match(normalise(pa.array(queries)))
    ids = matcher.ontology.concept_ids
    bits = np.unpackbits(matches.concepts, axis=1, bitorder="little")
    diagnoses = np.select([matches.statement > 0, matches.past_diagnosis], ["new", "past"], "").tolist()
    return [
        ({ids[position] for position in np.flatnonzero(row)}, diagnosis)
        for row, diagnosis in zip(bits, diagnoses, strict=True)
    ]


def read_queries(paths: list[Path]) -> list[str]:
    queries: list[str] = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            queries += (line.strip() for line in lines)
    return list(dict.fromkeys(queries))


def read_labelled(paths: list[Path]) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            rows += csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def score(matcher: Matcher, options: argparse.Namespace) -> None:
    tuned_on = {words_of(row["query"]) for row in read_labelled(options.without)}
    rows = [row for row in read_labelled(options.files) if words_of(row["query"]) not in tuned_on]
    outcomes = defaultdict(list)
    for row, (concepts, stated) in zip(rows, tag(matcher, [row["query"] for row in rows]), strict=True):
        measure, fired, wanted = {
            "statement": ("statements found", stated == "new", True),
            "past": ("past diagnoses found", stated == "past", True),
            "near_miss": ("near misses accepted", bool(stated), False),
            "look_alike": ("look-alikes matched", bool(concepts), False),
        }.get(row["label"], ("symptom wordings found", row["label"] in concepts, True))
        if row["label"] in matcher.ontology.risk_factor_ids:
            measure = "risk factor wordings found"
        outcomes[measure].append(fired)
        if options.errors and fired != wanted:
            print(f"wrong: {row['label']}\t{row['query']}\t{' '.join(sorted(concepts))} {stated}")
    print_shares(outcomes)


def patients(matcher: Matcher, options: argparse.Namespace) -> None:
    """People's own phrases, in files with the columns `text` and `concept`. The latter is empty for none."""
    rows = read_labelled(options.files)
    outcomes = defaultdict(list)
    for row, (concepts, _) in zip(rows, tag(matcher, [row["text"] for row in rows]), strict=True):
        wanted = bool(row["concept"])
        fired = row["concept"] in concepts if wanted else bool(concepts)
        outcomes["wordings with a concept found" if wanted else "others given a concept"].append(fired)
        if options.errors and fired != wanted:
            print(f"wrong: {row['concept']}\t{row['text']}\t{' '.join(sorted(concepts))}")
    print_shares(outcomes)


def print_shares(outcomes: dict[str, list[bool]]) -> None:
    for measure, results in outcomes.items():
        print(f"{measure}: {sum(results)} of {len(results)} ({np.mean(results):.1%})")


def sample(matcher: Matcher, options: argparse.Namespace) -> None:
    queries = read_queries(options.files)
    tagged = [
        (query, found) for query, (found, _) in zip(queries, tag(matcher, queries), strict=True) if found
    ]
    print(f"{len(tagged)} of {len(queries)} distinct queries match a concept")
    for query, found in random.Random(options.seed).sample(tagged, min(200, len(tagged))):
        print(f"{query}\t{' '.join(sorted(found))}")


def speed(matcher: Matcher, options: argparse.Namespace) -> None:
    queries = read_queries(options.files)
    raw = pa.array(queries)
    normalised = normalise(raw)
    steps: dict[str, Callable[[], object]] = {
        "normalise": lambda: normalise(raw),
        "match": lambda: matcher.match(normalised),
        "both": lambda: matcher.match(normalise(raw)),
    }
    for name, step in steps.items():
        seconds = []
        for _ in range(5):
            started = time.process_time()
            step()
            seconds.append(time.process_time() - started)
        print(f"{name}: {len(raw) / np.median(seconds):,.0f} queries a CPU second")


def main() -> None:
    commands = {"patients": patients, "score": score, "sample": sample, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--ontology", default="pancreatic_cancer")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="list the queries that are tagged wrongly")
    parser.add_argument("--without", nargs="*", type=Path, default=[], help="score leaves these wordings out")
    options = parser.parse_args()
    started = time.process_time()
    ontology = load_ontology(options.ontology)
    loaded = time.process_time()
    matcher = Matcher(ontology)
    print(f"load: {loaded - started:.3f} s, build: {time.process_time() - loaded:.3f} s")
    commands[options.command](matcher, options)


if __name__ == "__main__":
    main()
