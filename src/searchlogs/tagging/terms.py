"""The building blocks of an ontology: phrases, pairs near each other, and matches with exceptions."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Discriminator, Field, Tag

from searchlogs.settings.section import Section
from searchlogs.tagging.phrases import parse, words_of

Place = tuple[str | int, ...]


def _checked_phrase(phrase: str) -> str:
    parse(phrase)
    return phrase


def _one_word(text: str) -> str:
    words = words_of(text)
    if len(words) != 1:
        raise ValueError(f"'{text}' must be exactly one word")
    return words[0]


def _checked_name(name: str) -> str:
    if not words_of(name):
        raise ValueError("a name needs a letter or a digit")
    return name


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


def _named(value: Any) -> Any:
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
    within: Annotated[int, Field(ge=0, le=10)] | Literal["anywhere"] = 3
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


Concepts = Annotated[tuple[Concept, ...], BeforeValidator(_named)]


def groups_used(value: object, place: Place) -> Iterator[tuple[str, Place]]:
    """Every word group that the phrases under `value` refer to, and where."""
    if isinstance(value, str):
        if "<" in value:
            yield from ((slot.group, place) for slot in parse(value) if slot.group)
    elif isinstance(value, Concept):
        yield from groups_used(value.rules, place)
    elif isinstance(value, tuple):
        for position, item in enumerate(value):
            yield from groups_used(item, (*place, position))
    elif isinstance(value, dict | BaseModel):
        for key, item in dict(value).items():
            yield from groups_used(item, (*place, key))
