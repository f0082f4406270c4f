"""Diagnoses, which arrive at a rate per day at risk.

A day's rate depends only on the date and on the duration and volume of the lookup period that a diagnosis on
that day would leave. It knows nothing of what was searched for, nor of when the user's sessions fall.
"""

import numpy as np

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.activity import Sessions, Stays, any_session
from searchlogs.simulation.almanac import diagnosis_rates
from searchlogs.simulation.draws import DAY, WEEK, Flags, Floats, Ints, owners

UNDIAGNOSED = -1
_RATE_WITHOUT_SYMPTOM = 0.25
_CHANCES_PER_USER = 4  # enough that the largest patient_share takes only a small part of them


def draw_diagnoses(
    rng: np.random.Generator,
    stays: Stays,
    sessions: Sessions,
    onset: Ints,
    searches_symptom: Flags,
    settings: SimulationSettings,
) -> Ints:
    """When each user is diagnosed, or UNDIAGNOSED. They are at risk from the day after their `onset` session.

    This thins a Poisson process: chances arrive faster than needed, each with a hurdle, and those with the
    lowest hurdles come true. So `patient_share` is met without a table of every user's every day.
    """
    users = len(onset)
    elapsed = np.append(0, diagnosis_rates(settings).cumsum())
    opens, closes = elapsed[sessions.start[onset] // DAY + 1], elapsed[stays.end]
    exposure = (closes - opens) * np.where(searches_symptom, 1, _RATE_WITHOUT_SYMPTOM)
    user = owners(rng.poisson(_CHANCES_PER_USER * exposure / (exposure.mean() or 1)))
    day = np.searchsorted(elapsed, rng.uniform(opens[user], closes[user]), side="right") - 1
    # People tell a search engine at an hour when they search.
    time = day * DAY + sessions.start[any_session(rng, sessions)[user]] % DAY

    hurdle = rng.random(len(user))
    if settings.busy_patients and len(user):
        hurdle /= _busyness(sessions, onset[user], time - WEEK)
    lowest = np.full(users, np.inf)
    np.minimum.at(lowest, user, hurdle)
    comes_true = hurdle < np.append(np.sort(lowest), np.inf)[rng.binomial(users, settings.patient_share)]

    never = settings.days * DAY
    first = np.full(users, never)
    np.minimum.at(first, user[comes_true], time[comes_true])
    return np.where(first < never, first, UNDIAGNOSED)


def _busyness(sessions: Sessions, onset: Ints, cutoff: Ints) -> Floats:
    """Rises with the queries a day from onset to cut-off, but levels off, so that matching can keep negatives."""
    clock = (sessions.user << 32) + sessions.start
    end = np.maximum(np.searchsorted(clock, (sessions.user[onset] << 32) + cutoff), onset)
    before = np.append(0, sessions.queries.cumsum())
    # The added weeks keep the first session alone from making someone look busy.
    rate = (before[end] - before[onset] + 1) / (cutoff - sessions.start[onset] + 8 * WEEK)
    busyness: Floats = rate / (rate + np.median(rate))
    return busyness
