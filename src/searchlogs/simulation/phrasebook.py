"""Every text that a simulated log can hold, in arrays that rows point into."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import yaml

from searchlogs.simulation.draws import Ints, run_starts
from searchlogs.simulation.signs import CONCEPTS
from searchlogs.simulation.vocabulary import read_vocabulary


@cache
def words(name: str) -> dict[str, Any]:
    content: dict[str, Any] = yaml.safe_load((files(__package__) / "words" / f"{name}.yaml").read_bytes())
    return content


TOPICS = tuple(words("topics"))
# A theme is what a query is about: a topic, a concept, or one of the ways to speak of the disease.
THEMES = (*TOPICS, *CONCEPTS, *words("disease"))
HEALTH = TOPICS.index("health")
_PAGES_PER_HOST = 25


@dataclass(frozen=True)
class Grouped:
    """Groups of texts, laid end to end."""

    texts: pa.Array
    starts: Ints
    sizes: Ints

    @classmethod
    def of(cls, groups: list[list[str]]) -> "Grouped":
        sizes = np.array([len(group) for group in groups])
        return cls(pa.array(chain.from_iterable(groups), pa.string()), run_starts(sizes), sizes)


@dataclass(frozen=True)
class Phrasebook:
    stems: Grouped  # by theme; neighbours are rewordings of each other
    endings: pa.Array  # make a topic's stem a rare query; the first is empty
    urls: Grouped  # by topic
    states: pa.Array

    @classmethod
    def load(cls, vocabulary: Path | None) -> "Phrasebook":
        topics, common, concepts = words("topics"), words("common"), words("concepts")
        stems = {name: _fill(topic["templates"], topic["subjects"]) for name, topic in topics.items()}
        for name, topic in topics.items():
            stems[name] += topic.get("look_alikes", [])
        if vocabulary is not None:
            # Health keeps its own words, which are what makes a professional.
            others = [name for name in TOPICS if name != "health"]
            lines = read_vocabulary(vocabulary, fewest=len(others))
            stems |= {name: lines[position :: len(others)] for position, name in enumerate(others)}
        stems |= {name: _fill(concepts["templates"], concepts["wordings"][name]) for name in CONCEPTS}
        stems |= words("disease")

        details = [*common["details"], *range(1975, 2016)]
        endings = ["", *(f" {place} {detail}" for place in common["places"] for detail in details)]
        urls = [
            [f"http://{host}/{page or ''}" for page in range(_PAGES_PER_HOST) for host in topic["hosts"]]
            for topic in topics.values()
        ]
        by_theme = Grouped.of([stems[theme] for theme in THEMES])
        return cls(by_theme, pa.array(endings), Grouped.of(urls), pa.array(common["states"].split()))


def _fill(templates: list[str], subjects: list[str]) -> list[str]:
    return [template.replace("_", subject) for subject in subjects for template in templates]
