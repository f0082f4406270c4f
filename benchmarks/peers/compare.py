"""Time both engines, plain PySpark and DuckDB from stored events to stored features, and check that they agree.

From the repository's root, one of:

    python -m benchmarks.peers.compare --users 290000 --vocabulary QUERIES.txt.gz
    python -m benchmarks.peers.compare --logs SIMULATED_FOLDER
    python -m benchmarks.peers.compare --study INGESTED_STUDY --only local duckdb
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.measure import Measurement, measured, searchlogs
from benchmarks.peers.agreement import CLASSES, Outcome, agreement, of_peer, of_searchlogs
from benchmarks.peers.rules import LEADS

_PEERS = {"duckdb": "benchmarks.peers.duckdb_sql", "pyspark": "benchmarks.peers.plain_pyspark"}
_CONTENDERS = ["local", "spark", *_PEERS]
_SAME_WORK = [
    "topics.model=none",
    f"features.classes=[{','.join(CLASSES)}]",
    "experiments.common_users=false",
]


def main() -> None:
    arguments = _arguments()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        study = arguments.study or _ingested(arguments, work)
        print(_described(study / "events"), flush=True)
        timings, outcomes = {}, {}
        for name in sorted(set(arguments.only), key=_CONTENDERS.index):
            timings[name], outcomes[name] = _run(name, study, work / name)
            stages = ", ".join(f"{stage} {took:.1f} s" for stage, took in timings[name].stages.items())
            positives = outcomes[name].features.groupby("lead_weeks").size().tolist()
            print(f"{name}: {timings[name]} ({stages})")
            print(
                f"  at leads {list(LEADS)}: positives {positives}, negatives {outcomes[name].negatives}",
                flush=True,
            )

    first, *others = timings
    all_agree = True
    for name in others:
        agrees, account = agreement(outcomes[first], outcomes[name])
        all_agree &= agrees
        print(
            f"{name} takes {timings[name].seconds / timings[first].seconds:.2f}× as long as {first}: {account}"
        )
    sys.exit(0 if all_agree else "The results differ.")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--users", type=int, help="simulate a log of this many users")
    source.add_argument("--logs", type=Path, help="a folder that `searchlogs simulate` wrote")
    source.add_argument(
        "--study", type=Path, help="a study that has been ingested and no more; it is not changed"
    )
    parser.add_argument("--vocabulary", type=Path, help="with --users: background queries, one a line")
    parser.add_argument("--only", nargs="+", choices=_CONTENDERS, default=_CONTENDERS)
    arguments = parser.parse_args()
    if arguments.study and any((arguments.study / "_stages").glob("*")):
        parser.error(
            "--study has results that searchlogs would reuse. Make one with `searchlogs ingest` alone."
        )
    return arguments


def _ingested(arguments: argparse.Namespace, work: Path) -> Path:
    logs = arguments.logs or work / "logs"
    if arguments.logs is None:
        vocabulary = ["--set", f"vocabulary={arguments.vocabulary}"] if arguments.vocabulary else []
        searchlogs("simulate", "--users", arguments.users, *vocabulary, "--out", logs)
    searchlogs("ingest", logs, "--out", work / "ingested")
    return work / "ingested"


def _described(events: Path) -> str:
    """This also brings the files into the page cache, for all contenders alike."""
    with duckdb.connect() as connection:
        stored = connection.read_parquet(str(events / "*.parquet"))
        counts = "count(*), count(DISTINCT user_id), count(query), count(DISTINCT hash(query)), max(url)"
        [(rows, users, queries, distinct, _)] = stored.aggregate(counts).fetchall()
    return (
        f"{rows:,} simulated events of {users:,} users; {distinct / queries:.1%} of the queries are distinct"
    )


def _run(name: str, study: Path, out: Path) -> tuple[Measurement, Outcome]:
    if name in _PEERS:
        return measured([sys.executable, "-m", _PEERS[name], str(study / "events"), str(out)]), of_peer(out)
    shutil.copytree(study, out)
    settings = [word for setting in _SAME_WORK for word in ("--set", setting)]
    return searchlogs("features", "--out", out, "--engine", name, *settings), of_searchlogs(out)


if __name__ == "__main__":
    main()
