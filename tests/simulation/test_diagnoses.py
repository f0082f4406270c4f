"""Diagnoses arrive at a rate per day at risk, which knows only dates and volume."""

import numpy as np
import pytest

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.block import draw_population
from searchlogs.simulation.draws import DAY, WEEK
from searchlogs.simulation.people import Kind

USERS = 30_000
DAYS = np.arange(540)
# The log starts on 1 October, so December to February are days 61 to 150, and again a year on.
WINTER = (DAYS % 365 >= 61) & (DAYS % 365 <= 150)


class World:
    def __init__(self, **changes):
        usual = {"events_per_user": 40, "symptom_share": 1, "patient_share": 0.2, "busy_patients": False}
        settings = SimulationSettings(**usual | changes)
        self.stays, self.sessions, people = draw_population(
            np.random.default_rng(2), np.arange(USERS), settings
        )
        self.patient, self.event_at = people.kind == Kind.PATIENT, people.event_at
        self.onset_at = self.sessions.start[people.first_symptom_session]
        self.day = self.event_at // DAY
        last = np.where(self.patient, self.day, self.stays.end - 1)
        self.at_risk = (self.onset_at[:, None] // DAY < DAYS) & (last[:, None] >= DAYS)

    def rate(self, where):
        """Diagnoses per day at risk, on the days or the users × days that are marked."""
        where = np.broadcast_to(where, self.at_risk.shape)
        return where[self.patient, self.day[self.patient]].sum() / (self.at_risk & where).sum()

    def ratio(self, where):
        return self.rate(where) / self.rate(~where)

    def queries_by_day(self):
        cell = self.sessions.user * len(DAYS) + self.sessions.start // DAY
        return np.bincount(cell, self.sessions.queries, USERS * len(DAYS)).reshape(USERS, -1).astype(np.int16)


@pytest.fixture(scope="module")
def world():
    return World()


def test_the_share_is_met_between_first_symptom_and_leaving(world):
    assert world.patient.mean() == pytest.approx(0.2, abs=0.008)
    assert (world.event_at > world.onset_at)[world.patient].all()
    assert (world.day < world.stays.end)[world.patient].all()


def test_the_rate_is_the_same_on_any_day_at_risk(world):
    assert world.ratio(WINTER) == pytest.approx(1, abs=0.08)
    assert world.ratio(DAYS < 270) == pytest.approx(1, abs=0.08)
    assert world.ratio(DAYS - world.onset_at[:, None] // DAY < 100) == pytest.approx(1, abs=0.08)
    assert world.ratio(world.queries_by_day() > 0) == pytest.approx(1, abs=0.2)


def test_winter_and_a_surge_multiply_the_rate():
    assert World(winter_ratio=10).ratio(WINTER) == pytest.approx(10, rel=0.12)
    assert World(surge_ratio=30).ratio((DAYS >= 324) & (DAYS < 324 + 21)) == pytest.approx(30, rel=0.12)


def test_patients_are_busier_unless_that_is_switched_off(world):
    def ratio(world):
        per_day = world.sessions.per_user / (world.stays.end - world.stays.first)
        return world.ratio(per_day[:, None] > np.median(per_day))

    assert ratio(world) == pytest.approx(1, abs=0.1)
    assert ratio(World(busy_patients=True)) > 1.5


def test_given_dates_and_volume_patients_searched_as_recently_as_others():
    world = World(busy_patients=True)
    so_far = world.queries_by_day().cumsum(axis=1, dtype=np.int16)
    onset_day = world.onset_at // DAY
    rng = np.random.default_rng(0)
    user, day = rng.integers(USERS, size=1_000_000), rng.integers(len(DAYS), size=1_000_000)
    others = world.at_risk[user, day]

    def describe(user, day):
        """A lookup period's stratum of duration and volume, and the share of its queries in its last month."""
        cutoff = day - WEEK // DAY
        user, cutoff = (each[cutoff - onset_day[user] >= 60] for each in (user, cutoff))
        volume = so_far[user, cutoff] - np.where(onset_day[user] > 0, so_far[user, onset_day[user] - 1], 0)
        stratum = (cutoff - onset_day[user]) // 20 * 30 + (2 * np.log2(volume)).astype(int)
        return stratum, (so_far[user, cutoff] - so_far[user, cutoff - 28]) / volume

    stratum, recent = describe(user[others], day[others])
    expected = np.bincount(stratum, recent, 900) / np.bincount(stratum, minlength=900).clip(min=1)
    stratum, recent = describe(np.flatnonzero(world.patient), world.day[world.patient])
    excess = recent - expected[stratum]
    assert abs(excess.mean()) < 3 * excess.std() / np.sqrt(len(excess))


@pytest.mark.parametrize(
    "changes", [{"patient_share": 0}, {"days": 60, "events_per_user": 5}, {"symptom_share": 0}]
)
def test_extreme_settings_still_meet_the_share(changes):
    settings = SimulationSettings(**{"patient_share": 0.25, "events_per_user": 20} | changes)
    _, _, people = draw_population(np.random.default_rng(0), np.arange(5000), settings)
    assert (people.kind == Kind.PATIENT).mean() == pytest.approx(settings.patient_share, rel=0.08)
