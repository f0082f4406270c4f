"""The whole job of a peer."""

import sys
import time
from pathlib import Path

from benchmarks.peers.cohort import select_cohort
from benchmarks.peers.engine import Engine
from benchmarks.peers.features import write_features
from benchmarks.peers.rules import SETTINGS
from benchmarks.peers.timelines import build_timelines
from searchlogs.tagging.ontology import load_ontology


def run(engine: Engine, events: Path, out: Path) -> None:
    ontology = load_ontology(SETTINGS.ontology)
    engine.read_events(events)
    stages = {
        "sessionize": lambda: build_timelines(engine, ontology),
        "cohort": lambda: select_cohort(engine, ontology, out),
        "features": lambda: write_features(engine, ontology, out),
    }
    for name, stage in stages.items():
        started = time.perf_counter()
        stage()
        print(f"{name}: done in {time.perf_counter() - started:.1f} s", file=sys.stderr)
