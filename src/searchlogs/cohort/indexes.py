"""Index dates for users who have none: the moment that stands in for a diagnosis."""

from dataclasses import dataclass

import numpy as np

from searchlogs.cohort.screening import Candidates
from searchlogs.hashing import uniform
from searchlogs.segments import DAY, NEVER, WEEK, Floats, Ints, first_at_or_after, offsets_of

_POSITIVES_PER_BIN = 15
_MAX_BINS = 24
_FITTING_ROUNDS = 60
# Durations that no positive has are a last resort, and no bin may outweigh another without limit.
_LEAST_WEIGHT = 1e-4
# Weights are whole numbers so that sums are exact, whichever users share a batch.
_WEIGHT_UNITS = 1 << 24


@dataclass(frozen=True)
class DurationWeights:
    """How readily a session start is drawn, given only the lookup duration that it would leave."""

    edges: Floats
    weights: Ints

    def of(self, durations: Ints) -> Ints:
        return self.weights[np.searchsorted(self.edges, durations, side="right")]


def session_choices(candidates: Candidates) -> tuple[Ints, Ints, Ints]:
    """The session starts that users may draw: whose each is, its time, and the duration it leaves."""
    settings = candidates.design.settings
    starts = np.flatnonzero(candidates.history.starts_session)
    user = candidates.history.user_of(starts)
    drawing = candidates.needs_index[user]
    user, time = user[drawing], candidates.history.time[starts[drawing]]
    duration = time - settings.lead_weeks[0] * WEEK - candidates.origin[user]
    long_enough = duration >= settings.min_lookup_days * DAY
    has_choice = np.bincount(user[long_enough], minlength=len(candidates.key)) > 0
    allowed = long_enough | ~has_choice[user]
    return user[allowed], time[allowed], duration[allowed]


def calibrate(positives: Ints, user: Ints, durations: Ints) -> DurationWeights:
    """Fit weights under which these users' drawn durations follow the positives', by proportional fitting."""
    bins = int(np.clip(len(positives) // _POSITIVES_PER_BIN, 1, _MAX_BINS))
    edges = np.quantile(positives, np.linspace(0, 1, bins + 1))
    edges[0] -= DAY
    edges[-1] += DAY
    size = len(edges) + 1
    target = np.bincount(np.searchsorted(edges, positives, side="right"), minlength=size) / len(positives)

    users, row = np.unique(user, return_inverse=True)
    cell = row * size + np.searchsorted(edges, durations, side="right")
    choices = np.bincount(cell, minlength=len(users) * size).reshape(-1, size)
    weights = np.maximum(target / target.max(), _LEAST_WEIGHT)
    for _ in range(_FITTING_ROUNDS if len(users) else 0):
        chances = choices * weights
        drawn = (chances / chances.sum(axis=1, keepdims=True)).mean(axis=0)
        offered = drawn > 0
        weights[offered] *= target[offered] / drawn[offered]
        weights = np.clip(weights / max(weights[offered].max(), _LEAST_WEIGHT), _LEAST_WEIGHT, 1)
    return DurationWeights(edges, np.round(weights * _WEIGHT_UNITS).astype(np.int64))


def draw_session_starts(candidates: Candidates, weights: DurationWeights) -> Ints:
    user, time, duration = session_choices(candidates)
    offsets = offsets_of(np.bincount(user, minlength=len(candidates.key)))
    drawing = np.flatnonzero(np.diff(offsets))
    begin, end = offsets[drawing], offsets[drawing + 1]
    running = offsets_of(weights.of(duration))
    ticket = (_luck(candidates)[drawing] * (running[end] - running[begin])).astype(np.int64)
    index_at = candidates.index_at.copy()
    index_at[drawing] = time[first_at_or_after(running[1:], begin, end, running[begin] + ticket + 1)]
    return index_at


def draw_case_dates(candidates: Candidates, case_dates: Ints) -> Ints:
    """Cases' dates are not session starts, so a control that got one would stand out."""
    first = np.searchsorted(case_dates, candidates.history.first_time(), side="left")
    count = np.searchsorted(case_dates, candidates.history.last_time(), side="right") - first
    drawn = np.append(case_dates, NEVER)[first + (_luck(candidates) * np.maximum(count, 0)).astype(np.int64)]
    return np.where(candidates.needs_index & (count > 0), drawn, candidates.index_at)


def _luck(candidates: Candidates) -> Floats:
    return uniform(candidates.key, candidates.design.seed, "index")
