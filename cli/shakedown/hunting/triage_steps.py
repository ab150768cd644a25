"""The experiments of a triage. Each changes one thing.

One that makes no sense for the target, or would change nothing, is None. One that fails to be set
up raises CannotRun.
"""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass, field
from pathlib import Path

from ..base.errors import CannotRun
from ..node import sanitizer
from ..runs import builds, ctest_folder, settings, targets
from ..runs.checking import Checker
from ..runs.targets import Kind, Target

UNOPTIMISED = {
    "CMAKE_BUILD_TYPE": "Debug",
    **{f"CMAKE_{language}_FLAGS_DEBUG": "-O0 -g" for language in ("C", "CXX", "Fortran")},
}


@dataclass(frozen=True)
class Experiment:
    target: Target
    settings: dict[str, str] = field(default_factory=dict)
    checker: Checker | None = None
    is_armed: bool = True  # with core dumps, which don't go with a sanitizer

    def shaken(self, wanted: bool, checker: Checker) -> Experiment:
        """A program built on Shakedown's libraries shakes itself. The checker shakes others."""
        if self.target.kind is Kind.OWN or self.target.program.can_shake:
            settings = {"SHAKEDOWN_SHAKE": str(int(wanted)), **self.settings}
            return dataclasses.replace(self, settings=settings)
        if not wanted:
            return self
        return Experiment(self.target, {"SHAKEDOWN_SHAKE": "1", **self.settings}, checker)


def _rebuilt(target: Target, name: str, changes: dict[str, str], given: Path | None) -> Experiment:
    assert target.build is not None and target.test is not None
    folder = given or builds.configure_variant(target.build, name, changes)
    selection = ["-R", ctest_folder.exactly(target.test.name)]
    is_case = target.kind is Kind.OWN and "--" in target.command
    if given is None and not is_case:
        builds.make(folder)
    elif given is None and targets.from_ctest(folder, selection):
        builds.make(folder, "probe", target.command[target.command.index("--") + 1])
    for found in targets.from_ctest(folder, selection):
        if found.name == target.name:
            return Experiment(found.with_limit(target.seconds if target.limit_is_chosen else None))
    raise CannotRun(f"the {name} build has no such test")


def _is_other_build(target: Target, given: Path | None) -> bool:
    return target.build is not None and (given is None or given.resolve() != target.build)


def on_host(target: Target, given: Path | None) -> Experiment | None:
    if target.program.offloads_to_host_only or not _is_other_build(target, given):
        return None
    if target.kind is not Kind.OWN and given is None:
        return None
    return _rebuilt(target, "host", {"SHAKEDOWN_BACKEND": "host"}, given)


def unoptimised(target: Target, given: Path | None) -> Experiment | None:
    if target.build is None or not _is_other_build(target, given):
        return None
    if given is None and not builds.is_optimised(target.build):
        return None
    return _rebuilt(target, "unoptimised", UNOPTIMISED, given)


def rank_count(target: Target) -> int:
    position = target.ranks_position()
    return target.processors if position is None else int(target.command[position])


def on_ranks(target: Target, ranks: int) -> Experiment | None:
    position = target.ranks_position()
    if position is None:
        return None
    command = list(target.command)
    command[position] = str(ranks)
    return Experiment(target.with_command(command, ranks))


def _with(target: Target, variable: str, value: str) -> Experiment | None:
    is_fixed = variable in target.variables
    if is_fixed or settings.inherited(target).get(variable) == value:
        return None
    return Experiment(target, {variable: value})


def serialised(target: Target, on_gpu: bool) -> Experiment | None:
    """Shakedown's host back end obeys this variable too."""
    obeys = on_gpu or target.program.can_shake
    return _with(target, "CUDA_LAUNCH_BLOCKING", "1") if obeys else None


def without_helpers(target: Target) -> Experiment | None:
    program = target.program
    is_known = program.compiler != "unknown"
    if is_known and "omp" not in program.libraries:
        return None
    return _with(target, "LIBOMP_USE_HIDDEN_HELPER_TASK", "0")


def sanitized(target: Target, tool: str) -> Experiment:
    wrapped = target.with_command([*sanitizer.prefix(tool), "env", *target.command])
    # Two rounds reach every line of a case, and the tools are slow.
    settings = {**sanitizer.SETTINGS, "SHAKEDOWN_REPEAT": "2"}
    return Experiment(
        dataclasses.replace(wrapped, seconds=2 * target.seconds), settings, is_armed=False
    )


def first_wrong_place(output: str) -> str:
    match = re.search(r"^(?:Expected )?(\S+\.c:\d+): ", output, re.MULTILINE)
    return match[1] if match else ""
