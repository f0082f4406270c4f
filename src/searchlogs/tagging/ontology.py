"""What a study looks for in queries. An `Ontology` holds its language too, so it can be stored whole."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from searchlogs.errors import UsageError
from searchlogs.resources import ONTOLOGY_DIR
from searchlogs.settings.section import Section
from searchlogs.tagging.phrases import BUILT_IN_GROUPS
from searchlogs.tagging.source import MistakeAt, Source
from searchlogs.tagging.terms import (
    Concept,
    Concepts,
    Name,
    Phrases,
    Place,
    Rules,
    SomeRules,
    SomeTerms,
    Terms,
    Word,
    groups_used,
    identifier,
)

MAX_CONCEPTS = 200
_LANGUAGE_DIR = ONTOLOGY_DIR / "language"


class Vocabulary(Section):
    """Named word groups, other forms of single words, and the words whose slips of typing count."""

    words: dict[str, SomeTerms] = Field(default_factory=dict)
    forms: dict[Word, tuple[Word, ...]] = Field(default_factory=dict)
    misspelt: tuple[Word, ...] = ()

    def _check_groups(self, fields: Iterable[str], inherited: Iterable[str]) -> None:
        for name in self.words.keys() & set(BUILT_IN_GROUPS):
            raise MistakeAt(("words", name), f"<{name}> is built in; give this group another name")
        known = {*inherited, *self.words}
        for group, place in groups_used({field: getattr(self, field) for field in ("words", *fields)}, ()):
            if group not in known:
                raise MistakeAt(place, f"unknown word group <{group}>; define it under 'words'")
        uses = {name: {group for group, _ in groups_used(terms, ())} for name, terms in self.words.items()}
        try:
            TopologicalSorter(uses).prepare()
        except CycleError as error:
            cycle = error.args[1]
            raise MistakeAt(
                ("words", cycle[0]), f"word groups contain each other: {' > '.join(cycle)}"
            ) from None


class Language(Vocabulary):
    """The rules that hold for any disease."""

    off_topic: Rules = ()
    disease_links: Phrases = ("<word>",)
    statements: Annotated[Concepts, Field(max_length=255)]
    not_statements: Rules = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_groups(["off_topic", "disease_links", "statements", "not_statements"], BUILT_IN_GROUPS)
        _check_distinct({"statements": self.statements})
        return self


class Treatments(Section):
    specific: Rules = ()
    general: Rules = ()


def _specific_if_listed(value: Any) -> Any:
    return {"specific": value} if isinstance(value, list | str) else value


class Ontology(Vocabulary):
    name: Annotated[Name, AfterValidator(identifier)]
    title: Name
    disease: SomeRules
    symptoms: Annotated[Concepts, Field(min_length=1)]
    risk_factors: Concepts = ()
    treatments: Annotated[Treatments, BeforeValidator(_specific_if_listed)] = Treatments()
    on_topic: Terms = ()
    language: Language = Field(default_factory=lambda: _load_language("english", Path()))

    @property
    def symptom_ids(self) -> tuple[str, ...]:
        return tuple(concept.id for concept in self.symptoms)

    @property
    def risk_factor_ids(self) -> tuple[str, ...]:
        return tuple(concept.id for concept in self.risk_factors)

    @property
    def concept_ids(self) -> tuple[str, ...]:
        return self.symptom_ids + self.risk_factor_ids

    @property
    def statement_ids(self) -> tuple[str, ...]:
        return tuple(statement.id for statement in self.language.statements)

    def __hash__(self) -> int:
        return hash((self.name, self.disease, self.symptoms, self.risk_factors))

    @model_validator(mode="before")
    @classmethod
    def _title_from_name(cls, data: Any) -> Any:
        if isinstance(data, dict) and "title" not in data:
            return {**data, "title": str(data.get("name", "untitled")).replace("_", " ")}
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        count = len(self.symptoms) + len(self.risk_factors)
        if count > MAX_CONCEPTS:
            raise MistakeAt(("symptoms",), f"{count} concepts, but the limit is {MAX_CONCEPTS}; merge some")
        inherited = {*BUILT_IN_GROUPS, *self.language.words} - {"disease"}
        _check_distinct({"symptoms": self.symptoms, "risk_factors": self.risk_factors})
        self._check_groups(["disease", "symptoms", "risk_factors", "treatments", "on_topic"], inherited)
        return self


def _check_distinct(sections: dict[str, tuple[Concept, ...]]) -> None:
    names: dict[str, str] = {}
    for section, concepts in sections.items():
        for position, concept in enumerate(concepts):
            if concept.id in names:
                place: Place = (section, position)
                clash = f"'{names[concept.id]}' and '{concept.name}' clash: both get the id {concept.id}"
                raise MistakeAt(place, f"{clash}; rename one")
            names[concept.id] = concept.name


def load_ontology(name_or_path: str) -> Ontology:
    """Load a shipped ontology by its name, or any other by its path."""
    source = Source(_find("ontology", name_or_path, ONTOLOGY_DIR, Path()))
    language = source.data.get("language")
    if isinstance(language, str):
        try:
            source.data["language"] = _load_language(language, source.path.parent)
        except UsageError as error:
            raise UsageError(f"{source.where(('language',))}: {error}") from None
    return source.build(Ontology)


def _load_language(name_or_path: str, folder: Path) -> Language:
    return Source(_find("language", name_or_path, _LANGUAGE_DIR, folder)).build(Language)


def _find(kind: str, name_or_path: str, shipped_dir: Path, folder: Path) -> Path:
    shipped = {path.stem: path for path in sorted(shipped_dir.glob("*.yaml"))}
    path = shipped.get(name_or_path, folder / name_or_path)
    if not path.is_file():
        raise UsageError(
            f"No {kind} '{name_or_path}': give a YAML file's path, or one of {', '.join(shipped)}."
        )
    return path
