"""Time a command in a fresh process, with the peak memory of everything that it starts."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SEARCHLOGS = [sys.executable, "-m", "searchlogs"]
_SAMPLE_SECONDS = 0.25


class Measurement(NamedTuple):
    seconds: float
    # Resident memory, summed over the process tree. Pages that processes share count for each, so this errs high.
    peak_bytes: int
    stage_peaks: dict[str, int]
    stdout: str
    stderr: str

    @property
    def stages(self) -> dict[str, float]:
        """Seconds in each stage, as searchlogs reports them."""
        return {name: float(took) for name, took in re.findall(r"(\w+): done in ([\d.]+) s", self.stderr)}

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_bytes / 1e9:.1f} GB"


def measured(command: list[str], environment: dict[str, str] | None = None) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        with stdout.open("w") as out, stderr.open("w") as err:
            started, peaks = time.perf_counter(), {"": 0}
            process = subprocess.Popen(
                list(map(str, command)), stdout=out, stderr=err, env=os.environ | (environment or {})
            )
        while process.poll() is None:
            stage = ["", *re.findall(r"(\w+): started", stderr.read_text(errors="replace"))][-1]
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                resident = sum(each.memory_info().rss for each in [root, *root.children(recursive=True)])
                peaks[stage] = max(peaks.get(stage, 0), resident)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
        result = Measurement(
            seconds, max(peaks.values()), peaks, stdout.read_text(), stderr.read_text(errors="replace")
        )
    if process.returncode:
        print(result.stderr[-4000:], result, result.stage_peaks, file=sys.stderr)
        raise subprocess.CalledProcessError(process.returncode, command)
    return result


def searchlogs(*arguments: object) -> Measurement:
    return measured([*SEARCHLOGS, *map(str, arguments)])
