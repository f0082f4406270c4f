"""The saved model: one JSON file with the trees and all that is needed to build their features again."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from pydantic import BaseModel

from searchlogs.errors import UsageError
from searchlogs.features.catalogue import Feature, Vocabulary, build_catalogue
from searchlogs.features.estimator import Estimator
from searchlogs.model.additive import Additive
from searchlogs.model.boosting import Trees
from searchlogs.settings.study import Settings
from searchlogs.tagging.ontology import Ontology

FORMAT_VERSION = 1


class Term(BaseModel):
    feature: str
    weight: float
    cap: float


class LeadModel(BaseModel):
    features: list[str]
    gains: list[float]
    # The starting score: bias + Σ weight × min(feature, cap).
    bias: float
    terms: list[Term]
    # The trees read the starting score, and then these features. Their output is added to it.
    tree_features: list[str]
    lightgbm: str
    prior_log_odds: float
    longest_lookup_days: float
    estimators: dict[str, dict[str, Any]]

    @classmethod
    def of(cls, trees: Trees, catalogue: Sequence[Feature], **rest: Any) -> "LeadModel":
        names, start = [catalogue[column].name for column in trees.columns], trees.start
        terms = zip(start.places, start.weights, start.caps, strict=True)
        return cls(
            features=names,
            gains=trees.gains.tolist(),
            bias=start.bias,
            terms=[Term(feature=names[place], weight=weight, cap=cap) for place, weight, cap in terms],
            tree_features=[names[place] for place in trees.places],
            lightgbm=trees.text,
            **rest,
        )

    def trees(self, vocabulary: Vocabulary) -> Trees:
        column_of = {feature.name: i for i, feature in enumerate(build_catalogue(vocabulary))}
        columns = np.array([column_of[name] for name in self.features])
        summed, places = (
            np.array([self.features.index(name) for name in names], np.int64)
            for names in ([term.feature for term in self.terms], self.tree_features)
        )
        caps, weights = np.array([[term.cap, term.weight] for term in self.terms]).reshape(-1, 2).T
        return Trees(
            columns, Additive(summed, caps, weights, self.bias), places, self.lightgbm, np.array(self.gains)
        )

    def demographic_estimators(self) -> dict[str, Estimator]:
        return {name: Estimator.from_json(saved) for name, saved in self.estimators.items()}


class SavedModel(BaseModel):
    format_version: int = FORMAT_VERSION
    settings: Settings
    ontology: Ontology
    topics_fingerprint: str
    hashed_inputs: bool
    states: tuple[str, ...]
    # The last event that was in the study at training.
    data_until: datetime
    leads: dict[int, LeadModel]
    # How many people that it learnt from have been forgotten since.
    forgotten_users: int = 0

    @property
    def vocabulary(self) -> Vocabulary:
        ontology = self.ontology
        return Vocabulary(ontology.symptom_ids, ontology.risk_factor_ids, self.states, self.settings.features)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "SavedModel":
        saved = json.loads(content)
        if saved["format_version"] > FORMAT_VERSION:
            raise UsageError("The model was saved by a newer searchlogs. Upgrade to use it.")
        return cls.model_validate(saved)
