"""Age group, gender and region: as given, or else worked out from what came before the cut-off."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from searchlogs.features.catalogue import AGE_GROUPS, GENDERS, state_feature
from searchlogs.features.estimator import Estimator, hashed_inputs
from searchlogs.features.spans import Spans
from searchlogs.hashing import uniform
from searchlogs.schemas import user_keys
from searchlogs.segments import Bools, Floats, Ints, expand, look_up, starts_run
from searchlogs.tagging.normalise import normalise
from searchlogs.timelines.encoding import short_hashes

ESTIMATED = {"age_group": len(AGE_GROUPS), "gender": len(GENDERS)}
_UNEVEN_P = 0.01


class Given(NamedTuple):
    """One attribute of the users for whom it is known, in order of key."""

    key: Ints
    value: Ints
    probability: Floats

    def take(self, rows: Ints | Bools) -> "Given":
        return Given(self.key[rows], self.value[rows], self.probability[rows])


_NOBODY = Given(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def given_attributes(users: pa.Table) -> dict[str, Given]:
    """From the table of a users file. A state's value is its hash, as in timelines."""
    keys = user_keys(users["user_id"])
    states = normalise(users["state"].combine_chunks())
    columns = {
        "age_group": (users["age_group"], users["age_probability"]),
        "gender": (pc.index_in(users["gender"], pa.array(GENDERS)), users["gender_probability"]),
        "state": (pc.if_else(states.is_valid(), short_hashes(states), None), pa.array(np.ones(len(keys)))),
    }
    order = np.argsort(keys)
    given = {}
    for name, (value, probability) in columns.items():
        everyone = Given(
            keys, np.asarray(value.fill_null(0), np.int64), np.asarray(probability.fill_null(1.0))
        )
        given[name] = everyone.take(order[np.asarray(value.is_valid())[order]])
    return given


def evenly_known(given: Given, keys: Ints, is_case: Bools, seed: int) -> Given:
    """See that neither being known, nor how surely, says anything of the label. Returns `given` itself if so."""
    from scipy.stats import fisher_exact, ks_2samp

    member, place = look_up(given.key, keys)
    cases, others = (given.probability[place[is_case[member] == label]] for label in (True, False))
    if len(cases) and len(others) and ks_2samp(cases, others).pvalue < _UNEVEN_P:
        given = given._replace(probability=np.ones(len(given.key)))
    known = np.bincount(is_case[member], minlength=2)
    total = np.bincount(is_case, minlength=2)
    if not total.all() or fisher_exact([known, total - known]).pvalue >= _UNEVEN_P:
        return given
    # The class that has clearly more loses some at random.
    rate = known / total
    luck = uniform(keys[member], seed, "hidden")
    hidden = luck * rate[is_case[member].astype(np.int64)] >= rate.min()
    return given.take(np.delete(np.arange(len(given.key)), place[hidden]))


@dataclass(frozen=True)
class Demographics:
    given: dict[str, Given] = field(default_factory=dict)
    estimators: dict[str, Estimator] = field(default_factory=dict)

    def estimated_by(self, estimators: dict[str, Estimator]) -> "Demographics":
        return replace(self, estimators=estimators)

    def blocks(
        self, states: tuple[str, ...], periods: Spans, keys: Ints
    ) -> Iterator[tuple[str, Ints, NDArray[Any] | int, NDArray[Any]]]:
        everyone = np.arange(periods.size)
        inputs = (
            hashed_inputs(periods.activity.history, periods.user, periods.end) if self.estimators else None
        )
        known = {}
        for name, classes in ESTIMATED.items():
            chances = np.full((periods.size, classes), np.nan)
            if name in self.estimators:
                chances = self.estimators[name].probabilities(inputs, keys)
            value = np.where(np.isnan(chances[:, 0]), np.nan, chances.argmax(axis=1))
            confidence = chances.max(axis=1)
            known[name], given = self._given(name, keys)
            value[known[name]], confidence[known[name]] = given.value, given.probability
            chances[known[name]] = ((1 - given.probability) / (classes - 1))[:, None]
            chances[known[name], given.value] = given.probability
            table = np.column_stack([value, confidence, chances])
            yield (
                name,
                np.repeat(everyone, classes + 2),
                np.tile(np.arange(classes + 2), periods.size),
                table.ravel(),
            )

        hashes = short_hashes(pa.array(states, pa.string())).astype(np.int64)
        state = _commonest_state(periods, hashes)
        rows, given = self._given("state", keys)
        state[rows] = _place_of(given.value, hashes)
        known["state"] = np.flatnonzero(state >= 0)
        for name, rows in known.items():
            yield f"known__{name}", rows, 0, np.ones(len(rows))
        if states:
            yield (
                state_feature(states[0]),
                known["state"],
                state[known["state"]],
                np.ones(len(known["state"])),
            )

    def _given(self, name: str, keys: Ints) -> tuple[Ints, Given]:
        given = self.given.get(name, _NOBODY)
        rows, place = look_up(given.key, keys)
        return rows, given.take(place)


def _place_of(values: Ints, hashes: Ints) -> Ints:
    """Each value's place among the states, or -1."""
    order = np.argsort(hashes)
    found, place = look_up(hashes[order], values)
    places = np.full(len(values), -1)
    places[found] = order[place]
    return places


def _commonest_state(periods: Spans, hashes: Ints) -> Ints:
    """Where each user searched from most before the cut-off. A tie goes to the first by name."""
    history = periods.activity.history
    commonest = np.full(periods.size, -1)
    if len(hashes) == 0:
        return commonest
    queries, period = expand(history.offsets[periods.user], history.position(periods.end, periods.user))
    seen = history.records["state"][history.row[queries]].astype(np.int64)
    # People seldom move, so there are far fewer runs of one state than queries.
    first = np.flatnonzero(starts_run(period, seen))
    place, length = _place_of(seen[first], hashes), np.diff(first, append=len(seen))
    cells, cell = np.unique((period[first] * len(hashes) + place)[place >= 0], return_inverse=True)
    owner, state = np.divmod(cells, len(hashes))
    ranked = np.lexsort((-np.bincount(cell, length[place >= 0]), owner))
    best = ranked[starts_run(owner[ranked])]
    commonest[owner[best]] = state[best]
    return commonest
