"""Cross-validate every method, and scikit-learn's tf-idf with LinearSVC, on the same folds.

Usage: python benchmarks/text_accuracy.py FOLDS FILE... Each CSV file has `text` and `label` columns.
With several files, the figures are means over the files, and the two trees are compared as in
Thenmozhi et al., with one pair per file.
"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from searchlogs.text.comparison import compare, overlap
from searchlogs.text.examples import Examples
from searchlogs.text.names import SINGLES, Method
from searchlogs.text.trials import MAJORITY, Trial, fold_splits, run_trials


def evaluate(path: str, folds: int) -> dict[str, Trial]:
    table = pd.read_csv(path)
    examples = Examples.of(table["text"], table["label"])
    splits = fold_splits(examples, folds)
    trials = run_trials(examples, [*Method, MAJORITY], splits)
    for train, test in splits:
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
        guesses = peer.fit(examples.texts[train], examples.codes[train]).predict(examples.texts[test])
        trial = Trial(examples.codes[test], guesses, np.ones(len(test), bool))
        trials.setdefault("scikit-learn", []).append(trial)
    return {method: Trial.pooled(each) for method, each in trials.items()}


def main(folds: int, paths: list[str]) -> None:
    results = [evaluate(path, folds) for path in paths]
    trials = {method: [result[method] for result in results] for method in results[0]}
    figures = ("accuracy", "coverage", "forced_accuracy", "macro_f1", "size")
    rows = [(method, *(getattr(t, name) for name in figures)) for method in trials for t in trials[method]]
    print(pd.DataFrame(rows, columns=["method", *figures]).groupby("method", sort=False).mean().round(4))
    print("tree, then chi2-tree:", compare(trials[Method.TREE], trials[Method.CHI2_TREE]))
    print("scikit-learn, then stack:", compare(trials["scikit-learn"], trials[Method.STACK]))
    print(pd.DataFrame(overlap({single: trials[single] for single in SINGLES})).T.round(3))
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
