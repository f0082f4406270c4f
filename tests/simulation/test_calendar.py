"""What everyone searches for, and how, changes with the date."""

import pandas as pd
import pytest

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.block import simulate_block
from searchlogs.simulation.phrasebook import Phrasebook, words


def queries(**changes):
    """One row for each query, with its day of the log and whether it was clicked."""
    settings = SimulationSettings(patient_share=0, **changes)
    log = simulate_block(range(1200), settings, Phrasebook.load(None)).log.to_pandas().dropna(subset="query")
    log = log.drop_duplicates(["user_id", "timestamp"])
    day = (log.timestamp - pd.Timestamp("2013-10-01", tz="UTC")).dt.days
    return log.assign(day=day, month=log.timestamp.dt.month, clicked=log.url.notna())


@pytest.fixture(scope="module")
def log():
    return queries()


@pytest.fixture(scope="module")
def still():
    return queries(seasons=0, news=0, drift=0)


def stories(log):
    calendar = words("calendar")
    names = {start + end for start in calendar["name_starts"] for end in calendar["name_ends"]}
    name = log["query"].str.extract(rf"^(\w+) (?:{'|'.join(calendar['events'])})", expand=False)
    return log.assign(name=name)[name.isin(names)]


def test_words_and_topics_follow_the_time_of_year(log, still):
    assert log.month[log["query"].str.contains("water parks")].isin([6, 7, 8]).mean() > 0.9
    assert log.month[log["query"].str.contains("stocking stuffers")].isin([11, 12, 1]).mean() > 0.95

    def december_over_june(log):
        hosts = "|".join(words("topics")["shopping"]["hosts"])
        clicks = log[log.clicked]
        share = clicks.url.astype(str).str.contains(hosts).groupby(clicks.month).mean()
        return share[12] / share[6]

    # Shops get a twentieth of sessions by interest, a fifth by any month's words, and a fifth as December's topic.
    assert december_over_june(log) == pytest.approx((0.05 + 0.4) / (0.05 + 0.2), abs=0.3)
    assert december_over_june(still) == pytest.approx(1, abs=0.25)


def test_each_week_has_two_stories_of_its_own(log, still):
    found = stories(log)
    assert len(found) / len(log) == pytest.approx(0.12, rel=0.15)
    assert found.name.nunique() == pytest.approx(2 * 540 / 7, abs=6)
    assert ((found.day - found.groupby("name").day.transform("median")).abs() <= 7).mean() > 0.95
    assert stories(still).empty


def test_clicks_fade_by_the_drift_each_year(log, still):
    def a_year_on(log):
        return log.clicked[log.day.between(365, 455)].mean() / log.clicked[log.day <= 90].mean()

    old = 0.5 ** (50 / 365)
    assert a_year_on(log) == pytest.approx((0.1 + 1.3 * old / 2) / (0.1 + 1.3 * old), abs=0.06)
    assert a_year_on(still) == pytest.approx(1, abs=0.06)


def test_a_new_wording_replaces_an_old_one(log, still):
    def new_share(log):
        old, new = (log["query"].str.endswith(ending).sum() for ending in words("common")["fashions"])
        return new / (old + new)

    assert new_share(log[log.day.between(350, 380)]) == pytest.approx(0.5, abs=0.04)
    # A few topics' own queries end that way too.
    assert new_share(still) < 0.03


def test_people_join_and_leave(log):
    days = log.groupby("user_id", observed=True).day
    assert (days.min() > 90).mean() > 0.2
    assert (days.max() < 450).mean() > 0.2
