"""Shows how far the work has come: one changing line on a terminal, and few lines in a log."""

from __future__ import annotations

import sys
import time

from .text import plain

LOG_INTERVAL_SECONDS = 30


class Progress:
    def __init__(self, total: int | None, noun: str = "runs") -> None:
        self.noun = noun
        self.total = total
        self.runs = 0
        self.failures = 0
        self.start = self.last_shown = time.monotonic()
        self.live = sys.stderr.isatty()

    def count(self, accepted: bool) -> None:
        self.runs += 1
        self.failures += not accepted
        now = time.monotonic()
        if not self.live and now < self.last_shown + LOG_INTERVAL_SECONDS:
            return
        self.last_shown = now
        elapsed = now - self.start
        line = f"{self.runs} {self.noun} in {elapsed:.0f} s, {self.failures} unexpected failures"
        if self.total:
            left = elapsed / self.runs * max(self.total - self.runs, 0)
            line = f"[{self.runs / self.total:4.0%}] {line}, about {left:.0f} s to go"
        self.clear()
        print(line, end="" if self.live else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        self.clear()
        print(plain(message), file=sys.stderr, flush=True)
