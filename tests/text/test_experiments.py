import numpy as np
import pytest

from searchlogs.errors import DataError
from searchlogs.text import Examples, Trial, accuracy_range, cross_validate, obsolescence, sliding_windows
from searchlogs.text.trials import fold_splits, run_trial


@pytest.fixture
def drifting():
    """The two words swap their meanings after 40 of the 60 rows."""
    texts = ["red", "blue"] * 30
    return Examples.of(texts, ["a", "b"] * 20 + ["b", "a"] * 10)


def test_obsolescence_shows_in_time_order_only(drifting):
    result = obsolescence(drifting, ["naive-bayes"], block=20)
    assert [trial.accuracy for trial in result.in_order["naive-bayes"]] == [1, 0]
    assert all(0.2 < trial.accuracy < 0.9 for trial in result.shuffled["naive-bayes"])


def test_windows_learn_from_the_rows_just_before_them(drifting):
    # The test blocks start at rows 15, 25, 35 and 45; the last still learns mostly from before the swap.
    trials = sliding_windows(drifting, ["naive-bayes"], block=10)["naive-bayes"]
    assert [trial.accuracy for trial in trials] == [1, 1, 0.5, 0]
    assert accuracy_range(trials) == (0, 0.625, 1)


def test_too_few_rows_for_the_blocks(drifting):
    with pytest.raises(DataError, match="needs 2,000 labelled rows"):
        obsolescence(drifting, ["svm"])


def test_copies_of_a_text_share_a_fold():
    examples = Examples.of(
        [form.format(n) for form in ("note {}", "NOTE  {}.") for n in range(10)], list("ab") * 10
    )
    splits = fold_splits(examples, 5)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(20))
    assert all(not set(train % 10) & set(test % 10) for train, test in splits)


def test_random_labels_score_at_chance():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"term{word}" for word in rng.integers(400, size=20)) for _ in range(200)]
    trials = cross_validate(Examples.of(texts, list("ab") * 100), ["stack", "esa", "chi2-tree"], folds=3)
    # Three standard errors above one half.
    assert all(Trial.pooled(each).forced_accuracy < 0.61 for each in trials.values())


def test_a_class_missing_from_training_does_not_shift_the_others(notes):
    examples = Examples.of(*notes)
    train, test = np.flatnonzero(examples.codes[:45] > 0), np.arange(45, 60)
    for trial in run_trial(examples, ["bks", "rocchio", "svm"], train, test).values():
        assert trial.right.tolist() == [False, True, True] * 5
