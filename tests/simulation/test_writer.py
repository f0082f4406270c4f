import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from searchlogs.errors import UsageError
from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation import folder
from searchlogs.simulation.block import simulate_block
from searchlogs.simulation.phrasebook import Phrasebook, words
from searchlogs.simulation.writer import simulate

SETTINGS = SimulationSettings(users=2000, seed=3)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    path = tmp_path_factory.mktemp("simulation")
    simulate(SETTINGS, path)
    return path


@pytest.fixture(scope="module")
def log(out):
    return pd.read_parquet(out / "logs")


def contents(path):
    return {
        file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()
    }


def test_the_files_and_columns(out):
    assert set(contents(out)) == {
        "logs/part-00000.parquet",
        "_truth.csv",
        "_users.csv",
        "_mentions.parquet",
        "_simulation.json",
    }
    text, time = pa.string(), pa.timestamp("us", "UTC")
    columns = {"user_id": text, "timestamp": time, "query": text, "url": text, "state": text}
    assert pq.read_schema(out / "logs/part-00000.parquet") == pa.schema(columns)
    assert folder.read_settings(out) == SETTINGS


def test_the_log_looks_like_a_real_one(log):
    assert log.timestamp.is_monotonic_increasing
    assert log.timestamp.max() - log.timestamp.min() < pd.Timedelta(days=540)
    assert log["query"].nunique() / len(log) == pytest.approx(0.4, abs=0.05)
    assert 0 < log.duplicated().mean() < 0.02
    assert 0 < log["query"].isna().mean() < 0.1
    assert (log["query"].notna() | log.url.notna()).all()
    per_user, per_hour = log.user_id.value_counts(), log.timestamp.dt.hour.value_counts()
    assert per_user.mean() == pytest.approx(170, rel=0.1)
    assert per_user.max() > 10 * per_user.median()
    assert per_hour.max() > 3 * per_hour.min()


def test_the_first_statement_is_at_the_diagnosis_in_the_truth(out, log):
    truth = pd.read_csv(out / "_truth.csv", index_col="user_id", parse_dates=["diagnosed_at"])
    stated = log[log["query"].isin(words("disease")["statement"])].groupby("user_id").timestamp.min()
    assert len(stated) > 50
    assert stated.to_dict() == truth.diagnosed_at[truth.states_diagnosis].to_dict()
    assert set(truth.kind) == {"ordinary", "patient", "relative", "worried"}


def test_survivors_state_an_old_diagnosis_and_are_no_patients(tmp_path):
    simulate(SimulationSettings(users=2000, events_per_user=20, survivor_share=0.2), tmp_path)
    truth, log = pd.read_csv(tmp_path / "_truth.csv"), pd.read_parquet(tmp_path / "logs")
    survivors = truth[truth.kind == "survivor"]
    assert len(survivors) == pytest.approx(0.2 * 2000, rel=0.15)
    assert survivors.diagnosed_at.isna().all()
    assert not survivors.states_diagnosis.any()

    def who(theme):
        return set(log.user_id[log["query"].isin(words("disease")[theme])])

    assert who("survivor") == set(survivors.user_id) >= who("after_care")
    assert len(who("after_care")) > 0.8 * len(survivors)
    assert not who("statement") & who("survivor")


def test_a_seed_gives_the_same_bytes_and_another_seed_does_not(out, tmp_path):
    simulate(SETTINGS, tmp_path)
    assert contents(tmp_path) == contents(out)
    simulate(SETTINGS.model_copy(update={"seed": 4}), tmp_path)
    assert contents(tmp_path)["_truth.csv"] != contents(out)["_truth.csv"]


def test_blocks_add_up_and_a_smaller_simulation_replaces_them(tmp_path):
    done = []
    summary = simulate(SimulationSettings(users=210, events_per_user=5000), tmp_path, done.append)
    truth = pd.read_csv(tmp_path / "_truth.csv")
    assert done == [200, 210]
    assert summary.users == truth.user_id.nunique() == len(truth)
    assert summary.patients == (truth.kind == "patient").sum()
    assert summary.events == pq.read_table(tmp_path / "logs", columns=["timestamp"]).num_rows

    (tmp_path / "notes.txt").write_text("mine")
    summary = simulate(SimulationSettings(users=1), tmp_path)
    assert summary.events == len(pd.read_parquet(tmp_path / "logs"))
    assert len(pd.read_csv(tmp_path / "_truth.csv")) == 1
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_other_folders_and_files_are_left_alone(tmp_path):
    (tmp_path / "logs").mkdir()
    real = tmp_path / "logs/part-00000.parquet"
    real.write_bytes(b"real")
    with pytest.raises(UsageError, match="not an earlier simulation"):
        simulate(SETTINGS, tmp_path)
    with pytest.raises(UsageError, match="Cannot write"):
        simulate(SETTINGS, real)
    assert contents(tmp_path) == {"logs/part-00000.parquet": b"real"}


def test_a_vocabulary_supplies_the_background(tmp_path):
    vocabulary = tmp_path / "queries.txt"
    vocabulary.write_text("\n".join(f"zither {number}" for number in range(100)))
    simulate(SimulationSettings(users=200, vocabulary=vocabulary), tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out/logs")["query"].dropna().str.startswith("zither").mean() > 0.85


def test_a_bot_passes_the_limit_of_the_automated_rule():
    block = simulate_block(range(20_500, 20_600), SETTINGS, Phrasebook.load(None))
    truth, log = block.truth.to_pandas(), block.log.to_pandas()
    queries = (
        log.dropna(subset="query").drop_duplicates(["user_id", "timestamp", "query"]).user_id.value_counts()
    )
    assert (
        list(queries.index[queries > 100_000]) == list(truth.user_id[truth.kind == "bot"]) == ["s3u00020587"]
    )
