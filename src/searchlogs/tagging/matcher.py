"""Tag normalised queries. One look-up of each word decides which few patterns a query must face."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.tagging.grammar import vocabulary_of
from searchlogs.tagging.ontology import Ontology
from searchlogs.tagging.patterns import MENTION_MARK, Clauses, compile_patterns
from searchlogs.tagging.words import Lexicon, NumberedTexts, Rows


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
        clauses = self._patterns.clauses
        self._lexicon = Lexicon(
            {word for clause in self._patterns.leading for word in clause.include.keywords or ()},
            vocabulary_of(part for clause in clauses for part in (clause.include, clause.exclude) if part),
        )

    def match(self, normalised: pa.Array) -> Matches:
        """Tag texts that `normalise` has been through, with no nulls among them."""
        texts = NumberedTexts(normalised, self._lexicon)

        def flags(clauses: Clauses) -> NDArray[np.bool_]:
            holds = np.zeros(len(normalised), np.bool_)
            holds[_holding(clauses, texts)] = True
            return holds

        names_disease = flags(self._patterns.disease)
        statement = np.zeros(len(normalised), np.uint8)
        if len(naming := np.flatnonzero(names_disease)):
            statement[naming] = self._statements(normalised.take(naming))
        return Matches(
            concepts=self._concepts(texts, len(normalised)),
            names_disease=names_disease,
            statement=statement,
            specific_treatment=flags(self._patterns.specific_treatment),
            treatment=flags(self._patterns.treatment),
        )

    def _concepts(self, texts: NumberedTexts, count: int) -> NDArray[np.uint8]:
        concepts = self._patterns.concepts
        bits = np.zeros((count, (len(concepts) + 7) // 8), np.uint8)
        tagged = np.zeros(count, np.bool_)
        for position, clauses in enumerate(concepts.values()):
            rows = _holding(clauses, texts)
            bits[rows, position // 8] |= 1 << position % 8
            tagged[rows] = True
        bits[_holding(self._patterns.off_topic, texts, np.flatnonzero(tagged))] = 0
        return bits

    def _statements(self, naming: pa.Array) -> NDArray[np.uint8]:
        # With the name as one mark, no statement's pattern has to spell out every way to write it.
        marked = pc.replace_substring_regex(naming, self._patterns.mention, f" {MENTION_MARK} ")
        texts = NumberedTexts(pc.ascii_trim(marked, " "), self._lexicon)
        kinds = np.zeros(len(naming), np.uint8)
        for kind, clauses in enumerate(self._patterns.statements.values(), start=1):
            kinds[_holding(clauses, texts, np.flatnonzero(kinds == 0))] = kind
        kinds[_holding(self._patterns.not_statement, texts, np.flatnonzero(kinds))] = 0
        return kinds


def _holding(clauses: Clauses, texts: NumberedTexts, among: Rows | None = None) -> Rows:
    """The texts for which any clause holds, some of them more than once."""
    found = [np.empty(0, np.intp)]
    for clause in clauses:
        rows = texts.candidates(clause.include) if among is None else among
        rows = rows[texts.search(clause.include, rows)]
        found.append(rows[~texts.search(clause.exclude, rows)] if clause.exclude else rows)
    return np.concatenate(found)
