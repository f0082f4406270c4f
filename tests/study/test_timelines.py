import random

import pyarrow as pa
import pytest
from twin.logs import DAY, MINUTE, START, Row, random_log
from twin.rules import count_sessions, people

from searchlogs.errors import DataError
from searchlogs.timelines import merging
from searchlogs.timelines.history import History


@pytest.mark.parametrize("seed", range(25))
def test_queries_sessions_and_clicks_equal_the_twins(bench, seed):
    rng = random.Random(seed)
    rows, study = random_log(rng), bench()
    timelines, expected = study.timelines(rows, rng), people(rows)
    clicks = History(timelines, study.rules).clicks
    for place, found in enumerate(timelines.to_pylist()):
        person = expected[found["user_id"]]
        assert (found["queries"], found["sessions"]) == (
            len(person.all_queries),
            count_sessions(person.all_queries),
        )
        times = clicks.time[clicks.offsets[place] : clicks.offsets[place + 1]]
        assert times.tolist() == [click.time for click in person.clicks]


@pytest.mark.parametrize("seed", range(15))
def test_order_batches_and_repeats_do_not_change_a_byte(bench, seed):
    rng = random.Random(seed)
    rows, study = random_log(rng), bench()
    assert study.timelines(rows + rng.sample(rows, 9), rng).equals(study.timelines(rows))


@pytest.mark.parametrize("seed", range(15))
def test_adding_to_timelines_equals_building_them_whole(bench, seed):
    rng = random.Random(seed)
    rows, study = random_log(rng), bench()
    rng.shuffle(rows)
    halves = [study.timelines(half) for half in (rows[: len(rows) * 2 // 3], rows[len(rows) // 2 :])]
    (merged,) = merging.merged_timelines(study.rules, pa.concat_tables(halves))
    assert merged.sort_by("user_id").equals(study.timelines(rows))


@pytest.mark.parametrize("seed", range(15))
def test_timelines_as_of_a_moment_are_those_of_the_earlier_rows(bench, seed):
    rng = random.Random(seed)
    rows, study = random_log(rng), bench()
    moment = rng.choice(sorted({row.time for row in rows})[1:])
    cut = merging.timelines_before(study.rules, moment, study.timelines(rows))
    assert cut.equals(study.timelines([row for row in rows if row.time < moment]))


@pytest.mark.parametrize(("gap", "sessions"), [(30 * MINUTE, 1), (30 * MINUTE + 1, 2)])
def test_a_session_goes_on_for_thirty_minutes_exactly(bench, gap, sessions):
    rows = [Row("a", START, "weather"), Row("a", START + gap, "football")]
    assert bench().timelines(rows)["sessions"].to_pylist() == [sessions]


def test_a_user_past_the_limit_is_refused(bench, monkeypatch):
    monkeypatch.setattr(merging, "MAX_ROWS_PER_USER", 2)
    with pytest.raises(DataError, match="more than 2 rows"):
        bench().timelines([Row("a", START + day * DAY, "weather") for day in range(3)])
