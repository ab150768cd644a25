"""From the options of `hunt` and `triage` to their plans."""

from __future__ import annotations

import argparse
import dataclasses
from pathlib import Path

from . import hunt, settings, targets
from .errors import BadUsage
from .pool import MOST_RUNS_AT_ONCE
from .run_options import DEFAULT_HUNT_RUNS, DEFAULT_TRIAGE_RUNS, SELECTORS
from .targets import Target
from .triage import Triage


def _with_timeout(target: Target, seconds: float | None) -> Target:
    return dataclasses.replace(target, seconds=seconds) if seconds else target


def start_hunt(options: argparse.Namespace, command: list[str]) -> int:
    selection = []
    for short, long in SELECTORS:
        for value in getattr(options, long[2:].replace("-", "_")):
            selection += [short, value]
    if command and (selection or options.test_dir):
        raise BadUsage("give either a CTest selection or a command")
    if command:
        chosen = [targets.from_command(command, options.name)]
    elif options.name:
        raise BadUsage("--name is for a bare command")
    else:
        build = options.test_dir or targets.default_build()
        chosen = targets.from_ctest(build, selection)
        if not chosen:
            raise BadUsage(f"no test in {build} matches the selection")
    if options.contention * (options.parallel or 1) > MOST_RUNS_AT_ONCE:
        raise BadUsage(f"at most {MOST_RUNS_AT_ONCE} processes can run at once")
    plan = hunt.Plan(
        targets=[_with_timeout(target, options.timeout) for target in chosen],
        folder=options.output,
        runs=options.runs or (None if options.time else DEFAULT_HUNT_RUNS),
        seconds=options.time or float("inf"),
        width=options.parallel,
        contention=options.contention,
        variants=settings.variants(options.vary),
        pin=not options.all_gpus,
    )
    return hunt.hunt(plan)


def _one_test(build: Path, name: str) -> Target:
    matches = targets.from_ctest(build, ["-R", targets.exactly(name)[1:-1]])
    if not matches:
        raise BadUsage(f"{build} has no test named {name}")
    exact = [target for target in matches if target.name == name]
    if len(exact or matches) > 1:
        raise BadUsage(f"{name} could be: " + ", ".join(target.name for target in matches))
    return (exact or matches)[0]


def start_triage(options: argparse.Namespace, command: list[str]) -> int:
    if bool(command) == bool(options.test):
        raise BadUsage("give either a test's name or a command")
    if command:
        target = targets.from_command(command)
    else:
        target = _one_test(options.test_dir or targets.default_build(), options.test)
    for folder in (options.host_dir, options.unoptimised_dir):
        if folder:
            targets.require_ctest_folder(folder)
    target = _with_timeout(target, options.timeout)
    triage = Triage(target, options.runs or DEFAULT_TRIAGE_RUNS, options.parallel)
    return triage.run(options.host_dir, options.unoptimised_dir)
