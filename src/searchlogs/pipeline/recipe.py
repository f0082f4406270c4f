"""All that decides a study's results apart from its events: settings, ontology, topics, users and labels."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
from pyarrow import csv
from pydantic_core import to_jsonable_python

from searchlogs.cohort.screening import Design, Labels
from searchlogs.features.demographics import ESTIMATED, Given, given_attributes
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.ingest.readers.people import read_labels, read_users
from searchlogs.segments import MINUTE
from searchlogs.settings.study import Settings
from searchlogs.store.files import is_local
from searchlogs.tagging.ontology import Ontology, load_ontology
from searchlogs.timelines.encoding import Tagger
from searchlogs.timelines.history import Rules
from searchlogs.timelines.records import Layout
from searchlogs.topics.tagger import TopicTagger, load_topic_tagger


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(to_jsonable_python(parts), sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    ontology: Ontology
    topics: TopicTagger
    users: pa.Table | None
    labels: pa.Table | None
    # Of the content of the users and labels files.
    digests: dict[str, str]
    # A saved model fixes this. Otherwise it follows from the users file.
    hashed_inputs: bool | None = None

    @classmethod
    def load(
        cls,
        settings: Settings,
        read: Callable[[str], bytes],
        forgotten: Forgotten,
        ontology: Ontology | None = None,
        hashed_inputs: bool | None = None,
    ) -> "Recipe":
        tables, digests = {}, {"users": "", "labels": ""}
        for name, location, parse in (
            ("users", settings.users, read_users),
            ("labels", settings.labels, read_labels),
        ):
            if location is not None:
                tables[name] = forgotten.removed_from(parse(location, read(location), settings.input))
                digests[name] = _content_digest(tables[name])
        ontology = ontology or read_ontology(settings.ontology, read)
        topics = load_topic_tagger(settings.topics, read)
        return cls(
            settings, ontology, topics, tables.get("users"), tables.get("labels"), digests, hashed_inputs
        )

    @cached_property
    def given(self) -> dict[str, Given]:
        return {} if self.users is None else given_attributes(self.users)

    @cached_property
    def rules(self) -> Rules:
        features = self.settings.features
        known = max((len(self.given[name].key) for name in ESTIMATED if name in self.given), default=0)
        estimates = features.estimate_demographics and "Demographic" in features.classes
        hashed_inputs = estimates and known >= features.min_known_users
        layout = Layout(
            len(self.ontology.concept_ids),
            hashed_inputs if self.hashed_inputs is None else self.hashed_inputs,
        )
        gap = round(self.settings.sessions.gap_minutes * MINUTE)
        return Rules(layout, gap, self.settings.input.timezone, withhold_disease=self.labels is None)

    @property
    def tagger(self) -> Tagger:
        return Tagger(self.ontology, self.topics, self.rules.layout)

    @cached_property
    def design(self) -> Design:
        labels = None if self.labels is None else Labels.of(self.labels)
        return Design(self.rules, self.settings.cohort, labels, self.settings.seed)

    # Each stage's digest covers the stages before it.

    @cached_property
    def for_timelines(self) -> str:
        return digest(self.ontology, self.topics.fingerprint, self.rules.layout, self.rules.session_gap)

    @property
    def for_cohort(self) -> str:
        settings = self.settings
        return digest(
            self.for_timelines, self.digests["labels"], settings.cohort, settings.matching, settings.seed
        )

    @property
    def for_features(self) -> str:
        settings = self.settings
        return digest(
            self.for_cohort, self.digests["users"], settings.features, settings.experiments.common_users
        )

    @property
    def for_training(self) -> str:
        experiments = self.settings.experiments
        return digest(
            self.for_features, self.settings.model, experiments.feature_classes, experiments.leak_checks
        )

    @property
    def for_forward_test(self) -> str:
        experiments = self.settings.experiments
        return digest(
            self.for_training,
            experiments.forward_date,
            experiments.forward_weeks,
            self.settings.scoring.active_days,
        )


def _content_digest(table: pa.Table) -> str:
    """Of what was read, so that saving the file another way redoes nothing."""
    text = pa.BufferOutputStream()
    csv.write_csv(table, text)
    return hashlib.sha256(text.getvalue()).hexdigest()


def read_ontology(location: str, read: Callable[[str], bytes]) -> Ontology:
    if is_local(location):
        return load_ontology(location)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, location.rsplit("/", 1)[-1])
        copy.write_bytes(read(location))
        return load_ontology(str(copy))
