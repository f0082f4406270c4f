"""Cross-validate the text methods, and scikit-learn's tf-idf with LinearSVC, on the same folds.

Each CSV file has `text` and `label` columns. With several files, the figures are means over the files, and
the t-tests pair methods by file, as Thenmozhi et al. do. With one, they pair them by fold.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from searchlogs.text.comparison import compare
from searchlogs.text.examples import Examples
from searchlogs.text.names import TREES, Method
from searchlogs.text.trials import MAJORITY, Trial, fold_splits, run_trials

PEERS = {"scikit-learn": False, "scikit-learn, sublinear": True}
FIGURES = ("accuracy", "coverage", "forced_accuracy", "macro_f1", "size")


def evaluate(path: str, methods: list[str], folds: int, seed: int) -> dict[str, list[Trial]]:
    table = pd.read_csv(path)
    examples = Examples.of(table["text"], table["label"])
    splits = fold_splits(examples, folds, seed)
    trials = run_trials(examples, [*methods, MAJORITY], splits)
    for name, sublinear in PEERS.items():
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=sublinear), LinearSVC(random_state=0))
        for train, test in splits:
            guesses = peer.fit(examples.texts[train], examples.codes[train]).predict(examples.texts[test])
            trials.setdefault(name, []).append(Trial(examples.codes[test], guesses, np.ones(len(test), bool)))
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--methods", nargs="+", choices=list(Method), default=list(Method))
    given = parser.parse_args()
    results = [evaluate(path, given.methods, given.folds, given.seed) for path in given.files]
    by_file = {method: [Trial.pooled(result[method]) for result in results] for method in results[0]}
    rows = [
        (name, *(getattr(each, figure) for figure in FIGURES)) for name in by_file for each in by_file[name]
    ]
    table = pd.DataFrame(rows, columns=["method", *FIGURES]).groupby("method", sort=False).mean()
    print(table.round(4).to_string())
    paired = by_file if len(results) > 1 else results[0]
    for first, second in (TREES, *((peer, Method.STACK) for peer in PEERS)):
        if first in paired and second in paired:
            print(f"{first}, then {second}:", compare(paired[first], paired[second]))
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
