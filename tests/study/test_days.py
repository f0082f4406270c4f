import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from searchlogs.days import from_clock, to_clock, to_datetime, to_moment
from searchlogs.segments import DAY, MINUTE


def moments(*texts):
    return np.array([to_moment(datetime.fromisoformat(text).replace(tzinfo=UTC)) for text in texts])


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kolkata"])
@pytest.mark.parametrize("count", [5, 20_000])
def test_clocks_agree_with_zoneinfo(zone, count):
    start = to_moment(datetime(2010, 6, 1, tzinfo=UTC))
    times = start + np.random.default_rng(0).integers(0, 700 * DAY // MINUTE // 30, count) * 30 * MINUTE
    shown = [to_datetime(time).astimezone(ZoneInfo(zone)) for time in times.tolist()]
    clock = to_clock(times, zone)
    assert clock.tolist() == [to_moment(each.replace(tzinfo=UTC)) for each in shown]
    assert from_clock(clock, zone).tolist() == [to_moment(each.replace(fold=0)) for each in shown]


def test_a_skipped_time_moves_to_the_end_of_the_gap():
    found = from_clock(
        moments("2014-03-09T01:59", "2014-03-09T02:30", "2014-03-09T03:01"), "America/New_York"
    )
    assert found.tolist() == moments("2014-03-09T06:59", "2014-03-09T07:00", "2014-03-09T07:01").tolist()


def test_a_zone_that_the_system_lacks_comes_from_the_tzdata_package():
    script = (
        "import zoneinfo, numpy; zoneinfo.reset_tzpath([])\n"
        "from searchlogs.days import to_clock; print(to_clock(numpy.zeros(1, int), 'US/Eastern')[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert timedelta(microseconds=int(printed)) == timedelta(hours=-5)
