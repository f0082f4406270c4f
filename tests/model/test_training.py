import tracemalloc
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from searchlogs.engine.local.engine import LocalEngine
from searchlogs.engine.protocol import Source
from searchlogs.features.catalogue import Feature
from searchlogs.features.matrix import model_inputs, to_lists
from searchlogs.model.held_out import FoldModels, held_out_scores
from searchlogs.model.training import NO_FOLD, Trial, train
from searchlogs.settings.study import ModelSettings


class Cohort:
    """Three folds over a feature matrix."""

    def __init__(self, matrix, label, **settings):
        users, self.width = matrix.shape
        self.matrix = sparse.csr_array(matrix, dtype=np.float32)
        keys = np.arange(users)
        table = pa.table(
            {"user_id": pa.array(keys).cast(pa.string()), "user_key": keys, **to_lists(self.matrix)}
        )
        self.frame = LocalEngine(ExitStack()).read(
            [Source(0, lambda: [table[: users // 2], table[users // 2 :]])]
        )
        self.keys = keys
        self.trial = Trial(
            np.ones(users, bool), label, keys % 3, np.ones(users), np.arange(self.width), (0, 1, 2)
        )
        self.catalogue = [Feature(f"f{column}", "SearchHistory", "") for column in range(self.width)]
        self.settings = ModelSettings(**settings)

    def trees(self, **changes):
        trials = {"score": replace(self.trial, **changes)}
        return train(self.frame, self.keys, trials, self.catalogue, self.settings, seed=0).fitted["score"]

    def scores(self):
        models = {"score": FoldModels(self.trees(), self.trial.prior, self.trial.users, self.trial.fold)}
        return held_out_scores(self.frame, self.keys, models, {}, self.width)["score"].to_numpy()


def shifted(users, positives, width=6, shift=1.5):
    label = np.arange(users) < positives
    return np.random.default_rng(0).normal(size=(users, width)) + shift * np.outer(
        label, np.arange(width) < 3
    ), label


def test_50_positives_in_150_000_rows_give_scores_that_rank():
    matrix, label = shifted(150_000, 50)
    scores = Cohort(matrix, label).scores()
    assert roc_auc_score(label, scores) > 0.85
    assert 0 < scores.min() < scores.max() < 1


def test_a_flag_held_by_30_of_3_million_users_is_used():
    users = 3_000_000
    holders = np.r_[0:25, 2_000_000:2_000_005]
    flag = sparse.csr_array((np.ones(30), (holders, np.zeros(30, int))), (users, 1))
    trees = Cohort(flag, np.arange(users) < 1000).trees(held_out=(NO_FOLD,))[NO_FOLD]
    without, with_flag = trees.model.evidence(np.array([[0], [1]], np.float32))
    assert with_flag - without > np.log(100)


def test_memory_follows_the_non_zeros():
    matrix = sparse.random_array((20_000, 50_000), density=1e-4, rng=0)
    cohort = Cohort(matrix, np.arange(20_000) < 100, trees=5)
    tracemalloc.start()
    cohort.trees()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # Dense, these features would take 4 GB.
    assert peak < 200e6


def test_flipping_a_folds_labels_does_not_change_its_model():
    matrix, label = shifted(6000, 150, width=30)
    cohort = Cohort(matrix, label, sampled_negatives=1000, hard_negatives=300, max_features=10, trees=20)
    before, after = cohort.trees(), cohort.trees(label=label ^ (cohort.trial.fold == 0))
    assert (after[0].model.text, after[0].columns.tolist()) == (
        before[0].model.text,
        before[0].columns.tolist(),
    )
    assert after[1].model.text != before[1].model.text


def test_sampling_with_hard_negatives_keeps_scores_calibrated():
    matrix, label = shifted(60_000, 600)
    scores = Cohort(matrix, label, sampled_negatives=3000, hard_negatives=3000).scores()
    assert scores.mean() == pytest.approx(0.01, rel=0.2)


def test_a_stored_zero_is_not_read_as_absent():
    matrix = sparse.csr_array((np.zeros(1, np.float32), ([0], [0])), (2, 1))
    stored, absent = model_inputs(matrix, np.array([0]))[:, 0]
    assert stored > 1e-35
    assert absent == 0


def test_weights_keep_a_model_from_learning_what_they_balance():
    # The flag is three times as common in cases, and the weights undo just that.
    label, flag = np.arange(2000) < 1000, np.r_[np.arange(1000) < 750, np.arange(1000) < 250]
    cohort, weight = Cohort(flag[:, None] * 1.0, label), np.where(label == flag, 2 / 3, 2)
    for weights, odds in ((np.ones(2000), 9), (weight, 1)):
        fitted = cohort.trees(weight=weights, held_out=(NO_FOLD,))[NO_FOLD]
        assert np.exp(np.ptp(fitted.model.evidence(np.array([[0], [1]], np.float32)))) == pytest.approx(
            odds, rel=0.1
        )
