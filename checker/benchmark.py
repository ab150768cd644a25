#!/usr/bin/env python3
"""Times programs alone, under `shakedown check` and under compute-sanitizer, side by side."""

from __future__ import annotations

import argparse
import math
import os
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECK = [str(ROOT / "bin/shakedown"), "check"]
MEMCHECK = ["compute-sanitizer", "--tool", "memcheck"]
MEMCHECK_LIMIT = 13  # times the time alone, after which it is stopped
LOOPS = {"regions": 10_000, "buffers": 200, "threads": 20}  # and then ten times as many


class Failure(Exception):
    pass


def run(command: list[str], limit: float | None = None) -> tuple[float, str]:
    """Returns the seconds and the output."""
    start = time.monotonic()
    with subprocess.Popen(
        command,
        env={**os.environ, "SHAKEDOWN_SHAKE": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=limit)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode != 0:
        raise Failure(f"{' '.join(command)} ended with status {process.returncode}:\n{errors}")
    return time.monotonic() - start, output


def show_times(program: list[str], runs: int) -> None:
    ways = {
        "alone": program,
        "check --order-only": [*CHECK, "--order-only", "--", *program],
        "check": [*CHECK, "--", *program],
        "check --thorough": [*CHECK, "--thorough", "--", *program],
    }
    run(program)  # reads the libraries from the disk
    rounds = [{name: run(command)[0] for name, command in ways.items()} for _ in range(runs)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in ways}
    title = shlex.join([Path(program[0]).name, *program[1:]])
    print(f"{title:<30}{'seconds':>10}{'ratio':>8}")
    for name, seconds in medians.items():
        print(f"{name:<30}{seconds:>10.2f}{seconds / medians['alone']:>8.2f}", flush=True)

    name = "compute-sanitizer's memcheck"
    limit = MEMCHECK_LIMIT * medians["alone"]
    if not shutil.which(MEMCHECK[0]):
        print(f"{name:<30}not on the PATH")
        return
    try:
        seconds, _ = run([*MEMCHECK, *program], limit)
        print(f"{name:<30}{seconds:>10.2f}{seconds / medians['alone']:>8.2f}")
    except subprocess.TimeoutExpired:
        print(f"{name:<30}{f'over {limit:.0f}':>10}{f'over {MEMCHECK_LIMIT}':>8}")


def show_loops(scale: float, runs: int) -> None:
    """These times are the loops' own, without the start of the process."""
    ways = {"alone": [], "check": [*CHECK, "--"], "check --shake": [*CHECK, "--shake", "--"]}
    print(f"\n{'seconds for':<18}" + "".join(f"{name:>15}" for name in ways))
    for loop, fewest in LOOPS.items():
        for count in (math.ceil(scale * fewest), 10 * math.ceil(scale * fewest)):
            command = [str(ROOT / "libexec/loops"), loop, str(count)]
            times = [
                statistics.median(float(run([*prefix, *command])[1]) for _ in range(runs))
                for prefix in ways.values()
            ]
            row = "".join(f"{seconds:>15.3f}" for seconds in times)
            print(f"{f'{count:,} {loop}':<18}{row}", flush=True)


def show_memory() -> None:
    program = ROOT / "libexec/cuda_static"
    if not program.exists():
        print("\nThe test of memory needs a build for the GPU, with nvcc.")
        return
    command = [str(program), "many_calls", "faulty"]
    print(f"\n{'peak memory, MB':<30}{'100,000 calls':>15}{'1,000,000':>12}{'seconds':>10}")
    for name, prefix in (("alone", []), ("check", [*CHECK, "--"])):
        seconds, output = run([*prefix, *command])
        early, late = (int(kilobytes) / 1000 for kilobytes in output.split())
        print(f"{name:<30}{early:>15.1f}{late:>12.1f}{seconds:>10.1f}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", default="si216", help="pwmini's case (default: si216)")
    parser.add_argument("program", nargs="*", help="a command to time in pwmini's place, after --")
    parser.add_argument("--runs", type=int, default=3, help="for each median (default: 3)")
    parser.add_argument("--scale", type=float, default=1, help="of the loops' lengths (default: 1)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    if not 0 < options.scale <= 100:
        parser.error("--scale must be above 0, and at most 100")
    try:
        pwmini = [str(ROOT / "bin/pwmini"), "--case", options.case]
        show_times(options.program or pwmini, options.runs)
        show_loops(options.scale, options.runs)
        show_memory()
    except (Failure, OSError) as failure:
        print(f"check-benchmark: {failure}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
