"""Starting processes for a check, on loopback only, and stopping them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import psutil
from small_study import ROOT, Command, require

HOST = "127.0.0.1"


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def started(command: Command, log: Path, env: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """Runs the command in a process group of its own, which is killed when the block ends."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, env={**os.environ, **env}, cwd=ROOT, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield process
    finally:
        # Spark's Python workers make a group of their own.
        descendants = family_of(process)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        for descendant in descendants:
            with suppress(psutil.NoSuchProcess):
                descendant.kill()
        process.wait()


def family_of(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    if process.poll() is not None:
        return []
    parent = psutil.Process(process.pid)
    return [parent, *children_of(parent, recursive=True)]


def children_of(process: psutil.Process, recursive: bool = False) -> list[psutil.Process]:
    """None, if it has just ended."""
    with suppress(psutil.NoSuchProcess):
        return process.children(recursive)
    return []


def wait_for(condition: Callable[[], Any], what: str, log: Path, seconds: int = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        require(time.monotonic() < deadline, f"Gave up waiting for {what}:\n{log.read_text()[-4000:]}")
        time.sleep(0.02)
    return found


def require_loopback(*processes: subprocess.Popen[bytes]) -> None:
    for member in (member for process in processes for member in family_of(process)):
        with suppress(psutil.NoSuchProcess):
            for connection in member.net_connections("tcp"):
                address = ip_address(connection.laddr.ip.removeprefix("::ffff:"))
                require(address.is_loopback, f"{member.name()} has a socket on {connection.laddr}.")
