"""An ontology as SQL conditions over normalised text, for the engines that searchlogs is compared with.

The regular expressions are valid in Java and RE2 alike, and hold no quote or backslash, so they can stand
between single quotes in any dialect. The conditions give exactly what `Matcher` gives: misspellings are
spelt out in them.

    found = ontology_patterns(load_ontology("pancreatic_cancer"))
    sql(found.concepts["back_pain"], match=lambda regex: f"regexp_matches(text, '{regex}')")

Statements are looked for in the text with the disease's name replaced by a mark:

    marked = f"trim(regexp_replace(text, '{found.mention}', '{MARK}', 'g'))"  # Spark: without the 'g'
    sql(found.statement, match=lambda regex: f"regexp_matches({marked}, '{regex}')")

That condition counts only for a text in which `found.disease` holds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from searchlogs.tagging.grammar import OneOf, keywords_of_any
from searchlogs.tagging.ontology import Ontology
from searchlogs.tagging.patterns import MENTION_MARK, Clause, Clauses, compile_patterns

MARK = f" {MENTION_MARK} "


@dataclass(frozen=True)
class Operation:
    operator: Literal["OR", "AND NOT"]
    operands: tuple["Expression", ...]


# A string is a regular expression, true for a text in which it is found.
Expression = Operation | str


@dataclass(frozen=True)
class OntologyPatterns:
    # Found in every text for which any of the conditions holds.
    prefilter: str
    concepts: dict[str, Expression]
    disease: Expression
    specific_treatment: Expression
    treatment: Expression
    mention: str
    statement: Expression


def ontology_patterns(ontology: Ontology) -> OntologyPatterns:
    patterns = compile_patterns(ontology)
    keywords = keywords_of_any(clause.include for clause in patterns.leading)
    off_topic = _any(patterns.off_topic)
    return OntologyPatterns(
        prefilter=OneOf(keywords).search_regex() if keywords else "^",
        concepts={
            name: Operation("AND NOT", (_any(clauses), off_topic))
            for name, clauses in patterns.concepts.items()
        },
        disease=_any(patterns.disease),
        specific_treatment=_any(patterns.specific_treatment),
        treatment=_any(patterns.treatment),
        mention=patterns.mention,
        statement=Operation(
            "AND NOT", (_any(sum(patterns.statements.values(), ())), _any(patterns.not_statement))
        ),
    )


def sql(expression: Expression, match: Callable[[str], str]) -> str:
    """`match` writes the engine's test for one regular expression."""
    if isinstance(expression, str):
        return match(expression)
    operands = [sql(operand, match) for operand in expression.operands]
    return f"({f' {expression.operator} '.join(operands) or 'FALSE'})"


def _any(clauses: Clauses) -> Expression:
    return Operation("OR", tuple(map(_holds, clauses)))


def _holds(clause: Clause) -> Expression:
    include = clause.include.search_regex()
    return Operation("AND NOT", (include, clause.exclude.search_regex())) if clause.exclude else include
