"""The experiments of a triage. Each changes one thing, or says why it can't."""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass, field
from pathlib import Path

from . import builds, sanitizer, targets
from .errors import CannotRun
from .targets import Kind, Target

UNOPTIMISED = {
    "CMAKE_BUILD_TYPE": "Debug",
    **{f"CMAKE_{language}_FLAGS_DEBUG": "-O0 -g" for language in ("C", "CXX", "Fortran")},
}


@dataclass(frozen=True)
class Experiment:
    target: Target
    settings: dict[str, str] = field(default_factory=dict)


def _rebuilt(target: Target, name: str, changes: dict[str, str], given: Path | None) -> Target:
    if target.build is None:
        raise CannotRun("a bare command can't be rebuilt")
    folder = given or builds.configure_variant(target.build, name, changes)
    selection = ["-R", targets.exactly(target.name)]
    is_case = target.kind is Kind.OWN and "--" in target.command
    if given is None and not is_case:
        builds.make(folder)
    elif given is None and targets.from_ctest(folder, selection):
        builds.make(folder, "probe", target.command[target.command.index("--") + 1])
    found = targets.from_ctest(folder, selection)
    if not found:
        raise CannotRun(f"the {name} build has no such test")
    return found[0]


def on_host(target: Target, given: Path | None) -> Experiment:
    if target.kind is not Kind.OWN and given is None:
        raise CannotRun("only Shakedown's tests have a host back end; name one with --host-dir")
    return Experiment(_rebuilt(target, "host", {"SHAKEDOWN_BACKEND": "host"}, given))


def unoptimised(target: Target, given: Path | None) -> Experiment:
    return Experiment(_rebuilt(target, "unoptimised", UNOPTIMISED, given))


def rank_count(target: Target) -> int:
    position = target.ranks_position()
    return target.processors if position is None else int(target.command[position])


def on_ranks(target: Target, ranks: int) -> Experiment:
    position = target.ranks_position()
    if position is None:
        raise CannotRun("its command gives no number of MPI ranks")
    command = list(target.command)
    command[position] = str(ranks)
    return Experiment(target.with_command(command, ranks))


def sanitized(target: Target, tool: str) -> Experiment:
    if target.program.offloads_to_host_only:
        raise CannotRun("it checks GPU code, and this build has none")
    wrapped = target.with_command([*sanitizer.prefix(tool), "env", *target.command])
    # Two rounds reach every line of a case, and the tools are slow.
    settings = {**sanitizer.SETTINGS, "SHAKEDOWN_REPEAT": "2"}
    return Experiment(dataclasses.replace(wrapped, seconds=2 * target.seconds), settings)


def first_wrong_place(output: str) -> str:
    match = re.search(r"^(?:Expected )?(\S+\.c:\d+): ", output, re.MULTILINE)
    return match[1] if match else ""
