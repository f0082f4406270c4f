"""Who is a patient, when they are diagnosed, and which sessions are about a symptom or risk factor.

Without signal, a patient must look like anyone else with the same lookup duration and volume. So patients are
picked from finished histories, the way the study picks a negative's index: everyone draws one of their own
sessions by the resulting duration alone, and becomes a patient with a chance that depends only on the
duration and volume up to it. Early signs never move the first symptom, which keeps the oracle exact.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation import signs
from searchlogs.simulation.activity import Sessions
from searchlogs.simulation.draws import DAY, WEEK, Flags, Floats, Ints, choose, run_starts

_SHORTEST_DURATION = 5 * WEEK  # the shortest lookup period and the shortest lead
_STATEMENT_HEAD_START = 20  # seconds by which the statement opens its session
_EVENTS_PER_BOT = 3_500_000
_FEWEST_USERS_PER_BOT = 10_000


class Kind(IntEnum):
    ORDINARY = 0
    PATIENT = 1
    RELATIVE = 2
    WORRIED = 3
    BOT = 4


@dataclass(frozen=True)
class People:
    kind: Ints
    professional: Flags
    first_symptom_session: Ints  # past the user's last session if they never search for one
    event_at: Ints  # the diagnosis, a relative's diagnosis or a scare; unused for other kinds
    states_diagnosis: Flags
    age: Ints
    demographics_known: Flags


def draw_people(
    rng: np.random.Generator, numbers: Ints, sessions: Sessions, settings: SimulationSettings
) -> People:
    users = len(numbers)
    first = run_starts(sessions.per_user)
    searches_symptom = rng.random(users) < settings.symptom_share
    onset = first + (rng.random(users) ** 3 * sessions.per_user).astype(np.int64)
    duration = sessions.start - sessions.start[onset][sessions.user]
    index = _draw_index(rng, sessions, duration)

    chance = np.where(searches_symptom & (duration[index] >= _SHORTEST_DURATION), 1, 0.25)
    if settings.busy_patients:
        queries_before = run_starts(sessions.queries)
        chance *= _busyness(queries_before[index] - queries_before[onset], duration[index])
    patient = rng.random(users) < chance * settings.patient_share / chance.mean()

    kind = np.array([Kind.ORDINARY, Kind.RELATIVE, Kind.WORRIED])[choose(rng, [96, 2, 2], users)]
    kind[patient] = Kind.PATIENT
    users_per_bot = max(_FEWEST_USERS_PER_BOT, int(_EVENTS_PER_BOT / settings.events_per_user))
    kind[(numbers + 1) % users_per_bot == 0] = Kind.BOT
    return People(
        kind=kind,
        # Patients too: otherwise professionals who slip through the filter would all be negatives.
        professional=rng.random(users) < 0.015,
        first_symptom_session=np.where(searches_symptom, onset, first + sessions.per_user),
        event_at=np.maximum(sessions.start[index] - _STATEMENT_HEAD_START, 0),
        states_diagnosis=(kind == Kind.PATIENT) & (rng.random(users) < 0.92),
        age=_draw_ages(rng, kind == Kind.PATIENT, signs.Signs.of(settings)),
        demographics_known=rng.random(users) < 0.75,
    )


def draw_concepts(
    rng: np.random.Generator, people: People, sessions: Sessions, settings: SimulationSettings
) -> Ints:
    """What each session is about: a position in `signs.CONCEPTS`, or NO_CONCEPT."""
    user, users = sessions.user, len(people.kind)
    first_symptom = signs.draw_first_symptoms(rng, users)[user]
    concept = signs.draw_background(rng, choose(rng, signs.PRONENESS_SHARES, users)[user], first_symptom)

    ill = np.flatnonzero((people.kind == Kind.PATIENT)[user] & (sessions.start < people.event_at[user]))
    presentation = choose(rng, signs.PRESENTATION_SHARES, users)[user[ill]]
    weeks = (people.event_at[user[ill]] - sessions.start[ill]) // WEEK
    early = signs.Signs.of(settings).draw_early(rng, presentation, weeks)
    concept[ill] = np.where(early == signs.NO_CONCEPT, concept[ill], early)

    since_onset = np.arange(len(user)) - people.first_symptom_session[user]
    concept[(since_onset < 0) & (concept < signs.SYMPTOM_COUNT)] = signs.NO_CONCEPT
    return np.where(since_onset == 0, first_symptom, concept)


def _draw_index(rng: np.random.Generator, sessions: Sessions, duration: Ints) -> Ints:
    """One session of each user, favouring long durations; a short one only if there is no other."""
    weight = np.where(duration >= _SHORTEST_DURATION, (duration / DAY) ** 2, 1e-6)
    # The first of exponential clocks to ring is a draw in proportion to their rates.
    rings_at = rng.standard_exponential(len(weight)) / weight
    earliest = np.minimum.reduceat(rings_at, run_starts(sessions.per_user))
    rung = np.flatnonzero(rings_at == earliest[sessions.user])
    return rung[np.searchsorted(sessions.user[rung], np.arange(len(earliest)))]


def _busyness(queries: Ints, duration: Ints) -> Floats:
    """Rises with queries a day, but levels off, so that matching can keep a good share of negatives."""
    rate = (np.abs(queries) + 1) / (np.abs(duration) + WEEK)
    busyness: Floats = rate / (rate + np.median(rate))
    return busyness


def _draw_ages(rng: np.random.Generator, patient: Flags, model: signs.Signs) -> Ints:
    users = len(patient)
    group = np.where(
        patient, choose(rng, model.patient_age_shares, users), choose(rng, model.age_shares, users)
    )
    return rng.integers(signs.AGE_EDGES[group], signs.AGE_EDGES[group + 1])
