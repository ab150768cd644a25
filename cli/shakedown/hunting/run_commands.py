"""From the options of `hunt` and `triage` to their plans."""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

from ..base.errors import BadUsage
from ..base.run_options import (
    DEFAULT_CHECKED_RUNS,
    DEFAULT_HUNT_RUNS,
    DEFAULT_TRIAGE_RUNS,
    SELECTORS,
)
from ..base.text import plain, some
from ..runs import checking, ctest_folder, settings, targets
from ..runs.pool import MOST_RUNS_AT_ONCE
from ..runs.targets import Target
from . import hunt
from .triage import Triage
from .triage_runs import Runs


def _checker(options: argparse.Namespace) -> checking.Checker | None:
    if options.check or options.shake:
        return checking.with_options(options.suppress, options.order_only, options.thorough)
    if options.order_only or options.thorough or options.suppress:
        raise BadUsage("--order-only, --thorough and --suppress go with --check or --shake")
    return None


def _runs(options: argparse.Namespace) -> int | None:
    if options.runs or options.time:
        runs: int | None = options.runs
        return runs
    # The checker needs no luck, but a rate takes many runs.
    wants_rates = options.shake or options.vary or not options.check
    return DEFAULT_HUNT_RUNS if wants_rates else DEFAULT_CHECKED_RUNS


def _name_the_unlimited(chosen: list[Target]) -> None:
    """Otherwise a test that hangs would hold the command up without a word."""
    names = [target.name for target in chosen if math.isinf(target.seconds)]
    if names:
        tests = plain(some(names, "test"))
        print(
            f"CTest sets no time limit for {tests}. To end a hang, give --timeout.", file=sys.stderr
        )


def start_hunt(options: argparse.Namespace, command: list[str]) -> int:
    selection = []
    for short, long in SELECTORS:
        for value in getattr(options, long[2:].replace("-", "_")):
            selection += [short, value]
    if command and (selection or options.test_dir or options.build_config):
        raise BadUsage("give either a CTest selection or a command")
    if command:
        chosen = [targets.from_command(command, options.name)]
    elif options.name:
        raise BadUsage("--name is for a bare command")
    else:
        build = options.test_dir or targets.default_build()
        chosen = targets.from_ctest(build, selection, options.build_config)
        if not chosen:
            raise BadUsage(f"no test in {build} matches the selection")
    if options.contention * (options.parallel or 1) > MOST_RUNS_AT_ONCE:
        raise BadUsage(f"at most {MOST_RUNS_AT_ONCE} processes can run at once")
    plan = hunt.Plan(
        targets=[target.with_limit(options.timeout) for target in chosen],
        folder=options.output,
        runs=_runs(options),
        seconds=options.time or float("inf"),
        width=options.parallel,
        contention=options.contention,
        variants=settings.variants(options.vary),
        pin=not options.all_gpus,
        checker=_checker(options),
        shake=options.shake,
    )
    _name_the_unlimited(plan.targets)
    return hunt.hunt(plan)


def _one_test(build: Path, name: str, configuration: str | None) -> Target:
    in_ctest = name.partition(targets.NAMESAKE_MARK)[0]
    alike = targets.from_ctest(build, ["-R", ctest_folder.exactly(in_ctest)[1:-1]], configuration)
    matches = [target for target in alike if name in target.name]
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
        target = _one_test(
            options.test_dir or targets.default_build(), options.test, options.build_config
        )
    for folder in (options.host_dir, options.unoptimised_dir):
        if folder:
            ctest_folder.require(folder)
    target = target.with_limit(options.timeout)
    checker = checking.with_options(options.suppress)
    _name_the_unlimited([target])
    runs = Runs(target, options.parallel, options.all_steps)
    triage = Triage(runs, options.runs or DEFAULT_TRIAGE_RUNS, checker)
    return triage.run(options.host_dir, options.unoptimised_dir)
