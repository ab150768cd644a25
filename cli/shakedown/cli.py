"""The command line."""

from __future__ import annotations

import argparse
import dataclasses
import io
import os
import re
import sys
from pathlib import Path

from . import doctor, hunt, report, settings, targets
from .check import launch, traces
from .errors import BadUsage, Stop
from .pool import MOST_RUNS_AT_ONCE
from .targets import Target
from .triage import Triage

DEFAULT_HUNT_RUNS = 50
DEFAULT_TRIAGE_RUNS = 20
SELECTORS = {
    ("-R", "--tests-regex"): "tests whose names match",
    ("-E", "--exclude-regex"): "leave out tests whose names match",
    ("-L", "--label-regex"): "tests with a label that matches",
    ("-LE", "--label-exclude"): "leave out tests with a label that matches",
    ("-I", "--tests-information"): "tests by number: START,END,STRIDE",
}


def _positive(text: str) -> int:
    if not re.fullmatch(r"[0-9]+", text) or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _duration(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|m|min|h)", text)
    if match is None or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a time with a unit, as 90s, 10m or 2h")
    return float(match[1]) * {"s": 1, "m": 60, "min": 60, "h": 3600}[match[2]]


def _add_run_options(parser: argparse.ArgumentParser, runs: str) -> None:
    add = parser.add_argument
    add("-n", "--runs", type=_positive, help=runs)
    add("-j", "--parallel", type=_positive, metavar="N", help="processes at once")
    add(
        "--test-dir",
        type=Path,
        metavar="DIR",
        help="a CTest folder (default: here, or Shakedown's)",
    )
    add("--timeout", type=_duration, metavar="TIME", help="time limit of one run, as 90s")


def _add_hunt(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s -n RUNS -o DIR [OPTIONS] [CTEST SELECTION | -- COMMAND]"
    _add_run_options(
        parser, f"runs of each test (default: {DEFAULT_HUNT_RUNS}, or no limit with -t)"
    )
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="the results folder")
    add("-t", "--time", type=_duration, help="start no run after this long, as 10m or 2h")
    add(
        "--vary",
        nargs="?",
        const="all",
        action="append",
        default=[],
        metavar="NAME[=A,B]",
        help="take turns with these values of a variable; alone, with the usual runtime settings",
    )
    add("--contention", type=_positive, default=1, metavar="N", help="N copies at once on one GPU")
    add("--name", help="what to call a bare command in reports")
    add("--all-gpus", action="store_true", help="show every run all GPUs, and not just one")
    group = parser.add_argument_group("CTest selection")
    for flags, meaning in SELECTORS.items():
        group.add_argument(*flags, action="append", default=[], metavar="TEXT", help=meaning)


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("places", nargs="+", type=Path, metavar="DIR", help="folders or files")
    for form in report.FORMATS:
        parser.add_argument(f"--{form}", type=Path, metavar="FILE", help="also write this form")


def _add_triage(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] (TEST | -- COMMAND)"
    add = parser.add_argument
    add("test", nargs="?", metavar="TEST", help="a test's name, or a part that only it has")
    _add_run_options(parser, f"runs for each step (default: {DEFAULT_TRIAGE_RUNS})")
    add(
        "--host-dir",
        type=Path,
        metavar="DIR",
        help="a build for the host device, to save making one",
    )
    add(
        "--unoptimised-dir", type=Path, metavar="DIR", help="likewise, a build without optimisation"
    )


def _add_doctor(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", nargs="?", type=Path, metavar="PROGRAM", help="inspect this too; it isn't run")
    add("--test-dir", type=Path, metavar="DIR", help="another build of Shakedown to try")


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] -- PROGRAM [ARGUMENTS]"
    add = parser.add_argument
    add("--order-only", action="store_true", help="skip the checks for misuse that read data")
    add("--shake", action="store_true", help="hold work back, and fill new memory with NaN")
    add(
        "--hang-after",
        type=_duration,
        default="10m",
        metavar="TIME",
        help="end a job that waits this long with no progress (default: 10m)",
    )
    add("--suppress", type=Path, action="append", default=[], metavar="FILE", help="known findings")
    add("--json", type=Path, metavar="FILE", help="also write the findings as JSON")
    add("--trace", type=Path, metavar="FILE", help="record each operation, with a checksum")
    add("--events", type=Path, metavar="DIR", help="keep the ordering engine's logs")


def _add_diff(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("traces", nargs=2, type=Path, metavar="TRACE", help="from check --trace")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shakedown",
        description="Finds out what fails, how often, where, and why.",
        epilog="Exit status: 0 nothing unexpected, 1 a failure, 2 bad usage, 3 could not check.",
    )
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")
    for name, add_options, purpose in (
        ("doctor", _add_doctor, "say whether this node can really offload"),
        ("hunt", _add_hunt, "rerun tests or a command, and store every run"),
        ("report", _add_report, "merge results into a summary, a web page or JUnit XML"),
        ("triage", _add_triage, "narrow one failure down"),
        ("check", _add_check, "find missing waits and misuse in an unmodified program"),
        ("diff", _add_diff, "name the operation where two traces part"),
    ):
        add_options(commands.add_parser(name, help=purpose, description=purpose.capitalize()))
    return parser


def _with_timeout(target: Target, seconds: float | None) -> Target:
    return dataclasses.replace(target, seconds=seconds) if seconds else target


def _hunt(options: argparse.Namespace, command: list[str]) -> int:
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


def _triage(options: argparse.Namespace, command: list[str]) -> int:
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


def _check(options: argparse.Namespace, command: list[str]) -> int:
    if not command:
        raise BadUsage("name the program after --, as in: shakedown check -- ./program")
    request = launch.Request(
        command=command,
        order_only=options.order_only,
        shake=options.shake,
        hang_seconds=options.hang_after,
        suppressions=options.suppress,
        json=options.json,
        trace=options.trace,
        events=options.events,
    )
    return launch.check(request)


def _dispatch(options: argparse.Namespace, command: list[str]) -> int:
    if options.action == "check":
        return _check(options, command)
    if options.action == "diff":
        return traces.diff(*options.traces)
    if options.action == "hunt":
        return _hunt(options, command)
    if options.action == "triage":
        return _triage(options, command)
    if options.action == "report":
        outputs = {form: path for form in report.FORMATS if (path := getattr(options, form))}
        return report.report(options.places, outputs)
    root = options.test_dir or targets.home()
    if root is None:
        raise BadUsage("name a build folder of Shakedown with --test-dir")
    return doctor.doctor(root.resolve(), options.program)


def main() -> int:
    arguments = sys.argv[1:]
    command: list[str] = []
    if arguments[:1] in (["hunt"], ["triage"], ["check"]) and "--" in arguments[:-1]:
        split = arguments.index("--")
        arguments, command = arguments[:split], arguments[split + 1 :]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _dispatch(_parser().parse_args(arguments), command)
    except Stop as stop:
        print(f"shakedown: {stop}", file=sys.stderr)
        return stop.status
    except BrokenPipeError:
        os._exit(Stop.status)  # the reader has gone, and a normal exit would write again
    except OSError as error:
        print(f"shakedown: {error}", file=sys.stderr)
        return BadUsage.status if error.filename else Stop.status
    except KeyboardInterrupt:
        print("shakedown: interrupted", file=sys.stderr)
        return Stop.status
