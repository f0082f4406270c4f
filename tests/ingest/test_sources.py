import pytest
from pydantic import ValidationError

from searchlogs.errors import DataError, UsageError
from searchlogs.ingest.readers.logs import read_log
from searchlogs.ingest.readers.sources import LogFile, plan_reads
from searchlogs.settings.input import InputSettings


def log(query):
    return f"user_id,timestamp,query\nu,2014-03-04 10:00:00,{query}\n"


@pytest.mark.parametrize("name", ["a b", "[2014]", "{a,b}", "50%20", "what?*", "a:b", "zoë #1", "\udcff"])
def test_names_may_hold_any_characters(load, write, name):
    path = write(f"{name}/{name}.csv", log("a") + ",2014-03-04,b\n")
    for argument in (path, path.parent, f"{path.parent}/*.csv"):
        loaded = load(argument)
        assert (loaded.queries, loaded.reasons) == (["a"], ["missing_user_id"])


def test_a_folder_is_read_in_depth_without_its_bookkeeping(load, write, tmp_path):
    write("b/deep/part-0", log("b"))
    write("a.csv", log("a"))
    for name in ("_SUCCESS", ".a.csv.crc", "_temporary/c.csv", "README.txt", "Thumbs.db"):
        write(name, "not a log")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert load(tmp_path).queries == ["a", "b"]


def test_a_file_named_twice_is_read_once(load, write, tmp_path):
    assert load(write("x/a.csv", log("a")), tmp_path, tmp_path / "**" / "*.csv").queries == ["a"]


@pytest.mark.parametrize("name", ["absent.csv", "*.csv", "."])
def test_finding_nothing_is_a_usage_error(load, tmp_path, name):
    with pytest.raises(UsageError, match="No log file was found"):
        load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("log.xlsx", b"PK\x03\x04", "a workbook"),
        ("log.csv.zst", b"\x28\xb5\x2f\xfd", "Zstandard"),
        ("log.csv", "<!DOCTYPE html><p>Sign in", "a web page"),
    ],
)
def test_other_formats_are_named(load, write, name, content, cause):
    with pytest.raises(DataError, match=cause):
        load(write(name, content))


def test_a_remote_file_is_read_from_its_content():
    (task,) = plan_reads([LogFile("s3a://bucket/user_activity.json", 100, 0)], InputSettings())
    content = b'{"user": 1, "ts": 1404216000, "query": "a"}'
    (batch,) = read_log(task, InputSettings(), content)
    assert batch.events["query"].to_pylist() == ["a"]


@pytest.mark.parametrize(
    "values",
    [
        {"timezone": "localtime"},
        {"encoding": "rot13"},
        {"separator": "ab"},
        {"time_format": "dd/MM/yyyy"},
        {"columns": {"query": 0}},
    ],
)
def test_bad_settings_are_refused(values):
    with pytest.raises(ValidationError, match="give "):
        InputSettings(**values)
