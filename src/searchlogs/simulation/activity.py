"""When people search. It is drawn before anyone is made a patient, so it is one process for all."""

from dataclasses import dataclass

import numpy as np

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.draws import DAY, HOUR, Floats, Ints, choose, owners, run_starts

_SESSION_GAP = 1800
_ROWS_PER_SESSION = 2.3
_DAYS_PER_BURST = 65
_MEAN_STAY = 0.73  # of the log, under the draw in `draw_stays`
_HOURLY_SESSIONS = (4, 2, 1, 1, 1, 2, 4, 7, 10, 12, 13, 13, 13, 13, 13, 13, 13, 13, 14, 15, 15, 14, 11, 7)


@dataclass(frozen=True)
class Stays:
    """The days on which each user is in the log, from `first` to just before `end`."""

    first: Ints
    end: Ints
    clock: Ints  # seconds from the user's own time of day to the log's
    usual_days: float  # of a stay that holds `events_per_user` rows


@dataclass(frozen=True)
class Sessions:
    """Sorted by user and time; every user has one. Times are seconds from the start of the log."""

    user: Ints
    start: Ints
    queries: Ints
    pace: Ints  # seconds between queries
    per_user: Ints


def draw_stays(rng: np.random.Generator, users: int, days: int) -> Stays:
    """Many users arrive late or leave early. The last day is left for sessions that run past midnight."""
    length = (np.minimum(rng.uniform(0.15, 1.5, users), 1) * (days - 1)).astype(np.int64)
    first = rng.integers(days - length)
    return Stays(first, first + length, draw_clocks(rng, users), usual_days=_MEAN_STAY * days)


def draw_clocks(rng: np.random.Generator, users: int) -> Ints:
    """American time zones, blurred by early and late risers."""
    return rng.normal(6 * HOUR, 2 * HOUR, users).astype(np.int64)


def draw_sessions(rng: np.random.Generator, stays: Stays, settings: SimulationSettings) -> Sessions:
    """Sessions and bursts come at a rate per day, so no stretch of a history tells how long its user stays."""
    users = len(stays.first)
    user = owners(_session_counts(rng, stays, settings))
    start = _days(rng, user, stays) * DAY + _times_of_day(rng, stays.clock[user])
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


def any_session(rng: np.random.Generator, sessions: Sessions) -> Ints:
    """One of each user's sessions."""
    return run_starts(sessions.per_user) + rng.integers(sessions.per_user)


def _session_counts(rng: np.random.Generator, stays: Stays, settings: SimulationSettings) -> Ints:
    spread = settings.activity_spread
    activity = np.minimum(rng.lognormal(-(spread**2) / 2, spread, len(stays.first)), 40)
    per_day = activity * settings.events_per_user / _ROWS_PER_SESSION / stays.usual_days
    return np.maximum(rng.poisson(per_day * (stays.end - stays.first)), 1)


def _days(rng: np.random.Generator, user: Ints, stays: Stays) -> Ints:
    """Some of a user's sessions fall in bursts of a few days."""
    length = stays.end - stays.first
    position: Floats = rng.random(len(user))
    in_burst = np.flatnonzero(rng.random(len(user)) < rng.uniform(0.1, 0.5, len(length))[user])
    owner = user[in_burst]
    bursts = np.maximum(length / _DAYS_PER_BURST + rng.random(len(length)), 1).astype(np.int64)
    burst = run_starts(bursts)[owner] + (rng.random(len(owner)) * bursts[owner]).astype(np.int64)
    onset = rng.random(bursts.sum())[burst]
    position[in_burst] = (onset + rng.exponential(5, len(owner)) / length[owner]) % 1
    return stays.first[user] + (position * length[user]).astype(np.int64)


def _times_of_day(rng: np.random.Generator, clock: Ints) -> Ints:
    local = choose(rng, _HOURLY_SESSIONS, len(clock)) * HOUR + rng.integers(HOUR, size=len(clock))
    return (local + clock) % DAY
