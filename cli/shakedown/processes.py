"""Runs programs with a time limit, and leaves none of their children behind."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

KEPT_BYTES = 1 << 20  # of each end of the output
POLL_SECONDS = 0.05
NOT_STARTED = 127

# Once set, running programs are killed.
stopping = threading.Event()


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    output: str
    seconds: float
    timed_out: bool = False


class _Ends:
    """The start and the end of an output of any length."""

    def __init__(self) -> None:
        self.head = bytearray()
        self.tail = bytearray()

    def add(self, chunk: bytes) -> None:
        if len(self.head) < KEPT_BYTES:
            self.head += chunk
        else:
            self.tail += chunk
            del self.tail[:-KEPT_BYTES]

    def text(self) -> str:
        gap = b"\n[...]\n" if len(self.tail) == KEPT_BYTES else b""
        return (self.head + gap + self.tail).decode(errors="replace")


def _kill_tree(root: int) -> None:
    """CTest, timeout and mpiexec all start process groups of their own, so one kill won't do."""
    children: dict[int, list[int]] = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parent = stat.read_bytes().rpartition(b")")[2].split()[1]
            children[int(parent)].append(int(stat.parent.name))
    doomed = [root]
    while doomed:
        pid = doomed.pop()
        doomed += children[pid]
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _collect(process: subprocess.Popen[bytes], output: _Ends, deadline: float) -> bool:
    """Reads until the process ends. Returns False if it has to be killed instead."""
    assert process.stdout is not None
    pipe = process.stdout.fileno()
    while time.monotonic() < deadline and not stopping.is_set():
        ended = process.poll() is not None
        if select.select([pipe], [], [], 0 if ended else POLL_SECONDS)[0]:
            chunk = os.read(pipe, 1 << 16)
            if chunk:
                output.add(chunk)
                continue
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
        if ended:
            return True
    return False


def run(
    command: Sequence[str],
    seconds: float = 30,
    variables: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> Finished:
    """Runs `command` with `variables` added to the environment."""
    start = time.monotonic()
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        return Finished(NOT_STARTED, f"{command[0]}: {error.strerror}", 0)

    output = _Ends()
    with process:
        ended = _collect(process, output, start + seconds)
        if not ended:
            _kill_tree(process.pid)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    return Finished(process.returncode, output.text(), time.monotonic() - start, not ended)


def output_of(*command: str) -> str:
    """What the command printed, or nothing if it failed."""
    finished = run(command)
    return finished.output.strip() if finished.status == 0 else ""
