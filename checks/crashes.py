"""A run that is killed, or whose write fails, shows readers nothing partial, and a rerun finishes it."""

import argparse
import json
import random
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import TimeoutExpired

import psutil
import pyarrow.parquet as pq
from servers import family_of, started, wait_for
from small_study import Command, Results, differences, require, results_of, run, run_command, simulate

from searchlogs.errors import UsageError

FILE_SIZE_LIMIT = 16 << 10


@dataclass(frozen=True)
class Start:
    """What is in the folder before the run, and how long the run takes from there."""

    name: str
    folder: Path | None
    results: Results
    seconds: float


class Trials:
    def __init__(self, work: Path, engine: str) -> None:
        self.engine, self.scratch = engine, work / "scratch"
        self.scratch.mkdir()
        self.logs, self.out, self.log = simulate(work), work / "study", work / "run.log"
        # A killed JVM cannot tidy its libraries.
        self.env = {"JAVA_TOOL_OPTIONS": f"-Djava.io.tmpdir={work}", "TMPDIR": str(self.scratch)}
        self.whole, earlier = work / "whole", work / "earlier"
        self.empty = Start("an empty folder", None, {}, self._timed(self.whole, seed=0))
        self.expected = results_of(self.whole)
        shutil.copytree(self.whole, earlier)
        seconds = self._timed(earlier, seed=1)
        self.earlier = Start("an earlier study", earlier, results_of(earlier), seconds)
        require(differences(self.earlier.results, self.expected), "Another seed gave the same results.")

    def kill(self, start: Start, seconds: float) -> bool:
        """False if the run ended first."""
        self._prepare(start)
        with started(self._command(self.out), self.log, self.env) as process, suppress(TimeoutExpired):
            require(process.wait(seconds) == 0, f"The run failed:\n{self.log.read_text()}")
            return False
        said = [line for line in self.log.read_text().splitlines() if ": started" in line or ": done" in line]
        self._recover(start, f'Killed at {seconds:.1f} s, after "{said[-1] if said else "nothing"}"')
        return True

    def fail_a_write(self, start: Start, stage: str, *, in_spark: bool) -> None:
        """From this stage on, the system refuses larger files to Spark's processes, or to the command's own."""
        self._prepare(start)
        with started(self._command(self.out), self.log, self.env) as process:
            wait_for(lambda: f"{stage}: started" in self.log.read_text(), stage, self.log)
            command, *spark = family_of(process)
            for member in spark if in_spark else [command]:
                with suppress(psutil.NoSuchProcess):
                    member.rlimit(psutil.RLIMIT_FSIZE, (FILE_SIZE_LIMIT, FILE_SIZE_LIMIT))
            code, said = process.wait(), self.log.read_text()
        explained = "File too large" in said and "Traceback" not in said
        require(code == 1 and explained, f"A failed write gave exit code {code}, and:\n{said}")
        self._recover(start, f"A write by {'Spark' if in_spark else 'Python'} failed from {stage} on")

    def _command(self, out: Path, seed: int = 0) -> Command:
        return [*run_command(self.logs, out), f"--set=seed={seed}", "--engine", self.engine]

    def _timed(self, out: Path, seed: int) -> float:
        began = time.monotonic()
        run(self._command(out, seed))
        return time.monotonic() - began

    def _prepare(self, start: Start) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        if start.folder:
            shutil.copytree(start.folder, self.out)

    def _recover(self, start: Start, event: str) -> None:
        try:
            seen = results_of(self.out)
        except UsageError:
            seen = {}
        is_new = not differences(seen, self.expected)
        require(is_new or not differences(seen, start.results), f"{event}: readers see part of a run.")
        for name, content in public_files(self.out).items():
            wholes = [public_files(folder).get(name) for folder in (self.whole, start.folder) if folder]
            require(content in wholes, f"{event}: {name} is not that of a whole run.")

        run(self._command(self.out), self.env)
        require(not any(self.scratch.glob("searchlogs-scratch-*")), f"{event}: scratch files are left.")
        different = differences(results_of(self.out), self.expected)
        require(not different, f"{event}: the rerun differs in {different}.")
        require(public_files(self.out) == public_files(self.whole), f"{event}: the rerun's files differ.")
        print(f"{event}. Readers saw {'the new study' if is_new else start.name}, and the rerun matches.")


def public_files(study: Path) -> Results:
    """What a reader gets without searchlogs."""
    found: Results = {}
    if (study / "metrics.json").exists():
        found["metrics.json"] = json.loads((study / "metrics.json").read_bytes())
    if (study / "features").exists():
        rows = pq.read_table(study / "features", columns=["user_id", "lead_weeks", "label"]).to_pylist()
        found["features"] = sorted(tuple(row.values()) for row in rows)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engine", choices=["local", "spark"], required=True)
    arguments = parser.parse_args()
    moments = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        trials = Trials(Path(folder), arguments.engine)
        for number in range(arguments.kills):
            start = trials.earlier if number % 2 else trials.empty
            while not trials.kill(start, moments.uniform(0, start.seconds)):
                pass
        trials.fail_a_write(trials.earlier, "features", in_spark=arguments.engine == "spark")
        trials.fail_a_write(trials.earlier, "train", in_spark=False)
    print(f"{arguments.engine}: {arguments.kills} kills and 2 failed writes: every rerun matches.")


if __name__ == "__main__":
    main()
