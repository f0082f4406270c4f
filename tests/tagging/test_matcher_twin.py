"""The matcher against two others: one slow and obvious, and DuckDB on the exported conditions."""

import runpy
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from searchlogs.tagging.matcher import Matcher
from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.ontology import Ontology, load_ontology

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
EXPORT = runpy.run_path(str(BENCHMARKS / "ontology_patterns.py"))

# Each slot as it is written, and the runs of words that fill it. "?" is any word.
SLOTS = {
    "a": ["a"],
    "b": ["b"],
    "ab": ["ab"],
    "<a|c>": ["a", "c"],
    "<b c|ab>": ["b c", "ab"],
    "<g>": ["c", "a a"],
    "<word>": ["?"],
    "<9..11>": ["9", "10", "11"],
}
OPTIONAL_SLOTS = {
    "<b|>": ["", "b"],
    "<maybe g>": ["", "c", "a a"],
    "<some word>": ["", "?", "? ?", "? ? ?", "? ? ? ?"],
}
FILLINGS = SLOTS | OPTIONAL_SLOTS

slots = st.lists(st.sampled_from(list(FILLINGS)), min_size=1, max_size=3).filter(SLOTS.keys().__and__)
phrases = st.builds(
    lambda start, inner, end: (*start, *inner, *end),
    st.sampled_from([(), (), ("<start>",)]),
    slots,
    st.sampled_from([(), (), ("<end>",)]),
)
pairs = st.fixed_dictionaries(
    {
        "near": st.tuples(phrases, phrases),
        "within": st.sampled_from([0, 1, 3, "anywhere"]),
        "between": st.sampled_from(["<word>", "<a|c>"]),
    }
)
terms = phrases | pairs
rules = st.lists(st.tuples(terms, st.lists(terms, max_size=1)), min_size=1, max_size=2)
texts = st.lists(st.sampled_from(["a", "b", "c", "ab", "x", "10", "off"]), max_size=8)


def written(term):
    if isinstance(term, dict):
        return {**term, "near": [written(side) for side in term["near"]]}
    return " ".join(term)


def spans(phrase, words):
    found = {(start, start) for start in range(len(words) + 1)}
    for slot in phrase:
        if slot in ("<start>", "<end>"):
            found = {(start, stop) for start, stop in found if stop == (slot == "<end>") * len(words)}
            continue
        found = {
            (start, stop + len(run))
            for start, stop in found
            for run in map(str.split, FILLINGS[slot])
            if stop + len(run) <= len(words)
            and all(wanted in ("?", word) for wanted, word in zip(run, words[stop:], strict=False))
        }
    return found


def holds(term, words):
    if not isinstance(term, dict):
        return bool(spans(term, words))
    one, other = (spans(side, words) for side in term["near"])
    gaps = [
        words[stop:start]
        for first, second in [(one, other), (other, one)]
        for _, stop in first
        for start, _ in second
        if stop <= start
    ]
    if term["within"] == "anywhere":
        return bool(gaps)
    return any(
        len(gap) <= term["within"] and (term["between"] == "<word>" or set(gap) <= {"a", "c"}) for gap in gaps
    )


def has_concept(concept, words):
    return "off" not in words and any(
        holds(match, words) and not any(holds(term, words) for term in unless) for match, unless in concept
    )


def concept_flags(matches, ontology):
    return np.unpackbits(matches.concepts, axis=1, count=len(ontology.concept_ids), bitorder="little") > 0


def in_duckdb(conditions, table):
    rows = duckdb.connect().from_arrow(table).select(", ".join(conditions)).fetchall()
    return [list(row) for row in rows]


def condition(expression, column="text"):
    return EXPORT["sql"](expression, lambda regex: f"regexp_matches({column}, '{regex}')")


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(rules, min_size=1, max_size=9), st.lists(texts, max_size=25))
def test_random_ontologies_match_as_the_slow_twin_does(concepts, queries):
    symptoms = {
        f"s{number}": [
            {"match": [written(match)], "unless": [*map(written, unless)]} for match, unless in each
        ]
        for number, each in enumerate(concepts)
    }
    language = {"statements": {"mine": "my <disease>"}, "off_topic": "off"}
    ontology = Ontology.model_validate(
        {
            "name": "d",
            "disease": "x",
            "words": {"g": ["c", "a a"]},
            "symptoms": symptoms,
            "language": language,
        }
    )
    column = pa.array(["skipped", *map(" ".join, queries)]).slice(1)
    expected = [[has_concept(concept, words) for concept in concepts] for words in queries]

    assert concept_flags(Matcher(ontology).match(column), ontology).tolist() == expected
    exported = EXPORT["ontology_patterns"](ontology).concepts.values()
    assert in_duckdb(map(condition, exported), pa.table({"text": column})) == expected


def test_the_shipped_ontology_matches_as_its_sql_does():
    lines = (BENCHMARKS / "wording" / "development.tsv").read_text(encoding="utf-8").splitlines()
    column = normalise(
        pa.array([line.split("\t")[1] for line in lines] + ["whipple procedure"], pa.large_string())
    )
    ontology = load_ontology("pancreatic_cancer")
    found, exported = Matcher(ontology).match(column), EXPORT["ontology_patterns"](ontology)
    flags = [found.names_disease, found.specific_treatment, found.treatment, found.statement > 0]
    expected = np.column_stack([concept_flags(found, ontology), *flags])
    assert expected.any(axis=0).all()

    table = pa.table({"text": column})
    marking = f"trim(regexp_replace(text, '{exported.mention}', '{EXPORT['MARK']}', 'g'))"
    table = table.append_column("marked", pa.array([text for [text] in in_duckdb([marking], table)]))
    plain = [*exported.concepts.values(), exported.disease, exported.specific_treatment, exported.treatment]
    stated = f"{condition(exported.disease)} AND {condition(exported.statement, 'marked')}"
    assert in_duckdb([*map(condition, plain), stated], table) == expected.tolist()
    tagged = table.filter(expected.any(axis=1))
    assert in_duckdb([condition(exported.prefilter)], tagged) == [[True]] * len(tagged)
