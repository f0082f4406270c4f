"""Time each stage through the command line on simulated logs of given sizes, with peak memory.

python -m benchmarks.stages 1 10
python -m benchmarks.stages 3 30 --until features --vocabulary QUERIES.txt.gz
python -m benchmarks.stages 10 --until features --skew
"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.measure import searchlogs

EVENTS_PER_USER = 175
_HEAVY_USER_ROWS = 5_000_000


def simulated(folder: Path, millions: float, vocabulary: Path | None, seed: int = 7) -> Path:
    words = ["--set", f"vocabulary={vocabulary}"] if vocabulary else []
    searchlogs(
        "simulate",
        "--users",
        round(millions * 1e6 / EVENTS_PER_USER),
        "--seed",
        seed,
        *words,
        "--out",
        folder,
    )
    return folder


def add_skew(logs: Path) -> None:
    """One user with five million rows, and one query that makes up a fifth of everyone's."""
    for file in sorted(logs.glob("*.parquet")):
        log = pq.read_table(file)
        common = pc.if_else(np.arange(len(log)) % 5 == 0, "weather today", log["query"])
        pq.write_table(log.set_column(log.column_names.index("query"), "query", common), file, 250_000)
    rows = log.take(np.arange(_HEAVY_USER_ROWS) % len(log))
    times = pa.array(
        log["timestamp"][0].value + np.arange(_HEAVY_USER_ROWS) * 1_000_000, log["timestamp"].type
    )
    heavy = {
        "user_id": pa.repeat("heavy", _HEAVY_USER_ROWS),
        "timestamp": times,
        "query": rows["query"],
        "url": rows["url"],
    }
    pq.write_table(pa.table(heavy), logs / "heavy.parquet", 250_000)


def shuffled_bytes(event_log: Path) -> int:
    lines = (line for file in event_log.rglob("events_*") for line in file.read_text().splitlines())
    tasks = (json.loads(line) for line in lines if "SparkListenerTaskEnd" in line)
    return sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("millions", type=float, nargs="+", help="roughly how many events")
    parser.add_argument("--until", default="report")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--vocabulary", type=Path, help="background queries, one a line")
    parser.add_argument("--skew", action="store_true", help=add_skew.__doc__)
    parser.add_argument("--shuffle", action="store_true", help="also count the bytes that Spark shuffles")
    arguments = parser.parse_args()
    for millions in arguments.millions:
        with tempfile.TemporaryDirectory() as folder:
            logs = simulated(Path(folder, "simulation"), millions, arguments.vocabulary)
            if arguments.skew:
                add_skew(logs / "logs")
            event_log, conf = Path(folder, "spark-events"), Path(folder, "spark.conf")
            event_log.mkdir()
            if arguments.shuffle:
                conf.write_text(
                    f"spark.eventLog.enabled true\nspark.eventLog.compress false\nspark.eventLog.dir {event_log}\n"
                )
                os.environ["SEARCHLOGS_SPARK_CONF"] = str(conf)
            run = searchlogs(
                "run",
                logs,
                "--out",
                Path(folder, "study"),
                "--until",
                arguments.until,
                "--engine",
                arguments.engine,
            )
            shuffled = shuffled_bytes(event_log)
        events = int(re.findall(r"([\d,]+) rows read", run.stdout)[0].replace(",", ""))
        print(f"{events:,} simulated events: {run}, {events / run.seconds:,.0f} events a second")
        if arguments.shuffle:
            print(f"  {shuffled / events:.1f} bytes shuffled for each event")
        for stage, seconds in run.stages.items():
            print(f"  {stage:<11}{seconds:7.1f} s{run.stage_peaks.get(stage, 0) / 1e9:6.1f} GB", flush=True)


if __name__ == "__main__":
    main()
