"""Progress on standard error, and results on standard output."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console, RenderableType
from rich.live import Live
from rich.spinner import Spinner

from searchlogs.stages.progress import Progress


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._results = Console(markup=False, highlight=False, emoji=False)
        if not self._results.is_terminal:
            # A log file has no edge, and at Rich's 80 columns counts in millions would break across lines.
            self._results.width = 120
        self._status = Console(markup=False, highlight=False, emoji=False, stderr=True)
        self._count_tasks: Callable[[], tuple[int, int]] = lambda: (0, 0)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started, spinner = time.monotonic(), Spinner("dots")

        def status() -> Spinner:
            spinner.update(text=f"{name}: {time.monotonic() - started:.0f} s{self._tasks()}")
            return spinner

        if not self._status.is_terminal:
            self._status.print(f"{name}: started")
        live = Live(console=self._status, get_renderable=status, transient=True, refresh_per_second=2)
        with live if self._status.is_terminal else nullcontext():
            yield
        self._status.print(f"{name}: done in {time.monotonic() - started:.1f} s", style="dim")

    def skipped(self, name: str) -> None:
        self._status.print(f"{name}: unchanged, skipped", style="dim")

    def result(self, content: RenderableType) -> None:
        self._results.print(content, soft_wrap=isinstance(content, str))

    def engine_ready(self, tasks: Callable[[], tuple[int, int]]) -> None:
        self._count_tasks = tasks

    def _tasks(self) -> str:
        done, total = self._count_tasks()
        return f", {done} of {total} tasks" if total else ""
