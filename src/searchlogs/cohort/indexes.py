"""Index dates for users who have none: the moment that stands in for a diagnosis."""

from dataclasses import dataclass

import numpy as np

from searchlogs.cohort.screening import Candidates
from searchlogs.hashing import uniform
from searchlogs.segments import DAY, NEVER, WEEK, Floats, Ints, first_at_or_after, offsets_of

_POSITIVES_PER_BIN = 20
# Of durations, and of dates, whose news changes by the week.
_MAX_BINS = (12, 40)
_FITTING_ROUNDS = 30
_FEWEST_LATE_CASES = 10
# Durations and dates that no positive has are a last resort, and no bin may outweigh another without limit.
_LEAST_WEIGHT = 1e-4
# Weights are whole numbers so that sums are exact, whichever users share a batch.
_WEIGHT_UNITS = 1 << 30
_SPAN_STEPS, _MOST_CORRECTION = 48, 4


@dataclass(frozen=True)
class IndexWeights:
    """How readily a session start is drawn: a factor for the lookup duration that it leaves, times one for its date."""

    duration_edges: Floats
    date_edges: Floats
    # By the duration's bin and the date's.
    weights: Ints

    def of(self, durations: Ints, times: Ints) -> Ints:
        return self.weights[_bin(self.duration_edges, durations), _bin(self.date_edges, times)]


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


def calibrate(positives: tuple[Ints, Ints], user: Ints, offered: tuple[Ints, Ints]) -> IndexWeights:
    """Fit the factors under which these users' draws follow the positives', by proportional fitting.

    `positives` and `offered` each give durations, and then times.
    """
    edges = [_edges(values, most) for values, most in zip(positives, _MAX_BINS, strict=True)]
    targets = [
        np.bincount(_bin(at, values), minlength=len(at) + 1) / len(values)
        for at, values in zip(edges, positives, strict=True)
    ]
    # Sessions of one user in the same two bins are alike, and in this order sums do not depend on batches.
    sizes = (len(edges[0]) + 1, len(edges[1]) + 1)
    _, first, row = np.unique(user, return_index=True, return_inverse=True)
    staying = _likeness(positives[1] - positives[0], (offered[1] - offered[0])[first])
    cells, count = np.unique(
        (row * sizes[0] + _bin(edges[0], offered[0])) * sizes[1] + _bin(edges[1], offered[1]),
        return_counts=True,
    )
    row, bins = cells // (sizes[0] * sizes[1]), [cells // sizes[1] % sizes[0], cells % sizes[1]]

    factors = [np.maximum(target / target.max(), _LEAST_WEIGHT) for target in targets]
    for _ in range(_FITTING_ROUNDS if len(row) else 0):
        for factor, own, target in zip(factors, bins, targets, strict=True):
            chance = count * factors[0][bins[0]] * factors[1][bins[1]]
            drawn = np.bincount(own, chance * (staying / np.bincount(row, chance))[row], len(factor))
            is_offered = drawn > 0
            factor[is_offered] *= target[is_offered] / drawn[is_offered]
            factor[:] = np.clip(factor / max(factor[is_offered].max(), _LEAST_WEIGHT), _LEAST_WEIGHT, 1)
    return IndexWeights(edges[0], edges[1], np.ceil(np.outer(*factors) * _WEIGHT_UNITS).astype(np.int64))


def _likeness(positives: Ints, starts: Ints) -> Floats:
    """Each user's share of the negatives that matching will keep, going by when their lookup period starts.

    No draw can move that date. Fitting the factors to all negatives would leave matching much more to remove.
    """
    edges = np.quantile(positives, np.linspace(0, 1, np.clip(len(positives) // 50, 1, 10) + 1)[1:-1])
    own = _bin(edges, starts)
    shares: Floats = (
        np.bincount(_bin(edges, positives), minlength=len(edges) + 1)[own] / np.bincount(own)[own]
    )
    return shares / max(shares.sum(), 1e-12)


def _edges(values: Ints, most: int) -> Floats:
    """Quantiles follow where positives crowd. Even steps find where they stop, as winter's do in spring."""
    steps = np.linspace(0, 1, np.clip(len(values) // _POSITIVES_PER_BIN, 1, most) + 1)
    edges: Floats = np.union1d(np.quantile(values, steps), values.min() + steps[1:-1] * np.ptp(values))
    return np.concatenate([edges[:1] - DAY, edges[1:-1], edges[-1:] + DAY])


def _bin(edges: Floats, values: Ints) -> Ints:
    return np.searchsorted(edges, values, side="right")


def draw_session_starts(candidates: Candidates, weights: IndexWeights) -> Ints:
    user, time, duration = session_choices(candidates)
    offsets = offsets_of(np.bincount(user, minlength=len(candidates.key)))
    drawing = np.flatnonzero(np.diff(offsets))
    begin, end = offsets[drawing], offsets[drawing + 1]
    running = offsets_of(weights.of(duration, time))
    ticket = (_luck(candidates)[drawing] * (running[end] - running[begin])).astype(np.int64)
    index_at = candidates.index_at.copy()
    index_at[drawing] = time[first_at_or_after(running[1:], begin, end, running[begin] + ticket + 1)]
    return index_at


def draw_corrections(candidates: Candidates, weights: IndexWeights) -> Floats:
    """The mean weight of each user's sessions, over that of the time which they span.

    Everyone draws one index, however few of their sessions fall in the favoured weeks. Those with few are thus
    overdrawn, and negatives would seem quiet just before their cut-off. Keeping users in this proportion undoes that.
    """
    history, size = candidates.history, len(candidates.key)
    settings = candidates.design.settings
    user, time, duration = session_choices(candidates)
    sessions = np.bincount(history.user_of(np.flatnonzero(history.starts_session)), minlength=size)
    drawing = np.unique(user)
    found = np.bincount(user, weights.of(duration, time), size)[drawing] / sessions[drawing]

    first, last = history.first_time()[drawing], history.last_time()[drawing]
    times = np.linspace(first, last, _SPAN_STEPS + 1, axis=1, dtype=np.int64)[:, 1:]
    durations = times - settings.lead_weeks[0] * WEEK - candidates.origin[drawing, None]
    expected = (weights.of(durations, times) * (durations >= settings.min_lookup_days * DAY)).mean(axis=1)
    corrections = np.ones(size)
    corrections[drawing] = np.clip(found / np.maximum(expected, 1), 1 / _MOST_CORRECTION, _MOST_CORRECTION)
    return corrections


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
