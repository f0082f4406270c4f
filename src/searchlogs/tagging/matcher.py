"""Tag normalised queries. One look-up of each word decides which few patterns a query must face."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.tagging.ontology import Ontology
from searchlogs.tagging.patterns import MENTION_MARK, Clause, Clauses, Patterns, compile_patterns

Rows = NDArray[np.intp]
_NO_ROWS: Rows = np.empty(0, np.intp)


@dataclass(frozen=True)
class Matches:
    """One entry for each text."""

    # A bit for each of `Ontology.concept_ids`, packed with bitorder="little".
    concepts: NDArray[np.uint8]
    names_disease: NDArray[np.bool_]
    # 0 for no first-person statement of diagnosis; k for `Ontology.statement_ids[k - 1]`.
    statement: NDArray[np.uint8]
    specific_treatment: NDArray[np.bool_]
    treatment: NDArray[np.bool_]


class Matcher:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._patterns = compile_patterns(ontology)
        self._index = _KeywordIndex(self._patterns.leading)
        self._statement_index = _KeywordIndex(sum(self._patterns.statements.values(), ()))

    def patterns(self) -> Patterns:
        """The same rules as regular expressions, for another engine."""
        return self._patterns

    def match(self, normalised: pa.Array) -> Matches:
        """Tag texts that `normalise` has been through, with no nulls among them."""
        candidates = self._index.candidates(normalised)
        found = {clause: _holding(clause, normalised, rows) for clause, rows in candidates.items()}

        def flags(clauses: Clauses) -> NDArray[np.bool_]:
            holds = np.zeros(len(normalised), np.bool_)
            for clause in clauses:
                holds[found[clause]] = True
            return holds

        names_disease = flags(self._patterns.disease)
        return Matches(
            concepts=self._concepts(normalised, found),
            names_disease=names_disease,
            statement=self._statements(normalised, np.flatnonzero(names_disease)),
            specific_treatment=flags(self._patterns.specific_treatment),
            treatment=flags(self._patterns.treatment),
        )

    def _concepts(self, texts: pa.Array, found: dict[Clause, Rows]) -> NDArray[np.uint8]:
        concepts = self._patterns.concepts
        bits = np.zeros((len(texts), (len(concepts) + 7) // 8), np.uint8)
        tagged = np.zeros(len(texts), np.bool_)
        for position, clauses in enumerate(concepts.values()):
            for clause in clauses:
                bits[found[clause], position // 8] |= 1 << position % 8
                tagged[found[clause]] = True
        bits[_holding_any(self._patterns.off_topic, texts, np.flatnonzero(tagged))] = 0
        return bits

    def _statements(self, texts: pa.Array, naming: Rows) -> NDArray[np.uint8]:
        kinds = np.zeros(len(texts), np.uint8)
        if not len(naming):
            return kinds
        # With the name as one mark, no statement's pattern has to spell out every way to write it.
        marked = pc.replace_substring_regex(texts.take(naming), self._patterns.mention, MENTION_MARK)
        marked = pc.ascii_trim(marked, " ")
        candidates = self._statement_index.candidates(marked)
        stated = np.zeros(len(naming), np.uint8)
        for kind, clauses in enumerate(self._patterns.statements.values(), start=1):
            for clause in clauses:
                rows = candidates[clause]
                stated[_holding(clause, marked, rows[stated[rows] == 0])] = kind
        stated[_holding_any(self._patterns.not_statement, marked, np.flatnonzero(stated))] = 0
        kinds[naming] = stated
        return kinds


class _KeywordIndex:
    """Finds, for each clause, the texts that have one of its keywords."""

    def __init__(self, clauses: Clauses) -> None:
        words = sorted({word for clause in clauses for word in clause.keywords or ()})
        position = {word: number for number, word in enumerate(words)}
        self._words = pa.array(words, pa.string())
        self._wanted = {clause: np.zeros(len(words), np.bool_) for clause in clauses}
        for clause, wanted in self._wanted.items():
            wanted[[position[word] for word in clause.keywords or ()]] = True

    def candidates(self, texts: pa.Array) -> dict[Clause, Rows]:
        split = pc.ascii_split_whitespace(texts)
        positions = pc.index_in(pc.list_flatten(split), self._words)
        known = positions.is_valid()
        rows = np.asarray(pc.list_parent_indices(split).filter(known))
        words = np.asarray(positions.filter(known), np.intp)
        return {
            clause: _distinct(rows[wanted[words]]) if clause.keywords else np.arange(len(texts))
            for clause, wanted in self._wanted.items()
        }


def _distinct(ascending: Rows) -> Rows:
    return ascending[np.diff(ascending, prepend=-1) > 0]


def _holding_any(clauses: Clauses, texts: pa.Array, rows: Rows) -> Rows:
    return np.concatenate([_NO_ROWS, *(_holding(clause, texts, rows) for clause in clauses)])


def _holding(clause: Clause, texts: pa.Array, rows: Rows) -> Rows:
    rows = rows[_search(clause.include, texts, rows)]
    return rows[~_search(clause.exclude, texts, rows)] if clause.exclude else rows


def _search(regex: str, texts: pa.Array, rows: Rows) -> NDArray[np.bool_]:
    # Arrow compiles the expression at every call, even for no rows.
    if not len(rows):
        return np.zeros(0, np.bool_)
    return np.asarray(pc.match_substring_regex(texts.take(rows), regex))
