"""Runs the C programs, and reads what they measured."""

from __future__ import annotations

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# This file is ROOT/bin/pwmini-benchmark/benchmark/programs.py.
ROOT = Path(__file__).parents[1].resolve().parents[1]

Json = dict[str, Any]


class Failure(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Timing:
    kind: str
    name: str
    amount: float
    seconds: float

    @property
    def rate(self) -> float:
        return self.amount / self.seconds


def run(command: list[str], folder: Path, accepted: tuple[int, ...] = (0,)) -> str:
    environment = {**os.environ, "SHAKEDOWN_SHAKE": "0"}
    # Ranks share the first GPU, however many the node has.
    environment["CUDA_VISIBLE_DEVICES"] = environment.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in accepted:
        status = done.returncode if done.returncode in (1, 2) else 3
        raise Failure(status, (done.stderr or done.stdout[-500:]).strip())
    return done.stdout


def pwmini_on(ranks: int) -> list[str]:
    """One pool of ranks. A single one is launched too, as that sets up some MPI libraries."""
    return [str(ROOT / "libexec/launch"), str(ranks), str(ROOT / "bin/pwmini"), "--pools", "1"]


def solve(case: str, ranks: int, folder: Path) -> Json:
    """pwmini's results, with the time of the whole job added."""
    start = time.monotonic()
    run([*pwmini_on(ranks), "--case", case, "--json", "solved.json"], folder)
    seconds = time.monotonic() - start
    result: Json = json.loads((folder / "solved.json").read_text())
    return {**result, "process_seconds": seconds}


def first_step(case: str, ranks: int, folder: Path) -> Json:
    """The results of one step on one pool of ranks, which allocates all that a solve does."""
    options = ["--case", case, "--max-steps", "1", "--json", "step.json"]
    (folder / "step.json").unlink(missing_ok=True)
    output = run(pwmini_on(ranks) + options, folder, accepted=(0, 1))
    if not (folder / "step.json").exists():
        raise Failure(1, f"pwmini stopped early on {ranks} ranks:\n{output}")
    result: Json = json.loads((folder / "step.json").read_text())
    return result


def time_kernels(case: str, folder: Path) -> list[Timing]:
    """Also leaves the peer's sample in `folder`."""
    output = run([str(ROOT / "libexec/kernels"), "--case", case], folder)
    return [Timing(**json.loads(line)) for line in output.splitlines()]
