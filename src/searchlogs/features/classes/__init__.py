"""Every class of features. Their columns stand in this order."""

from searchlogs.features.classes.demographic import Demographic
from searchlogs.features.classes.streams import StreamStatistics
from searchlogs.features.classes.symptom_order import SymptomOrder
from searchlogs.features.protocol import FeatureClass

CLASSES: list[type[FeatureClass]] = [StreamStatistics, SymptomOrder, Demographic]


def class_names() -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for each in CLASSES for name in each.names))
