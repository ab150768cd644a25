"""What can be run: Shakedown's tests, the tests of any other CTest folder, or a bare command."""

from __future__ import annotations

import dataclasses
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from ..base import shell
from ..base.errors import BadUsage
from ..base.home import NO_SUITE, home
from ..node import programs
from ..node.programs import Program
from . import ctest_folder
from .ctest_folder import DEFAULT_SECONDS, Test

LAUNCHER = re.compile(r"(mpiexec|mpirun|srun)(\..*)?")
NAMESAKE_MARK = " (#"
RANK_FLAGS = ("-n", "-np", "--ntasks")


class Kind(Enum):
    OWN = "Shakedown's test, which gives its own verdict"
    FOREIGN = "another project's test, which CTest judges"
    BARE = "a command, which is judged by its exit status"


@dataclass(frozen=True)
class Target:
    name: str
    kind: Kind
    command: tuple[str, ...]
    folder: Path  # where it runs
    program: Program
    build: Path | None = None
    test: Test | None = None
    seconds: float = DEFAULT_SECONDS  # infinite where CTest sets no limit
    limit_is_chosen: bool = False  # by the user, in place of the test's own
    processors: int = 1
    variables: dict[str, str] = field(default_factory=dict)
    locks: frozenset[str] = frozenset()  # runs that share one must not overlap
    alone: bool = False

    def _names_a_launcher(self) -> bool:
        return any(LAUNCHER.fullmatch(Path(word).name) for word in self.command)

    def ranks_position(self) -> int | None:
        """Where the command says how many ranks to start."""
        words = self.command
        if self.kind is Kind.OWN:
            flags: Sequence[str] = ("--ranks", "repeatable")
        elif self._names_a_launcher():
            flags = RANK_FLAGS
        else:
            return None
        for position in range(1, len(words)):
            if words[position - 1] in flags and words[position].isdigit():
                return position
        return None

    @property
    def needs_all_gpus(self) -> bool:
        """The ranks of an MPI job choose their GPUs themselves."""
        if self.kind is Kind.OWN:
            return self.processors > 1
        return self._names_a_launcher()

    def with_limit(self, seconds: float | None) -> Target:
        if seconds is None:
            return self
        return dataclasses.replace(self, seconds=seconds, limit_is_chosen=True)

    def with_command(self, command: Sequence[str], processors: int | None = None) -> Target:
        """CTest knows only the command that it was given, so a changed one runs without it."""
        return dataclasses.replace(
            self,
            command=tuple(command),
            kind=Kind.OWN if self.kind is Kind.OWN else Kind.BARE,
            processors=processors or self.processors,
        )


def default_build() -> Path:
    if Path("CTestTestfile.cmake").is_file():
        return Path.cwd()
    if root := home():
        return root
    raise BadUsage(f"there are no tests in this folder; name yours with --test-dir. {NO_SUITE}")


def _name(build: Path, test: Test, folder: Path) -> str:
    if not test.namesake:
        return test.name
    where = f" in {folder.relative_to(build)}" if build in folder.parents else ""
    return f"{test.name}{NAMESAKE_MARK}{test.namesake}{where})"


def _target(build: Path, test: Test, default_seconds: float) -> Target:
    command, properties = test.command, test.properties
    folder = Path(properties.get("WORKING_DIRECTORY", build))
    name = _name(build, test, folder)
    runner = Path(command[0] if command else "")
    own = runner.name == "run-test" and (runner.parent / "verdict").is_file()
    locks = {f"lock {lock}" for lock in properties.get("RESOURCE_LOCK", [])}
    for role in ("REQUIRED", "SETUP", "CLEANUP"):
        locks |= {f"fixture {fixture}" for fixture in properties.get(f"FIXTURES_{role}", [])}
    if own:
        program = programs.of_shakedown(runner.parent / "probe")
    else:
        program = programs.under_test(command, folder)
        # CTest never runs a test beside itself, so it may well write to a fixed file.
        locks.add(f"test {name}")
    settings = [entry.partition("=") for entry in properties.get("ENVIRONMENT", [])]
    return Target(
        name=name,
        kind=Kind.OWN if own else Kind.FOREIGN,
        command=tuple(command),
        folder=folder,
        program=program,
        build=build,
        test=test,
        seconds=ctest_folder.seconds_of(test, default_seconds),
        processors=properties.get("PROCESSORS", 1),
        variables={variable: value for variable, _, value in settings},
        locks=frozenset(locks),
        alone=properties.get("RUN_SERIAL", False),
    )


def from_ctest(
    build: Path, selection: Sequence[str], configuration: str | None = None
) -> list[Target]:
    build = build.resolve()
    tests = ctest_folder.tests(build, selection, configuration)
    seconds = ctest_folder.default_seconds(build)
    return [_target(build, test, seconds) for test in tests if not test.properties.get("DISABLED")]


def from_command(command: Sequence[str], name: str | None = None) -> Target:
    if not shutil.which(command[0]):
        raise BadUsage(f"'{command[0]}' is not a program that can be run")
    folder = Path.cwd()
    program = programs.under_test(command, folder)
    return Target(name or shell.join(command), Kind.BARE, tuple(command), folder, program)
