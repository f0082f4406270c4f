"""What each column of the sparse features means, and what a column's absence from a row stands for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Literal, NamedTuple

from searchlogs.features.families import Family, families, in_words
from searchlogs.features.statistics import Statistic
from searchlogs.settings.study import FeatureClass, FeatureSettings

AGE_GROUPS = ("under_18", "18_to_24", "25_to_34", "35_to_49", "50_and_over")
GENDERS = ("female", "male", "other")
# For what a share needs (if anything): the feature that counts the windows in which it is defined.
WINDOW_COUNTS = {None: "windows", "queries": "windows_with_queries", "clicks": "windows_with_clicks"}


class Feature(NamedTuple):
    name: str
    feature_class: FeatureClass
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


@dataclass(frozen=True)
class Vocabulary:
    """All that decides which features exist."""

    symptoms: tuple[str, ...]
    risk_factors: tuple[str, ...]
    states: tuple[str, ...]
    settings: FeatureSettings

    @cached_property
    def families(self) -> list[Family]:
        return families(self.symptoms, self.risk_factors, self.settings)

    def has(self, feature_class: FeatureClass) -> bool:
        return feature_class in self.settings.classes


def feature_name(dimension: str, statistic: Statistic, variant: str = "") -> str:
    return "__".join(filter(None, (dimension, statistic.name, variant)))


def state_feature(state: str) -> str:
    return f"state__{state.replace(' ', '_')}"


def order_feature(first: str, then: str) -> str:
    return f"order__{first}__then__{then}"


def build_catalogue(vocabulary: Vocabulary) -> list[Feature]:
    """Features of one statistic stand together, in the order of their dimensions."""
    features = [Feature("lookup_days", "SearchHistory", "length of the lookup period in days")]
    for needs, name in WINDOW_COUNTS.items():
        features.append(
            Feature(name, "SearchHistory", f"complete windows{f' with {needs}' if needs else ''}")
        )
    for family in vocabulary.families:
        for statistic in family.statistics:
            features += _of_statistic(family, statistic, vocabulary.has("Temporal"))
    if vocabulary.has("Temporal"):
        pairs = list(permutations(vocabulary.symptoms, 2))
        for first, then in pairs:
            meaning = f"whether a query about {in_words(first)} came before one about {in_words(then)}"
            features.append(Feature(order_feature(first, then), "Temporal", meaning, siblings=len(pairs)))
    if vocabulary.has("Demographic"):
        features += _demographic(vocabulary.states)
    return features


def catalogue_to_json(catalogue: Sequence[Feature]) -> bytes:
    """A feature's place in the list is its number in the `indices` column."""
    return json.dumps([feature._asdict() for feature in catalogue]).encode()


def catalogue_from_json(content: bytes) -> list[Feature]:
    return [
        Feature(**entry | {"requires": entry["requires"] and tuple(entry["requires"])})
        for entry in json.loads(content)
    ]


def _of_statistic(family: Family, statistic: Statistic, temporal: bool) -> list[Feature]:
    whole = [
        Feature(
            feature_name(dimension.name, statistic),
            family.feature_class,
            statistic.meaning.format(dimension.holds),
            absent="missing" if statistic.missing_if_empty else "zero",
            requires=(f"{statistic.needs}__count", 1) if statistic.needs else None,
            siblings=len(family.dimensions),
            additive=statistic.additive,
        )
        for dimension in family.dimensions
    ]
    if not (temporal and statistic.has_series):
        return whole
    variants = {"slope": "slope over windows of", "trend": "direction (1, 0 or -1) of the slope of"}
    if not statistic.is_ratio:
        variants["cumulative_slope"] = "slope of the running total of"
    return whole + [
        feature._replace(
            name=f"{feature.name}__{variant}",
            feature_class="Temporal",
            meaning=f"{meaning}: {feature.meaning}",
            requires=(WINDOW_COUNTS[statistic.needs], 2),
            # A tree splits on a slope's sign as easily as on the slope.
            for_model=variant != "trend",
            additive=False,
        )
        for variant, meaning in variants.items()
        for feature in whole
    ]


def _demographic(states: tuple[str, ...]) -> list[Feature]:
    features = []
    for attribute, values in (("age_group", AGE_GROUPS), ("gender", GENDERS)):
        words, listed = (
            in_words(attribute),
            ", ".join(f"{i} {in_words(value)}" for i, value in enumerate(values)),
        )
        unknown = Feature(attribute, "Demographic", f"likeliest {words}: {listed}", absent="missing")
        features += [
            unknown,
            unknown._replace(name=f"{attribute}__confidence", meaning=f"probability of that {words}"),
        ]
        features += [
            unknown._replace(
                name=f"{attribute}__{value}",
                meaning=f"probability that the {words} is {in_words(value)}",
                additive=True,
            )
            for value in values
        ]
    for attribute in ("age_group", "gender", "state"):
        meaning = f"whether the {in_words(attribute)} is known, not estimated or missing"
        features.append(Feature(f"known__{attribute}", "Demographic", meaning, for_model=False))
    for state in states:
        meaning = f"whether the user's region is {state}"
        features.append(
            Feature(
                state_feature(state),
                "Demographic",
                meaning,
                requires=("known__state", 1),
                siblings=len(states),
            )
        )
    return features
