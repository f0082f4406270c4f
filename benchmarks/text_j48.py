"""Compare C45 with the trees that Weka's J48 printed for the same matrices.

Usage: python benchmarks/text_j48.py FOLDER, which holds pairs of NAME.arff.gz and NAME.j48.txt.
"""

import gzip
import re
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from searchlogs.text.tree import C45

BRANCH = re.compile(r"^((?:\|   )*)(\S+) (<=|>) ([\d.]+)(?:: (\d+) \(.*\))?$", re.MULTILINE)


def read_arff(path: Path) -> tuple[list[str], NDArray[np.int64]]:
    header, rows = gzip.decompress(path.read_bytes()).decode().split("@data\n")
    return re.findall(r'@attribute "(.*)" numeric', header), np.loadtxt(rows.splitlines(), int, delimiter=",")


def j48_predictions(printed: str, names: list[str], X: NDArray[np.int64]) -> NDArray[np.int64]:
    lone_leaf = re.search(r"^: (\d+) \(", printed, re.MULTILINE)
    predictions = np.full(len(X), int(lone_leaf[1]) if lone_leaf else -1)
    reaching = {0: np.ones(len(X), bool)}
    for bars, name, operator, threshold, label in BRANCH.findall(printed):
        depth = bars.count("|")
        passes = (X[:, names.index(name)] <= float(threshold)) == (operator == "<=")
        reaching[depth + 1] = reaching[depth] & passes
        if label:
            predictions[reaching[depth + 1]] = int(label)
    return predictions


def main(folder: Path) -> None:
    print(
        "| Matrix | Rows × columns | Same prediction | Nodes | J48's nodes | Fit, CPU s |\n"
        + "|---" * 6
        + "|"
    )
    for path in sorted(folder.glob("*.arff.gz")):
        name = path.name.removesuffix(".arff.gz")
        names, table = read_arff(path)
        X, y = table[:, :-1], table[:, -1]
        printed = (folder / f"{name}.j48.txt").read_text()
        started = time.process_time()
        tree = C45().fit(sparse.csr_array(X), y)
        seconds = time.process_time() - started
        same = np.mean(tree.predict(X) == j48_predictions(printed, names, X))
        [size] = re.findall(r"Size of the tree :\s+(\d+)", printed)
        print(f"| {name} | {len(X)} × {len(names)} | {same:.1%} | {tree.size_} | {size} | {seconds:.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
