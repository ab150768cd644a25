"""Runs programs with a time limit, and leaves none of their children behind."""

from __future__ import annotations

import os
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .keeper import NOT_STARTED as NOT_STARTED

KEPT_BYTES = 1 << 20  # of each end of the output
POLL_SECONDS = 0.05
LONGEST_TICK_SECONDS = 0.25
_START_KEEPER = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import shakedown.base.keeper as k; k.main()"
)
KEEPER = (sys.executable, "-IBS", "-c", _START_KEEPER, str(Path(__file__).absolute().parents[2]))

# Is told often of a process above all of the run's, of the time so far, and of any new output.
Watch = Callable[[int, float, bytes], None]

# Once set, running programs are killed.
stopping = threading.Event()


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    output: str
    seconds: float
    timed_out: bool = False
    suspended_seconds: float = 0  # not in `seconds`


class Clock:
    """Counts only the time in which this process could run, if it is read often.

    A scheduler may suspend a job by freezing it, so that a gap is the only sign.
    """

    def __init__(self) -> None:
        self.last = time.monotonic()
        self.awake = 0.0
        self.suspended = 0.0

    def read(self) -> float:
        now = time.monotonic()
        tick, self.last = now - self.last, now
        self.awake += min(tick, LONGEST_TICK_SECONDS)
        self.suspended += max(tick - LONGEST_TICK_SECONDS, 0)
        return self.awake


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


def _collect(
    keeper: subprocess.Popen[bytes],
    output: _Ends,
    clock: Clock,
    seconds: float,
    watch: Watch | None,
) -> bool:
    """Reads until the run ends. Returns False if it has to be ended instead."""
    assert keeper.stderr is not None
    pipe = keeper.stderr.fileno()
    chunk = b""
    while not stopping.is_set():
        now = clock.read()
        if watch:
            watch(keeper.pid, now, chunk)
        if now >= seconds:
            return False
        ended = keeper.poll() is not None
        is_ready = select.select([pipe], [], [], 0 if ended else POLL_SECONDS)[0]
        chunk = os.read(pipe, 1 << 16) if is_ready else b""
        output.add(chunk)
        if not chunk and (is_ready or ended):  # the keeper holds the pipe to its end
            return True
    return False


def run(
    command: Sequence[str],
    seconds: float = 30,
    variables: Mapping[str, str] | None = None,
    folder: Path | None = None,
    watch: Watch | None = None,
) -> Finished:
    """Runs `command` with `variables` added to the environment."""
    clock = Clock()
    try:
        keeper = subprocess.Popen(
            [*KEEPER, str(os.getpid()), *command],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Finished(NOT_STARTED, f"{error.filename or command[0]}: {error.strerror}", 0)

    output = _Ends()
    with keeper:
        assert keeper.stdout is not None
        try:
            ended = _collect(keeper, output, clock, seconds, watch)
        finally:
            keeper.terminate()
        said = keeper.stdout.read()
    status = int(said) if said else keeper.returncode
    return Finished(status, output.text(), clock.read(), not ended, clock.suspended)


def output_of(*command: str) -> str:
    """What the command printed, or nothing if it failed."""
    finished = run(command)
    return finished.output.strip() if finished.status == 0 else ""
