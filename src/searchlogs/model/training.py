"""Cross-validated training that never holds the whole cohort.

The main process fits on every positive, a reweighted sample of negatives, and the negatives that a first model
finds hard. Sampling alone would lose the far tail of the scores, which is what low FPRs measure.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from searchlogs.engine.protocol import Rows
from searchlogs.features.catalogue import Feature
from searchlogs.features.matrix import from_bytes, from_lists, model_inputs, to_bytes
from searchlogs.hashing import uniform
from searchlogs.machine import usable_cores
from searchlogs.model.kinds import KINDS
from searchlogs.model.protocol import Fitted, prior_log_odds
from searchlogs.model.selection import Moments, select
from searchlogs.schemas import FEATURES
from searchlogs.segments import Bools, Floats, Ints, look_up
from searchlogs.settings.study import ModelSettings

# The "fold" of a model that is trained on everyone.
NO_FOLD = -1
_MOST_HARD_SHARE = 0.2
_ROWS = pa.schema([FEATURES.field(name) for name in ("user_key", "indices", "values")])
_HARD_ROWS = pa.schema([("trial", pa.string()), ("place", pa.int64()), ("inputs", pa.binary())])

Folds = tuple[int, ...]


@dataclass(frozen=True)
class Trial:
    """One question put to the data: who takes part, their labels, and the features on offer.

    Its arrays have an entry for each member of the study, in order of key.
    """

    users: Bools
    label: Bools
    fold: NDArray[np.int8]
    # They average 1 in each class.
    weight: Floats
    candidates: Ints
    held_out: Folds

    @property
    def prior(self) -> float:
        return prior_log_odds((self.users & self.label).sum(), (self.users & ~self.label).sum())


class Sample(NamedTuple):
    """Feature rows in the main process, in order of their place among the members."""

    place: Ints
    matrix: sparse.csr_array


class Trained(NamedTuple):
    # By trial, then by held-out fold.
    fitted: dict[str, dict[int, Fitted]]
    sample: Sample


class _Scout(NamedTuple):
    """A quick first model. Negatives that it scores above the bar are hard."""

    fitted: Fitted
    bar: float

    def finds_hard(self, inputs: NDArray[np.float32], columns: Ints) -> Bools:
        return (
            self.fitted.model.evidence(inputs.take(np.searchsorted(columns, self.fitted.columns), axis=1))
            > self.bar
        )


class _Search(NamedTuple):
    """What a task needs to find one trial's hard negatives."""

    unseen: Bools
    columns: Ints
    scouts: list[_Scout]


class _Fitter:
    """One trial's rows in the main process, with just the columns that its models read."""

    def __init__(
        self,
        trial: Trial,
        drawn: Bools,
        sample: Sample,
        moments: Moments,
        catalogue: Sequence[Feature],
        settings: ModelSettings,
    ) -> None:
        self.trial, self.drawn, self.settings = trial, drawn, settings
        self.rate = _sampling_rate(trial, settings)
        # Every negative must face every scout, so there are two, not one for each fold. A fold's scout is
        # blind to the half of the folds that it is in.
        halves = [
            tuple(half.tolist()) for half in np.array_split([f for f in trial.held_out if f != NO_FOLD], 2)
        ]
        self.scout_of = {
            fold: halves[fold in halves[1]]
            for fold in trial.held_out
            if self.rate < 1 and settings.hard_negatives
        }
        self.scouts: dict[Folds, _Scout] = {}
        self.selections = {
            folds: select(*moments.z_scores(folds), catalogue, trial.candidates, settings.max_features)
            for folds in {*((fold,) for fold in trial.held_out), *self.scout_of.values()}
        }
        self.columns = np.unique(np.concatenate([each.columns for each in self.selections.values()]))
        rows = np.flatnonzero(drawn[sample.place])
        self.place, self.inputs = sample.place[rows], model_inputs(sample.matrix, self.columns)[rows]

    def scout(self) -> None:
        settings = self.settings
        quick = {"trees": max(1, settings.trees // 4), "learning_rate": min(1, settings.learning_rate * 3)}
        hard_share = min(_MOST_HARD_SHARE, settings.hard_negatives / self.trial.users.sum())
        for folds in set(self.scout_of.values()):
            fitted = self._fit(folds, self.trial.label[self.place], settings.model_copy(update=quick))
            negatives = ~self.trial.label[self.place] & ~np.isin(self.trial.fold[self.place], folds)
            evidence = fitted.model.evidence(
                self.inputs[np.ix_(negatives, np.searchsorted(self.columns, fitted.columns))]
            )
            self.scouts[folds] = _Scout(
                fitted, float(np.quantile(evidence, 1 - hard_share)) if len(evidence) else np.inf
            )

    def add(self, hard: pa.Table) -> None:
        place = np.concatenate([self.place, hard["place"].to_numpy()])
        order = np.argsort(place)
        self.place = place[order]
        self.inputs = np.vstack([self.inputs, from_bytes(hard["inputs"], len(self.columns))])[order]

    def fit(self, fold: int) -> Fitted:
        certain = self.trial.label[self.place]
        if self.scouts:
            certain = certain | self.scouts[self.scout_of[fold]].finds_hard(self.inputs, self.columns)
        return self._fit((fold,), certain, self.settings)

    def _fit(self, held_out: Folds, certain: Bools, settings: ModelSettings) -> Fitted:
        """`certain` rows are here whatever their luck, so each stands for itself alone."""
        selection = self.selections[held_out]
        used = (certain | self.drawn[self.place]) & ~np.isin(self.trial.fold[self.place], held_out)
        inputs = self.inputs[used].take(np.searchsorted(self.columns, selection.columns), axis=1)
        weight = np.where(certain[used], 1, 1 / self.rate) * self.trial.weight[self.place[used]]
        label = self.trial.label[self.place[used]]
        return Fitted(selection.columns, KINDS[settings.kind].fit(inputs, label, weight, selection, settings))


def train(
    features: Rows,
    keys: Ints,
    trials: dict[str, Trial],
    catalogue: Sequence[Feature],
    settings: ModelSettings,
    seed: int,
) -> Trained:
    """Two passes over `features` serve every trial and fold. No held-out label reaches its fold's model."""
    luck = uniform(keys, seed, "sample")
    drawn = {name: t.users & (t.label | (luck < _sampling_rate(t, settings))) for name, t in trials.items()}
    sampled = keys[np.logical_or.reduce(list(drawn.values()))]
    table = features.map(partial(_rows_of, sampled)).collect(_ROWS).sort_by("user_key")
    sample = Sample(np.searchsorted(keys, table["user_key"].to_numpy()), from_lists(table, len(catalogue)))

    fitters = {}
    # Trials that differ only in their candidates share one set of sums.
    sums: dict[bytes, Moments] = {}
    for name, trial in trials.items():
        rows = np.flatnonzero(drawn[name][sample.place])
        place = sample.place[rows]
        label, fold, weight = trial.label[place], trial.fold[place], trial.weight[place]
        identity = b"".join(each.tobytes() for each in (rows, label, fold, weight))
        if identity not in sums:
            sums[identity] = Moments(sample.matrix, rows, label, fold, weight)
        fitters[name] = _Fitter(trial, drawn[name], sample, sums[identity], catalogue, settings)

    # Each fit keeps to one thread, so that its sums do not depend on the machine's cores.
    with threadpool_limits(1), ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(_Fitter.scout, fitters.values()))
        searches = {
            name: _Search(fitter.trial.users & ~fitter.drawn, fitter.columns, list(fitter.scouts.values()))
            for name, fitter in fitters.items()
            if fitter.scouts
        }
        if searches:
            hard = features.map(partial(_hard_rows, keys, searches, len(catalogue))).collect(_HARD_ROWS)
            for name in searches:
                fitters[name].add(hard.filter(pc.field("trial") == name))
        fits = {
            name: {fold: pool.submit(fitters[name].fit, fold) for fold in t.held_out}
            for name, t in trials.items()
        }
        fitted = {
            name: {fold: fit.result() for fold, fit in by_fold.items()} for name, by_fold in fits.items()
        }
    return Trained(fitted, sample)


def _sampling_rate(trial: Trial, settings: ModelSettings) -> float:
    return min(1.0, settings.sampled_negatives / int(trial.users.sum()))


def _rows_of(keys: Ints, features: pa.Table) -> Iterator[pa.Table]:
    yield features.take(look_up(keys, features["user_key"].to_numpy())[0])


def _hard_rows(
    keys: Ints, searches: dict[str, _Search], width: int, features: pa.Table
) -> Iterator[pa.Table]:
    rows, place = look_up(keys, features["user_key"].to_numpy())
    columns = np.unique(np.concatenate([search.columns for search in searches.values()]))
    all_inputs = model_inputs(from_lists(features, width), columns)
    for name, search in searches.items():
        unseen = np.flatnonzero(search.unseen[place])
        inputs = all_inputs.take(np.searchsorted(columns, search.columns), axis=1)[rows[unseen]]
        hard = np.logical_or.reduce([scout.finds_hard(inputs, search.columns) for scout in search.scouts])
        yield pa.table(
            [pa.repeat(name, hard.sum()), place[unseen[hard]], to_bytes(inputs[hard])], names=_HARD_ROWS.names
        )
