import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from searchlogs.errors import DataError
from searchlogs.ingest.readers.logs import convert
from searchlogs.ingest.readers.sources import find_local, plan_reads
from searchlogs.schemas import EVENTS
from searchlogs.settings.input import InputSettings

NOON = datetime(2014, 7, 1, 12)
NESTED = {"user_id": "client.id", "query": "search.text", "url": "search.click.url"}


def parquet(options=None, **columns):
    sink = pa.BufferOutputStream()
    table = pa.table({"user_id": ["u"], "timestamp": [NOON], "query": ["q"]} | columns)
    pq.write_table(table, sink, **(options or {}))
    return sink.getvalue().to_pybytes()


def lines(*records):
    usual = {"user_id": "u", "timestamp": "2014-07-01T12:00:00Z", "query": "q"}
    return "".join(json.dumps(usual | record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (pa.array([7]), "7"),
        (pa.array([2**64 - 1], pa.uint64()), "18446744073709551615"),
        (pa.array([7.0]), "7"),
        (pa.array([Decimal("70.00")]), "70"),
        (pa.array([b"007"]), "007"),
        (pa.array(["007"], pa.large_string()), "007"),
        (pa.array(["007"], pa.string_view()), "007"),
        (pa.array(["007"]).dictionary_encode(), "007"),
    ],
)
def test_parquet_ids_of_any_type_become_text(read, ids, expected):
    assert read(parquet(user_id=ids)).column("user_id") == [expected]


def test_ids_that_floats_have_rounded_are_refused(read):
    with pytest.raises(DataError, match="Export ids as text"):
        read(parquet(user_id=[2.0**60]))


@pytest.mark.parametrize(
    ("times", "options", "expected"),
    [
        (pa.array([NOON], pa.timestamp("ms")), {}, "16:00"),
        (pa.array([NOON], pa.timestamp("ns")), {}, "16:00"),
        (pa.array([NOON.replace(tzinfo=UTC)], pa.timestamp("ns", "Asia/Tokyo")), {}, "12:00"),
        (pa.array([NOON]), {"use_deprecated_int96_timestamps": True, "store_schema": False}, "12:00"),
        (pa.array([date(2014, 7, 1)]), {}, "04:00"),
        (pa.array([1404216000000]), {}, "12:00"),
        (pa.array([1404216000], pa.uint32()), {}, "12:00"),
        (pa.array([1404216000.0]), {}, "12:00"),
        (pa.array(["2014-07-01 12:00"]).dictionary_encode(), {}, "16:00"),
    ],
)
def test_parquet_times_of_any_type(read, times, options, expected):
    log = read(parquet(options, timestamp=times), timezone="America/New_York")
    assert log.times == [f"2014-07-01 {expected}:00"]


def test_parquet_nulls_are_accounted_for(read):
    log = read(
        parquet(
            user_id=[1, None, 3, 4],
            timestamp=[NOON, NOON, None, NOON],
            query=["a", "b", "c", None],
            url=[None] * 4,
        )
    )
    assert (log.queries, log.reasons, log.skipped) == (["a"], ["missing_time", "missing_user_id"], 1)


def test_a_mapping_reaches_into_nested_fields(read):
    record = {"client": {"id": 7}, "search": {"text": "pain", "click": {"url": "http://a.example"}}}
    columns = {name: [value] for name, value in record.items()}
    for content in (parquet(**columns), lines(record), f"[{lines(record)}]"):
        (event,) = read(content, columns=NESTED).events
        assert (event["user_id"], event["query"], event["url"]) == ("7", "pain", "http://a.example")
    batch = convert(pa.table(columns | {"ts": [NOON]}), "table:logs", InputSettings(columns=NESTED))
    assert batch.events.schema == EVENTS
    assert batch.events["query"].to_pylist() == ["pain"]


def test_partition_folders_are_columns(load, write):
    write("logs/state=New%20York/part-0.parquet", parquet())
    path = write("logs/state=__HIVE_DEFAULT_PARTITION__/part-0.parquet", parquet())
    assert load(path.parents[1]).column("state") == ["New York", None]


def test_a_large_parquet_file_is_shared_among_tasks(load, write, monkeypatch):
    monkeypatch.setattr("searchlogs.ingest.readers.sources._TASK_ROWS", 4)
    queries = list("abcdefghij")
    path = write(
        "log", parquet({"row_group_size": 2}, user_id=["u"] * 10, timestamp=[NOON] * 10, query=queries)
    )
    assert [task.estimated_rows for task in plan_reads(find_local(str(path)), InputSettings())] == [4, 4, 2]
    assert load(path).queries == queries


def test_truncated_parquet_is_refused(read):
    with pytest.raises(DataError, match="not a whole Parquet file"):
        read(parquet()[:-20])


@pytest.mark.parametrize(
    ("record", "column", "expected"),
    [
        ({"user_id": 7}, "user_id", "7"),
        ({"user_id": 2**64 - 1}, "user_id", "18446744073709551615"),
        ({"query": 42}, "query", "42"),
        ({"query": "2014-07-01"}, "query", "2014-07-01"),
        ({"query": "a\u2028b\n😀"}, "query", "a\u2028b\n😀"),
        ({"timestamp": 1404216000000}, "timestamp", NOON.replace(tzinfo=UTC)),
        ({"timestamp": "2014-07-01T12:00:00Z"}, "timestamp", NOON.replace(tzinfo=UTC)),
        ({"timestamp": "2014-07-01T08:00:00"}, "timestamp", NOON.replace(tzinfo=UTC)),
    ],
)
def test_json_values_read_alike_in_every_block(read, small_blocks, record, column, expected):
    assert read(lines(*[record] * 12), timezone="America/New_York").column(column) == [expected] * 12


def test_json_keys_and_types_may_vary_between_records(read, small_blocks):
    log = read(lines(*[{}] * 9, {"user_id": 7, "url": "http://a.example"}, {"query": None}))
    assert (log.column("user_id")[-2:], log.column("url")[-1], log.skipped) == (
        ["u", "7"],
        "http://a.example",
        1,
    )


@pytest.mark.parametrize(
    "bad",
    ['{"user_id": "u", "que', "[1]", '{"query": "\\ud83d"}', '{"a":' * 50_000 + "1" + "}" * 50_000],
    ids=["cut", "array", "half a character", "deep"],
)
def test_a_bad_json_line_costs_only_itself(read, small_blocks, bad):
    log = read(lines(*[{}] * 9) + bad + "\n" + lines({}))
    assert (len(log.events), log.reasons) == (10, ["invalid_json"])


def test_json_that_is_not_records_says_so(read):
    with pytest.raises(DataError, match="one whole object on each line"):
        read(json.dumps({"user_id": "u", "query": "q"}, indent=2))
    with pytest.raises(DataError, match="cut short"):
        read("[" + lines({}))


def test_parquet_text_that_is_not_utf_8_is_refused(read):
    with pytest.raises(DataError, match=r"query column .* not UTF-8"):
        read(parquet(query=pa.array([b"caf\xe9"]).view(pa.string())))
