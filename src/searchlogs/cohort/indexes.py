"""Index dates for users who have none: the moment that stands in for a diagnosis."""

from dataclasses import dataclass

import numpy as np

from searchlogs.cohort.screening import Candidates
from searchlogs.hashing import uniform
from searchlogs.segments import DAY, NEVER, WEEK, Floats, Ints, first_at_or_after, offsets_of

_POSITIVES_PER_BIN = 15
_MAX_BINS = 24
_FITTING_ROUNDS = 60
_FEWEST_LATE_CASES = 10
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


def case_date_choices(candidates: Candidates) -> tuple[Ints, Ints, Ints, Ints]:
    """The cases' dates in order and, for each user, the first that is open to them, and how many from there on
    fall within their history and after it."""
    labels, history = candidates.design.labels, candidates.history
    dates = np.zeros(0, np.int64) if labels is None else np.sort(labels.index_at[labels.is_case])
    first = np.searchsorted(dates, history.first_time(), side="left")
    end = np.maximum(np.searchsorted(dates, history.last_time(), side="right"), first)
    return dates, first, end - first, len(dates) - end


def late_date_weight(within: Ints, after: Ints, late_cases: int) -> float:
    """How readily a control draws a date after its last query, beside one within its history.

    Where many cases' dates lie after their last query, only cases would fall silent before the cut-off. This
    is the weight under which the cases themselves would have drawn such a date as often as they have one.
    """
    if late_cases < _FEWEST_LATE_CASES:
        return 0.0
    weights = np.geomspace(_LEAST_WEIGHT, 1 / _LEAST_WEIGHT, 400)
    expected = [(weight * after / (within + weight * after)).sum() for weight in weights]
    return float(np.interp(late_cases, expected, weights))


def draw_case_dates(candidates: Candidates, late_weight: float) -> Ints:
    """Cases' dates are not session starts, so a control that got one would stand out."""
    dates, first, within, after = case_date_choices(candidates)
    total = within + late_weight * after
    ticket = _luck(candidates) * total
    offset = np.minimum(ticket, within) + np.maximum(ticket - within, 0) / (late_weight or 1)
    drawn = np.append(dates, NEVER)[first + offset.astype(np.int64)]
    return np.where(candidates.needs_index & (total > 0), drawn, candidates.index_at)


def _luck(candidates: Candidates) -> Floats:
    return uniform(candidates.key, candidates.design.seed, "index")
