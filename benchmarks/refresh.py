"""Compare refreshing one more day with rebuilding the study, on a simulated log.

python -m benchmarks.refresh 50
"""

import argparse
import json
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.measure import searchlogs
from benchmarks.stages import simulated
from searchlogs.schemas import from_times
from searchlogs.segments import DAY

# Simulated users drift away near the end of a log, so the last day would be an easy one.
_DAYS_DROPPED = 100


def split_off_a_day(logs: Path, day: Path) -> int:
    """Leave in `logs` what came before the day."""
    files = sorted(logs.glob("*.parquet"))
    start = (pc.max(pq.read_table(files[0])["timestamp"]).value // DAY - _DAYS_DROPPED) * DAY
    parts = []
    for file in files:
        log = pq.read_table(file)
        time = from_times(log["timestamp"])
        parts.append(log.filter((time >= start) & (time < start + DAY)))
        pq.write_table(log.filter(time < start), file, 250_000)
    pq.write_table(pa.concat_tables(parts), day)
    return sum(pq.read_metadata(file).num_rows for file in files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("millions", type=float, help="roughly how many events the study holds")
    parser.add_argument("--vocabulary", type=Path, help="background queries, one a line")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        study, day = Path(folder, "study"), Path(folder, "day.parquet")
        logs = simulated(Path(folder, "simulation"), arguments.millions * 1.2, arguments.vocabulary)
        events = split_off_a_day(logs / "logs", day)
        run = searchlogs("run", logs, "--out", study)
        print(f"run on {events:,} simulated events: {run} {run.stages}", flush=True)
        score = searchlogs("score", "--out", study)
        print(f"score: {score}", flush=True)
        refresh = searchlogs("refresh", day, "--out", study)
        record = json.loads((study / "refreshes.json").read_text())[-1]
    print(
        f"refresh with {record['rows']['stored']:,} events, scoring {record['scored']:,} users: "
        f"{refresh} {refresh.stages}"
    )
    print(
        f"A refresh takes {refresh.seconds / (run.seconds + score.seconds):.3f} of a rebuild (run, then score)."
    )


if __name__ == "__main__":
    main()
