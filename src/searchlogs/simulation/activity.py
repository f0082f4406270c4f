"""When people search. It is drawn before anyone is made a patient, so it is one process for all."""

from dataclasses import dataclass

import numpy as np

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.draws import DAY, HOUR, Floats, Ints, choose, owners, run_starts

_SESSION_GAP = 1800
_ROWS_PER_SESSION = 2.3
_BURSTS_PER_USER = 6
_HOURLY_SESSIONS = (4, 2, 1, 1, 1, 2, 4, 7, 10, 12, 13, 13, 13, 13, 13, 13, 13, 13, 14, 15, 15, 14, 11, 7)


@dataclass(frozen=True)
class Sessions:
    """Sorted by user and time; every user has one. Times are seconds from the start of the log."""

    user: Ints
    start: Ints
    queries: Ints
    pace: Ints  # seconds between queries
    per_user: Ints


def draw_sessions(rng: np.random.Generator, users: int, settings: SimulationSettings) -> Sessions:
    user = owners(_session_counts(rng, users, settings))
    start = _days(rng, user, users, settings.days) * DAY + _times_of_day(rng, user, users)
    # One clock on which users follow each other far apart, so that one sort orders both.
    clock = np.sort((user << 32) + start)

    persistence = rng.uniform(0.6, 2.4, users)[user]
    queries = 1 + (rng.standard_exponential(len(user)) * persistence).astype(np.int64)
    pace = (rng.uniform(30, 120, users)[user] * rng.uniform(0.5, 2, len(user))).astype(np.int64)
    busy_until = np.maximum.accumulate(clock + queries * pace)
    apart = np.append(True, clock[1:] > busy_until[:-1] + _SESSION_GAP)

    user = user[apart]
    return Sessions(user, clock[apart] - (user << 32), queries[apart], pace[apart], np.bincount(user))


def query_times(rng: np.random.Generator, sessions: Sessions) -> tuple[Ints, Ints]:
    """Each query's session and time. A session's first query is at its start."""
    session = owners(sessions.queries)
    place = np.arange(len(session)) - run_starts(sessions.queries)[session]
    steps = place + (place > 0) * rng.uniform(-0.4, 0.4, len(session))
    return session, sessions.start[session] + (steps * sessions.pace[session]).astype(np.int64)


def _session_counts(rng: np.random.Generator, users: int, settings: SimulationSettings) -> Ints:
    spread = settings.activity_spread
    activity = np.minimum(rng.lognormal(-(spread**2) / 2, spread, users), 40)
    return 1 + rng.poisson(activity * (settings.events_per_user / _ROWS_PER_SESSION - 1))


def _days(rng: np.random.Generator, user: Ints, users: int, days: int) -> Ints:
    """Users come and go, and some of their sessions fall in bursts of a few days."""
    stay = np.minimum(rng.uniform(0.15, 1.5, users), 1) * (days - 1)
    arrival = rng.random(users) * (days - 1 - stay)
    position: Floats = rng.random(len(user))
    in_burst = np.flatnonzero(rng.random(len(user)) < rng.uniform(0.1, 0.5, users)[user])
    owner = user[in_burst]
    onset = rng.random((users, _BURSTS_PER_USER))[owner, rng.integers(_BURSTS_PER_USER, size=len(owner))]
    position[in_burst] = (onset + rng.exponential(5, len(owner)) / stay[owner]) % 1
    day: Floats = arrival[user] + position * stay[user]
    return day.astype(np.int64)


def _times_of_day(rng: np.random.Generator, user: Ints, users: int) -> Ints:
    # American time zones, blurred by early and late risers.
    behind_utc = rng.normal(6 * HOUR, 2 * HOUR, users).astype(np.int64)
    local = choose(rng, _HOURLY_SESSIONS, len(user)) * HOUR + rng.integers(HOUR, size=len(user))
    return (local + behind_utc[user]) % DAY
