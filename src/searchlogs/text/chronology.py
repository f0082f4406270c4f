"""Gatta et al.'s experiments on texts in time order: obsolescence (§3.2) and sliding windows (§3.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchlogs.errors import DataError, UsageError
from searchlogs.text.base import Ints
from searchlogs.text.examples import Examples
from searchlogs.text.trials import Trial, run_trial, run_trials


@dataclass(frozen=True)
class Obsolescence:
    """Each method's trials on blocks 2, 3 and so on, having learnt from block 1."""

    in_order: dict[str, list[Trial]]
    shuffled: dict[str, list[Trial]]


def obsolescence(
    examples: Examples, methods: Sequence[str], block: int = 1000, seed: int = 0
) -> Obsolescence:
    """`examples` run from oldest to newest. Rows after the last whole block are left out.

    The control repeats the experiment on shuffled rows, where any trend is chance.
    """
    _require_rows(examples, block, 2 * block)
    rows = np.arange(len(examples) // block * block)
    shuffled = np.random.default_rng(seed).permutation(rows)
    return Obsolescence(*(_later_blocks(examples, methods, order, block) for order in (rows, shuffled)))


def sliding_windows(examples: Examples, methods: Sequence[str], block: int = 1000) -> dict[str, list[Trial]]:
    """Learn from a block and a half and test on the next block, then move on by one block.

    Ensembles measure their members on a third of those training rows: the paper's 1,000, 500 and 1,000.
    """
    learnt = block + block // 2
    _require_rows(examples, block, learnt + block)
    starts = range(learnt, len(examples) - block + 1, block)
    splits = [(np.arange(start - learnt, start), np.arange(start, start + block)) for start in starts]
    return run_trials(examples, methods, splits)


def accuracy_range(trials: Sequence[Trial]) -> tuple[float, float, float]:
    """The minimum, mean and maximum accuracy of the trials that answered any row."""
    accuracies = [trial.accuracy for trial in trials if trial.coverage] or [float("nan")]
    return min(accuracies), float(np.mean(accuracies)), max(accuracies)


def _later_blocks(
    examples: Examples, methods: Sequence[str], rows: Ints, block: int
) -> dict[str, list[Trial]]:
    blocks = np.arange(len(rows) - block).reshape(-1, block)
    return {
        method: [Trial(trial.truth[part], trial.guesses[part], trial.answered[part]) for part in blocks]
        for method, trial in run_trial(examples, methods, rows[:block], rows[block:]).items()
    }


def _require_rows(examples: Examples, block: int, needed: int) -> None:
    if block < 2:
        raise UsageError("A block needs at least 2 rows.")
    if len(examples) < needed:
        raise DataError(
            f"With blocks of {block:,} rows this experiment needs {needed:,} labelled rows, and there are "
            f"{len(examples):,}. Choose a smaller block size."
        )
