import time

import pytest

from searchlogs.errors import DataError, UsageError


@pytest.fixture
def times(read):
    def times(*values, **settings):
        return read("user_id\ttimestamp\tquery\n" + "".join(f"u\t{at}\tq\n" for at in values), **settings)

    return times


# 2014-03-14 22:05:30 UTC is 16,143 days and 79,530 seconds after 1970.
SPELLINGS = [
    "2014-03-14T22:05:30Z",
    "2014-03-14T22:05:30+0000",
    "2014-03-14 22:05:30",
    "2014-03-15T03:35:30.000+05:30",
    "2014-03-14 17:05:30-05",
    "2014-03-14T22:05:30.000000000Z",
    "2014-03-14 22:05:30 UTC",
    "2014-03-14 18:05:30 EDT",
    "20140314T220530Z",
    "1394834730",
    "1394834730.0",
    "1394834730000",
    "1394834730000000",
    "1394834730000000000",
    "2014/3/14 22:05:30",
    "14/03/2014 22:05:30",
    "14 March 2014 22:05:30",
    "Fri, 14 Mar 2014 22:05:30 GMT",
    "Mar 14, 2014, 10:05:30\u202fPM",
    "14/Mar/2014:15:05:30 -0700",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling(times, spelling):
    assert times(spelling).times == ["2014-03-14 22:05:30"]


def test_all_spellings_in_one_column(times):
    assert times(*SPELLINGS).times == ["2014-03-14 22:05:30"] * len(SPELLINGS)


def test_dates_that_may_be_day_or_month_first_ask_for_the_format(times):
    with pytest.raises(DataError, match=r"day or month first.*input\.time_format"):
        times("03/04/2014 10:00", "05/04/2014 10:00")
    assert times("03/04/2014 10:00", time_format="%d/%m/%Y %H:%M").times == ["2014-04-03 10:00:00"]
    assert times("03/04/2014 10:00", time_format="%m/%d/%Y %H:%M").times == ["2014-03-04 10:00:00"]


def test_a_day_above_12_anywhere_in_the_file_settles_the_order(times, small_blocks):
    assert times(*["03/04/2014"] * 50, "04/13/2014").times[0] == "2014-03-04 00:00:00"
    with pytest.raises(DataError, match="mixes day-first and month-first"):
        times("13/04/2014", *["03/04/2014"] * 50, "04/13/2014")


@pytest.mark.parametrize("bad", ["2014-02-30 10:00:00", "2014-03-04 25:00:00", "now", "0", "-5", "1.39E+12"])
def test_an_impossible_time_is_rejected_not_rolled_over(times, bad):
    log = times("2016-02-29 10:00:00", bad)
    assert (log.times, log.reasons) == (["2016-02-29 10:00:00"], ["unreadable_time"])


def test_a_pattern_rejects_what_does_not_fit(times):
    log = times("28.02.14", "30.02.14", "today", time_format="%d.%m.%y")
    assert (log.times, log.reasons) == (["2014-02-28 00:00:00"], ["unreadable_time"] * 2)


def test_a_pattern_that_fits_nothing_is_named(times):
    with pytest.raises(DataError, match=r"do not fit input\.time_format"):
        times("14.03.14", time_format="%Y/%m/%d")
    with pytest.raises(UsageError, match="not a valid strptime pattern"):
        times("14.03.14", time_format="%y %Q")


def test_twelve_digits_are_milliseconds_only_if_the_settings_say_so(times):
    assert times("946684800000", time_format="epoch_ms").times == ["2000-01-01 00:00:00"]


def test_the_zone_setting_applies_only_to_times_without_one(times):
    log = times("2014-07-01 08:00:00", "2014-07-01T08:00:00Z", "1404201600", timezone="America/New_York")
    assert log.times == ["2014-07-01 12:00:00", "2014-07-01 08:00:00", "2014-07-01 08:00:00"]


def test_a_skipped_hour_moves_to_its_end_and_a_repeated_one_is_the_first(times):
    log = times("2014-03-09 02:30:00", "2014-11-02 01:30:00", timezone="America/New_York")
    assert log.times == ["2014-03-09 07:00:00", "2014-11-02 05:30:00"]


def test_an_abbreviation_of_the_study_zone_comes_first(times):
    assert times("2014-01-01 12:00 CST").times == ["2014-01-01 18:00:00"]
    assert times("2014-01-01 12:00 CST", timezone="Asia/Shanghai").times == ["2014-01-01 04:00:00"]


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
def test_the_machine_zone_never_matters(times, monkeypatch, zone):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        log = times("2014-11-02T05:50Z", "2014-11-02 06:10")
    time.tzset()
    assert log.times == ["2014-11-02 05:50:00", "2014-11-02 06:10:00"]
