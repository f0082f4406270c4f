"""What each column of the sparse features means, and what a column's absence from a row stands for."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from searchlogs.settings.study import FeatureSettings


class Feature(NamedTuple):
    name: str
    feature_class: str
    meaning: str
    absent: Literal["zero", "missing"] = "zero"
    # It is missing, not zero, in rows where this other feature is below this value.
    requires: tuple[str, int] | None = None
    # Off for what repeats another feature, or describes the data and not the person.
    for_model: bool = True
    # How many features of the same kind compete to be chosen, such as one for each topic.
    siblings: int = 1
    # Whether the model's starting score sums it.
    additive: bool = False


class Vocabulary(NamedTuple):
    """All that decides which features exist."""

    symptoms: tuple[str, ...]
    risk_factors: tuple[str, ...]
    states: tuple[str, ...]
    settings: FeatureSettings


def in_words(name: str) -> str:
    return name.replace("_", " ")


def catalogue_to_json(catalogue: Sequence[Feature]) -> bytes:
    """A feature's place in the list is its number in the `indices` column."""
    return json.dumps([feature._asdict() for feature in catalogue]).encode()


def catalogue_from_json(content: bytes) -> list[Feature]:
    return [
        Feature(**entry | {"requires": entry["requires"] and tuple(entry["requires"])})
        for entry in json.loads(content)
    ]
