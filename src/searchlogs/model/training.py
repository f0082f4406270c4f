"""Cross-validated training that never holds the whole cohort.

The driver fits on every positive, a reweighted sample of negatives, and the negatives that a first model
finds hard. Sampling alone would lose the far tail of the scores, which is what low FPRs measure.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from searchlogs.features.catalogue import Feature
from searchlogs.features.matrix import from_lists, model_inputs, to_lists
from searchlogs.frames import map_batches
from searchlogs.hashing import uniform
from searchlogs.model.boosting import Trees, fit_trees, prior_log_odds
from searchlogs.model.selection import Moments, Selection, select
from searchlogs.segments import Bools, Floats, Ints, look_up
from searchlogs.settings.study import ModelSettings
from searchlogs.tables import FEATURES

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# The "fold" of a model that is trained on everyone.
NO_FOLD = -1
_MOST_HARD_SHARE = 0.2
_ROWS = pa.schema([FEATURES.field(name) for name in ("user_key", "indices", "values")])


@dataclass(frozen=True)
class Roster:
    """Users in order of key. Trials describe them with arrays in the same order."""

    key: Ints
    fold: Ints
    folds: int


@dataclass(frozen=True)
class Trial:
    """One question put to the data: who takes part, their labels, and the features on offer."""

    users: Bools
    label: Bools
    candidates: Ints
    held_out: tuple[int, ...]

    @property
    def prior(self) -> float:
        return prior_log_odds((self.users & self.label).sum(), (self.users & ~self.label).sum())


class Rows(NamedTuple):
    """Feature rows on the driver, in order of their place in the roster."""

    place: Ints
    matrix: sparse.csr_array


class Trained(NamedTuple):
    # By trial, then by held-out fold.
    trees: dict[str, dict[int, Trees]]
    sample: Rows


class _Scout(NamedTuple):
    """A quick first model. Negatives that it scores above the bar are hard."""

    trees: Trees
    bar: float


def train(
    features: "DataFrame",
    roster: Roster,
    trials: dict[str, Trial],
    catalogue: Sequence[Feature],
    settings: ModelSettings,
    seed: int,
) -> Trained:
    """Two passes over `features` serve every trial and fold. No held-out label reaches its fold's model."""
    luck = uniform(roster.key, seed, "sample")
    rates = {name: min(1, settings.sampled_negatives / trial.users.sum()) for name, trial in trials.items()}
    drawn = {name: trial.users & (trial.label | (luck < rates[name])) for name, trial in trials.items()}
    in_sample = np.logical_or.reduce(list(drawn.values()))
    sample = _collect(
        map_batches(features, partial(_rows_of, roster.key[in_sample]), _ROWS), roster, catalogue
    )

    selections = _select_features(sample, roster, trials, drawn, catalogue, settings)
    columns = np.unique(np.concatenate([selection.columns for selection in selections.values()]))
    place, inputs = sample.place, model_inputs(sample.matrix, columns)

    def training_rows(name: str, fold: int) -> tuple[Ints, NDArray[np.float32]]:
        rows = np.flatnonzero(trials[name].users[place] & (roster.fold[place] != fold))
        return place[rows], inputs[:, np.searchsorted(columns, selections[name, fold].columns)][rows]

    def fit(name: str, fold: int, scout: _Scout | None, settings: ModelSettings) -> Trees:
        users, values = training_rows(name, fold)
        label = trials[name].label[users]
        certain = label if scout is None else label | (scout.trees.evidence(values) > scout.bar)
        used = certain | drawn[name][users]
        weight = np.where(certain, 1, 1 / rates[name])
        return fit_trees(values[used], label[used], weight[used], selections[name, fold], settings)

    def first_look(name: str, fold: int) -> _Scout:
        quick = {"trees": max(1, settings.trees // 4), "learning_rate": min(1, settings.learning_rate * 3)}
        trees = fit(name, fold, None, settings.model_copy(update=quick))
        users, values = training_rows(name, fold)
        negatives = trees.evidence(values[drawn[name][users] & ~trials[name].label[users]])
        hard_share = min(_MOST_HARD_SHARE, settings.hard_negatives / trials[name].users.sum())
        return _Scout(trees, float(np.quantile(negatives, 1 - hard_share)) if len(negatives) else np.inf)

    # Each fit keeps to one thread, so that its sums do not depend on the machine's cores.
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        sampled = [job for job in selections if rates[job[0]] < 1 and settings.hard_negatives]
        scouts = dict(zip(sampled, pool.map(lambda job: first_look(*job), sampled), strict=True))
        if scouts:
            unseen = {name: trials[name].users & ~in_sample for name, _ in scouts}
            work = partial(_hard_rows, roster, unseen, scouts, columns, len(catalogue))
            hard = _collect(map_batches(features, work, _ROWS), roster, catalogue)
            place = np.concatenate([place, hard.place])
            order = np.argsort(place)
            place, inputs = place[order], np.vstack([inputs, model_inputs(hard.matrix, columns)])[order]
        fitted = pool.map(lambda job: fit(job[0], job[1], scouts.get(job), settings), selections)
        trees: dict[str, dict[int, Trees]] = {name: {} for name in trials}
        for (name, fold), result in zip(selections, fitted, strict=True):
            trees[name][fold] = result
    return Trained(trees, sample)


def _select_features(
    sample: Rows,
    roster: Roster,
    trials: dict[str, Trial],
    drawn: dict[str, Bools],
    catalogue: Sequence[Feature],
    settings: ModelSettings,
) -> dict[tuple[str, int], Selection]:
    selections = {}
    # Trials that differ only in their candidates share one set of sums.
    sums: dict[bytes, Moments] = {}
    for name, trial in trials.items():
        rows = np.flatnonzero(drawn[name][sample.place])
        label, fold = trial.label[sample.place[rows]], roster.fold[sample.place[rows]]
        identity = rows.tobytes() + label.tobytes()
        if identity not in sums:
            sums[identity] = Moments(sample.matrix, rows, label, fold, roster.folds)
        for held_out in trial.held_out:
            z, positives = sums[identity].z_scores(held_out)
            selections[name, held_out] = select(
                z, positives, catalogue, trial.candidates, settings.max_features
            )
    return selections


def _collect(frame: "DataFrame", roster: Roster, catalogue: Sequence[Feature]) -> Rows:
    table = frame.toArrow().sort_by("user_key")
    return Rows(np.searchsorted(roster.key, table["user_key"].to_numpy()), from_lists(table, len(catalogue)))


def _rows_of(keys: Ints, features: pa.Table) -> Iterator[pa.Table]:
    yield features.take(look_up(keys, features["user_key"].to_numpy())[0])


def _hard_rows(
    roster: Roster,
    unseen: dict[str, Bools],
    scouts: dict[tuple[str, int], _Scout],
    columns: Ints,
    width: int,
    features: pa.Table,
) -> Iterator[pa.Table]:
    rows, place = look_up(roster.key, features["user_key"].to_numpy())
    matrix = from_lists(features, width)[rows]
    inputs = model_inputs(matrix, columns)
    hard = np.zeros(len(rows), np.bool_)
    for (name, fold), scout in scouts.items():
        open_ = np.flatnonzero(unseen[name][place] & (roster.fold[place] != fold) & ~hard)
        evidence: Floats = scout.trees.evidence(
            inputs[np.ix_(open_, np.searchsorted(columns, scout.trees.columns))]
        )
        hard[open_[evidence > scout.bar]] = True
    # Only the chosen columns go back to the driver.
    chosen = matrix[np.flatnonzero(hard)][:, columns]
    narrow = sparse.csr_array(
        (chosen.data, columns[chosen.indices], chosen.indptr), shape=(hard.sum(), width)
    )
    yield pa.table({"user_key": roster.key[place[hard]], **to_lists(narrow)})
