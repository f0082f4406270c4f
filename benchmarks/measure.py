"""Time a command in a fresh process, with the peak memory of everything that it starts."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

SEARCHLOGS = [sys.executable, "-m", "searchlogs"]
_SAMPLE_SECONDS = 0.25


class Measurement(NamedTuple):
    seconds: float
    # Resident memory, summed over the process tree. Pages that processes share count for each, so this errs high.
    peak_bytes: int
    stdout: str
    stderr: str

    @property
    def stages(self) -> dict[str, float]:
        """Seconds in each stage, as searchlogs reports them."""
        return {name: float(took) for name, took in re.findall(r"(\w+): done in ([\d.]+) s", self.stderr)}

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_bytes / 1e9:.1f} GB"


def measured(command: list[str]) -> Measurement:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr)
        while process.poll() is None:
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [root, *root.children(True)]))
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        stderr.seek(0)
        result = Measurement(seconds, peak, stdout.read(), stderr.read())
    if process.returncode:
        sys.stderr.write(result.stderr[-4000:])
        raise subprocess.CalledProcessError(process.returncode, command)
    return result


def searchlogs(*arguments: object) -> Measurement:
    return measured([*SEARCHLOGS, *map(str, arguments)])
