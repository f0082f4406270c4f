"""Compile an ontology to regular expressions over normalised text, which RE2 and Java read alike."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from searchlogs.errors import UsageError
from searchlogs.tagging.ontology import Ontology, Vocabulary
from searchlogs.tagging.phrases import Slot, parse, words_of
from searchlogs.tagging.spelling import any_word, plurals, slips
from searchlogs.tagging.terms import Guarded, Near

# Stands for the disease's name in statements. Normalised text never holds an underscore.
MENTION_MARK = " _ "

_WORD_START, _WORD_END = "(?:^| )", "(?: |$)"
# RE2 refuses a program that outgrows its 8 MB.
_LONGEST_PATTERN = 250_000
_LINKS_IN_A_MENTION = 5


@dataclass(frozen=True)
class Clause:
    """Holds for a text in which `include` is found and `exclude`, if there is one, is not."""

    include: str
    exclude: str | None
    # Every text that holds has one of these words. None if there are no such words.
    keywords: frozenset[str] | None


Clauses = tuple[Clause, ...]


@dataclass(frozen=True)
class Patterns:
    """Each tuple of clauses holds when any one of its clauses does.

    A concept counts unless `off_topic` holds. Statements are looked for only where `disease` holds, in the
    text with each `mention` replaced by MENTION_MARK and the ends trimmed. There the first that holds
    counts, unless `not_statement` holds. `treatment` includes `specific_treatment`.
    """

    concepts: dict[str, Clauses]
    off_topic: Clauses
    disease: Clauses
    mention: str
    statements: dict[str, Clauses]
    not_statement: Clauses
    specific_treatment: Clauses
    treatment: Clauses

    @property
    def leading(self) -> Clauses:
        """The clauses of which one must hold for a text to get any tag."""
        concepts = (clause for clauses in self.concepts.values() for clause in clauses)
        return (*concepts, *self.disease, *self.treatment)

    @cached_property
    def prefilter(self) -> str:
        """Found in every text that gets any tag, and in few others."""
        keywords = _union(clause.keywords for clause in self.leading)
        return _WORD_START + any_word(keywords) + _WORD_END if keywords else "^"


class _Piece(NamedTuple):
    """Matches whole words, each with the space after it."""

    regex: str
    keywords: frozenset[str] | None = None


_BUILT_IN = {
    "start": _Piece("^"),
    "end": _Piece("$"),
    "word": _Piece(f"[^ ]+{_WORD_END}"),
    "disease": _Piece(MENTION_MARK.strip() + _WORD_END),
}


def compile_patterns(ontology: Ontology) -> Patterns:
    language = ontology.language
    shared = _Compiler([language])
    own = _Compiler([ontology, language], shared)
    names = [
        _as_one_run(term, language.disease_links) for rule in ontology.disease for term in _matched(rule)
    ]
    off_topic = shared.clauses(language.off_topic)
    exempt = (*ontology.on_topic, *_phrases_caught_by(off_topic, ontology))
    on_topic = own.search(exempt) if exempt else None
    specific = own.clauses(ontology.treatments.specific)
    return Patterns(
        concepts={c.id: own.clauses(c.rules) for c in ontology.symptoms + ontology.risk_factors},
        off_topic=tuple(_excluding(clause, on_topic) for clause in off_topic),
        disease=own.clauses(ontology.disease),
        mention=own.search(names),
        statements={statement.id: shared.clauses(statement.rules) for statement in language.statements},
        not_statement=shared.clauses(language.not_statements) + own.clauses(ontology.not_statements),
        specific_treatment=specific,
        treatment=specific + own.clauses(ontology.treatments.general),
    )


class _Compiler:
    """Compiles the terms of the first vocabulary. Groups that it lacks come from `outer`."""

    def __init__(self, vocabularies: Sequence[Vocabulary], outer: "_Compiler | None" = None) -> None:
        self._vocabularies = vocabularies
        self._outer = outer
        self._misspelt = {word for vocabulary in vocabularies for word in vocabulary.misspelt}
        self._group = cache(self._compile_group)
        self._slot = cache(self._compile_slot)
        self._spellings = cache(self._list_spellings)

    def clauses(self, rules: Sequence[str | Near | Guarded]) -> Clauses:
        plain = [rule for rule in rules if not isinstance(rule, Guarded)]
        guarded = [self._clause(rule.match, rule.unless) for rule in rules if isinstance(rule, Guarded)]
        return (self._clause(plain, ()), *guarded) if plain else tuple(guarded)

    def search(self, terms: Sequence[str | Near]) -> str:
        return _WORD_START + self.any_of(terms).regex

    def any_of(self, terms: Sequence[str | Near]) -> _Piece:
        lone_words: list[tuple[str, ...]] = []
        pieces = []
        for term in terms:
            if isinstance(term, Near):
                pieces.append(self._near(term))
            elif len(slots := parse(term)) == 1 and slots[0].choices:
                lone_words += slots[0].choices
            else:
                pieces.append(_in_order([self._slot(slot) for slot in slots]))
        return _either([*pieces, self._choice(lone_words)] if lone_words else pieces)

    def _clause(self, match: Sequence[str | Near], unless: Sequence[str | Near]) -> Clause:
        piece = self.any_of(match)
        return Clause(_WORD_START + piece.regex, self.search(unless) if unless else None, piece.keywords)

    def _near(self, near: Near) -> _Piece:
        one, other = (self.any_of(side) for side in near.near)
        if near.within == "anywhere":
            gap = _Piece("(?:.* )?")
        else:
            gap = _up_to(near.within, self.any_of(near.between))
        return _either([_in_order([one, gap, other]), _in_order([other, gap, one])])

    def _compile_slot(self, slot: Slot) -> _Piece:
        piece = self._group(slot.group) if slot.group else self._choice(slot.choices)
        return _up_to(slot.at_most, piece) if slot.at_most else piece

    def _compile_group(self, name: str) -> _Piece:
        if name in _BUILT_IN:
            return _BUILT_IN[name]
        words = self._vocabularies[0].words
        return self._outer._group(name) if self._outer and name not in words else self.any_of(words[name])

    def _choice(self, runs: Sequence[tuple[str, ...]]) -> _Piece:
        pieces = [_in_order([self._one_of([word]) for word in run]) for run in runs if len(run) > 1]
        lone_words = [run[0] for run in runs if len(run) == 1]
        return _either([*pieces, self._one_of(lone_words)] if lone_words else pieces)

    def _one_of(self, words: Iterable[str]) -> _Piece:
        return _word_set(frozenset().union(*map(self._spellings, words)))

    def _list_spellings(self, word: str) -> frozenset[str]:
        forms = {word}.union(*(vocabulary.forms.get(word, ()) for vocabulary in self._vocabularies))
        forms |= plurals(word)
        return frozenset(forms.union(*map(slips, forms & self._misspelt)))


@cache
def _word_set(words: frozenset[str]) -> _Piece:
    return _Piece(any_word(words) + _WORD_END, words)


def _either(pieces: Sequence[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    regex = f"(?:{'|'.join(piece.regex for piece in pieces)})"
    return _Piece(_within_limit(regex), _union(piece.keywords for piece in pieces))


def _in_order(pieces: Sequence[_Piece]) -> _Piece:
    # Any piece's keywords would do, so take the rarest.
    options = [piece.keywords for piece in pieces if piece.keywords]
    keywords = min(options, key=_commonness, default=None)
    return _Piece(_within_limit("".join(piece.regex for piece in pieces)), keywords)


@cache
def _commonness(words: frozenset[str]) -> float:
    """A guess from length alone: the common words of a language are its short ones."""
    return math.fsum(3.0 ** -len(word) for word in words)


def _up_to(times: int, piece: _Piece) -> _Piece:
    return _Piece(f"(?:{piece.regex}){{0,{times}}}" if times else "")


def _union(sets: Iterable[frozenset[str] | None]) -> frozenset[str] | None:
    listed = list(sets)
    return None if None in listed else frozenset().union(*filter(None, listed))


def _within_limit(regex: str) -> str:
    if len(regex) > _LONGEST_PATTERN:
        raise UsageError(
            f"The ontology has a rule of over {_LONGEST_PATTERN:,} characters once its word groups are "
            "written out. Split it into several `match` rules, or nest fewer groups."
        )
    return regex


def _matched(rule: str | Near | Guarded) -> Sequence[str | Near]:
    return rule.match if isinstance(rule, Guarded) else [rule]


def _phrases_caught_by(off_topic: Clauses, ontology: Ontology) -> list[str]:
    """Whoever lists "parrot fever" as a symptom means it, though a parrot is off topic."""
    keywords = frozenset().union(*(clause.keywords or () for clause in off_topic))
    rules = (rule for concept in ontology.symptoms + ontology.risk_factors for rule in concept.rules)
    plain = (term for rule in rules for term in _matched(rule) if isinstance(term, str) and "<" not in term)
    return [phrase for phrase in plain if not keywords.isdisjoint(words_of(phrase))]


def _as_one_run(term: str | Near, links: tuple[str, ...]) -> str | Near:
    if isinstance(term, Near) and (term.between == ("<word>",) or term.within == "anywhere"):
        return Near(near=term.near, within=_LINKS_IN_A_MENTION, between=links)
    return term


def _excluding(clause: Clause, also: str | None) -> Clause:
    return Clause(clause.include, "|".join(filter(None, [clause.exclude, also])) or None, clause.keywords)
