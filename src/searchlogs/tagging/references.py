"""Checks that span a whole ontology. They read unchecked data, so that all mistakes show at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any

from searchlogs.tagging.phrases import BUILT_IN_GROUPS, parse
from searchlogs.tagging.rules import Place, as_named_list, identifier

Mistakes = Iterator[tuple[Place, str]]

_DEEPEST_GROUP = 20


def group_mistakes(data: dict[str, Any], fields: Sequence[str], inherited: set[str]) -> Mistakes:
    words = groups_defined(data)
    for name in BUILT_IN_GROUPS:
        if name in words:
            yield ("words", name), f"<{name}> is built in; give this group another name"
    yield from unknown_groups(data, ["words", *fields], inherited)
    yield from _nesting_mistakes(words)


def unknown_groups(data: dict[str, Any], fields: Sequence[str], inherited: set[str]) -> Mistakes:
    words = groups_defined(data)
    for field in fields:
        for group, place in _groups_used(data.get(field), (field,)):
            if group not in words and group not in inherited:
                yield place, f"unknown word group <{group}>; define it under 'words'"


def groups_defined(data: dict[str, Any]) -> dict[str, Any]:
    words = data.get("words")
    return words if isinstance(words, dict) else {}


def concept_mistakes(data: dict[str, Any], sections: Sequence[str], most: int) -> Mistakes:
    names: dict[str, str] = {}
    for section in sections:
        concepts = as_named_list(data.get(section))
        for position, concept in enumerate(concepts if isinstance(concepts, list | tuple) else ()):
            name = str(concept.get("name", "")) if isinstance(concept, dict) else ""
            if not (key := identifier(name)):
                continue
            if key in names:
                clash = f"'{names[key]}' and '{name}' clash: both get the id {key}; rename one"
                yield (section, position), clash
            elif len(names) == most:
                yield (section, position), f"this is one more than the limit of {most} concepts; merge some"
            names.setdefault(key, name)


def _nesting_mistakes(words: dict[str, Any]) -> Mistakes:
    uses = {name: {group for group, _ in _groups_used(terms, ())} for name, terms in words.items()}
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            depths[name] = 1 + max((depths[inner] for inner in uses.get(name, ())), default=0)
            if depths[name] == _DEEPEST_GROUP + 1:
                yield ("words", name), f"word groups may nest {_DEEPEST_GROUP} deep at most"
    except CycleError as error:
        cycle = error.args[1]
        yield ("words", cycle[0]), f"word groups contain each other: {' > '.join(cycle)}"


def _groups_used(value: object, place: Place) -> Iterator[tuple[str, Place]]:
    if isinstance(value, str) and "<" in value:
        # A phrase that does not parse is reported by its own check.
        with suppress(ValueError):
            yield from [(slot.group, place) for slot in parse(value) if slot.group]
    elif isinstance(value, list | tuple):
        for position, item in enumerate(value):
            yield from _groups_used(item, (*place, position))
    elif isinstance(value, dict):
        for key, item in value.items():
            if not (key == "name" and "rules" in value):
                yield from _groups_used(item, (*place, key))
