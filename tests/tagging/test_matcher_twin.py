"""The matcher against two others: one slow and obvious, and DuckDB on the exported conditions."""

import runpy
from itertools import pairwise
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
            for run in map(str.split, FILLINGS.get(slot, [slot]))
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


def random_ontology(concepts, language):
    symptoms = {
        f"s{number}": [
            {"match": [written(match)], "unless": [*map(written, unless)]} for match, unless in each
        ]
        for number, each in enumerate(concepts)
    }
    return Ontology.model_validate(
        {
            "name": "d",
            "disease": "x",
            "words": {"g": ["c", "a a"]},
            "symptoms": symptoms,
            "language": language,
        }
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
    ontology = random_ontology(concepts, {"statements": {"mine": "my <disease>"}, "off_topic": "off"})
    column = pa.array(["skipped", *map(" ".join, queries)]).slice(1)
    expected = [[has_concept(concept, words) for concept in concepts] for words in queries]

    assert concept_flags(Matcher(ontology).match(column), ontology).tolist() == expected
    exported = EXPORT["ontology_patterns"](ontology).concepts.values()
    assert in_duckdb(map(condition, exported), pa.table({"text": column})) == expected


def with_rewritten(table, **rewrites):
    """Adds a column for each regular expression and its replacement."""
    for name, (regex, replacement) in rewrites.items():
        rows = in_duckdb([f"trim(regexp_replace(text, '{regex}', '{replacement}', 'g'))"], table)
        table = table.append_column(name, pa.array([text for [text] in rows], pa.string()))
    return table


def undenied_in_duckdb(exported, column):
    table = with_rewritten(
        pa.table({"text": column}),
        without_cues=(exported.without_cues, r"\1\2"),
        without_denials=(exported.without_denials, r"\1\2"),
    )
    match = "regexp_matches({}, '{}')".format
    return in_duckdb([EXPORT["undenied"](exported, concept, match) for concept in exported.concepts], table)


DENIALS = {
    "cues": ["no", "out"],
    "phrases": ["no <word> or <word>", "no <word>", "<word> out"],
    "stops": ["ab", "or"],
    "unless": "no c",
}


def without_denials(words):
    """DENIALS, applied from left to right."""
    shape = ["?" if word not in ("no", "out", "ab", "or") else word for word in words[:4]]
    if words[:2] == ["no", "c"]:
        return words[:2] + without_denials(words[2:])
    for denial in (["no", "?", "or", "?"], ["no", "?"], ["?", "out"]):
        if shape[: len(denial)] == denial:
            return without_denials(words[len(denial) :])
    return words and words[:1] + without_denials(words[1:])


def has_undenied(concept, words):
    def found_in(some):
        return any(
            holds(match, some) and not any(holds(term, some) for term in unless) for match, unless in concept
        )

    without_cues = [word for word in words if word not in DENIALS["cues"]]
    return found_in(words) and (found_in(without_denials(words)) or not found_in(without_cues))


# "a" stops short of a stop word and "abc" runs past it. Neither may be taken for it.
denying_texts = st.lists(
    st.sampled_from(["a", "b", "c", "ab", "abc", "é", "no", "no", "or", "out"]), min_size=1, max_size=7
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(rules, max_size=4), st.lists(denying_texts, min_size=10, max_size=30))
def test_denials_are_read_as_the_slow_twin_does(concepts, queries):
    concepts = [*concepts, [(("a",), [])], [(("no", "b"), [])]]
    language = {"statements": {"mine": "my <disease>"}, "denials": DENIALS}
    ontology = random_ontology(concepts, language)
    column = pa.array(map(" ".join, queries), pa.string())
    expected = [[has_undenied(concept, words) for concept in concepts] for words in queries]

    assert concept_flags(Matcher(ontology).match(column), ontology).tolist() == expected
    assert undenied_in_duckdb(EXPORT["ontology_patterns"](ontology), column) == expected


def diagnosis(words):
    """Whether it is stated, whether it is past, and its year, for the language of the next test."""
    pairs = list(pairwise(words))
    if "if" in words:
        return False, False, 0
    if ("had", "x") in pairs or (("my", "x") in pairs and "ago" in words):
        return False, True, 0
    if ("my", "x") not in pairs:
        return False, False, 0
    years = [(before, word) for before, word in pairwise(["", *words]) if word in ("1999", "2005")]
    return True, False, next((int(year) for before, year in years[:4] if before == "in"), 0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["my x", "my x", "had x", "if", "ago", "in 1999", "in 2005", "2005", "in 20051", "b"]
            ),
            max_size=6,
        ),
        max_size=25,
    )
)
def test_diagnoses_are_dated_as_the_slow_twin_does(queries):
    language = {
        "statements": {"mine": "my <disease>"},
        "not_statements": "if",
        "past_diagnoses": "had <disease>",
        "past_clues": "ago",
        "diagnosis_years": "in <year>",
    }
    queries = [" ".join(parts) for parts in queries]
    found = Matcher(random_ontology([[(("a",), [])]], language)).match(pa.array(queries, pa.string()))
    readings = zip(found.statement > 0, found.past_diagnosis, found.stated_year, strict=True)
    assert list(readings) == [diagnosis(query.split()) for query in queries]


def test_the_shipped_ontology_matches_as_its_sql_does():
    lines = (BENCHMARKS / "wording" / "development.tsv").read_text(encoding="utf-8").splitlines()
    more = [
        "whipple procedure",
        "belly ache no diarrhea or constipation",
        "jaundice, hepatitis was ruled out",
    ]
    column = normalise(pa.array([line.split("\t")[1] for line in lines] + more, pa.large_string()))
    ontology = load_ontology("pancreatic_cancer")
    found, exported = Matcher(ontology).match(column), EXPORT["ontology_patterns"](ontology)
    concepts = concept_flags(found, ontology)
    flags = np.column_stack(
        [
            found.names_disease,
            found.specific_treatment,
            found.treatment,
            found.statement > 0,
            found.past_diagnosis,
        ]
    )
    assert concepts.any(axis=0).all() and flags.any(axis=0).all()
    assert undenied_in_duckdb(exported, column) == concepts.tolist()

    table = with_rewritten(pa.table({"text": column}), marked=(exported.mention, EXPORT["MARK"]))
    plain = [exported.disease, exported.specific_treatment, exported.treatment]
    naming = condition(exported.disease)
    stated = [
        f"{naming} AND {condition(each, 'marked')}" for each in (exported.statement, exported.past_diagnosis)
    ]
    assert in_duckdb([*map(condition, plain), *stated], table) == flags.tolist()
    tagged = table.filter(concepts.any(axis=1) | flags.any(axis=1))
    assert in_duckdb([condition(exported.prefilter)], tagged) == [[True]] * len(tagged)
