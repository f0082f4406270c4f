"""The building blocks of an ontology: phrases, pairs near each other, and matches with exceptions."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from searchlogs.settings.section import Section
from searchlogs.tagging.phrases import parse, words_of

Place = tuple[str | int, ...]

_LONGEST_WORD = 100
_FARTHEST = 10


def _checked_phrase(phrase: str) -> str:
    parse(phrase)
    _check_lengths(words_of(phrase))
    return phrase


def _one_word(text: str) -> str:
    words = words_of(text)
    if len(words) != 1:
        raise ValueError(f"'{text}' must be exactly one word")
    _check_lengths(words)
    return words[0]


def _check_lengths(words: tuple[str, ...]) -> None:
    if any(len(word) > _LONGEST_WORD for word in words):
        raise ValueError(f"a word may have {_LONGEST_WORD} letters at most")


def _checked_name(name: str) -> str:
    if not words_of(name):
        raise ValueError("a name needs a letter or a digit")
    return name


def _checked_distance(value: Any) -> Any:
    if str(value) not in ["anywhere", *map(str, range(_FARTHEST + 1))]:
        raise ValueError(f"within takes a number of words from 0 to {_FARTHEST}, or 'anywhere'")
    return value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


def as_named_list(value: Any) -> Any:
    # Stored as a list, since tools that sort a mapping's keys would renumber the concepts.
    if isinstance(value, dict):
        return [{"name": name, "rules": rules} for name, rules in value.items()]
    return value


def _term_kind(value: Any) -> str:
    return "Near" if isinstance(value, dict | Near) else "Phrase"


def _rule_kind(value: Any) -> str:
    guarded = isinstance(value, Guarded) or (isinstance(value, dict) and "near" not in value)
    return "Guarded" if guarded else _term_kind(value)


def identifier(name: str) -> str:
    return "_".join(words_of(name))


Word = Annotated[str, AfterValidator(_one_word)]
Name = Annotated[str, AfterValidator(_checked_name)]
Phrase = Annotated[str, Field(max_length=1000), AfterValidator(_checked_phrase)]
Phrases = Annotated[tuple[Phrase, ...], Field(min_length=1), BeforeValidator(_listed)]


class Near(Section):
    """Two sides in either order, with at most `within` words between them."""

    near: tuple[Phrases, Phrases]
    within: Annotated[int | Literal["anywhere"], BeforeValidator(_checked_distance)] = 3
    between: Phrases = ("<word>",)


Term = Annotated[Annotated[Phrase, Tag("Phrase")] | Annotated[Near, Tag("Near")], Discriminator(_term_kind)]
Terms = Annotated[tuple[Term, ...], BeforeValidator(_listed)]
SomeTerms = Annotated[tuple[Term, ...], Field(min_length=1), BeforeValidator(_listed)]


class Guarded(Section):
    """Terms that count only in a query that holds none of `unless`."""

    match: SomeTerms
    unless: Terms = ()


Rule = Annotated[
    Annotated[Phrase, Tag("Phrase")] | Annotated[Near, Tag("Near")] | Annotated[Guarded, Tag("Guarded")],
    Discriminator(_rule_kind),
]
Rules = Annotated[tuple[Rule, ...], BeforeValidator(_listed)]
SomeRules = Annotated[tuple[Rule, ...], Field(min_length=1), BeforeValidator(_listed)]


class Concept(Section):
    """A symptom, a risk factor or a kind of statement: any one of its rules finds it."""

    name: Name
    rules: SomeRules

    @property
    def id(self) -> str:
        return identifier(self.name)


Concepts = Annotated[tuple[Concept, ...], BeforeValidator(as_named_list)]
