import shutil
from contextlib import contextmanager

import pytest

from searchlogs import pipeline
from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.writer import simulate

QUICK = {"cohort.lead_weeks": [1, 5], "model.folds": 3, "model.trees": 30, "scoring.fpr": 0.01}


class Recorder(pipeline.Progress):
    def __init__(self):
        self.ran, self.said = [], []

    @contextmanager
    def stage(self, name):
        self.ran.append(name)
        yield

    def result(self, content):
        self.said.append(content)


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")
    simulate(SimulationSettings(users=1200, events_per_user=80, patient_share=0.1), folder)
    return folder


@pytest.fixture(scope="session")
def finished(spark, simulation, tmp_path_factory):
    """A whole study, shared between tests, so not to be changed. Its name has characters that trip up paths."""
    out = tmp_path_factory.mktemp("studies") / "étude [1] {a} 50% `x`"
    pipeline.run(simulation, out, settings=QUICK | {"users": simulation / "_users.csv"})
    return out


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def csv(tmp_path):
    def write(*lines, name="log.csv", header="user_id,timestamp,query"):
        (tmp_path / name).write_text("\n".join([header, *lines]) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def spark_settings(spark):
    """Sets Spark's settings for one test."""
    before = spark.conf.getAll
    changed = set()

    def change(settings):
        changed.update(settings)
        for key, value in settings.items():
            spark.conf.set(key, value)

    yield change
    for key in changed:
        spark.conf.set(key, before[key]) if key in before else spark.conf.unset(key)
