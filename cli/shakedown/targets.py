"""What can be run: Shakedown's tests, the tests of any other CTest folder, or a bare command."""

from __future__ import annotations

import dataclasses
import json
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from . import programs
from .errors import BadUsage, CannotRun
from .home import home
from .programs import Program

DEFAULT_SECONDS = 1500.0  # CTest's own default
LAUNCHER = re.compile(r"(mpiexec|mpirun|srun)(\..*)?")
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
    seconds: float = DEFAULT_SECONDS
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

    def with_command(self, command: Sequence[str], processors: int | None = None) -> Target:
        """CTest knows only the command that it was given, so a changed one runs without it."""
        return dataclasses.replace(
            self,
            command=tuple(command),
            kind=Kind.OWN if self.kind is Kind.OWN else Kind.BARE,
            processors=processors or self.processors,
        )


def exactly(name: str) -> str:
    """A regular expression, in CMake's dialect, for just this test."""
    return "^" + re.sub(r"([][\\^$.*+?()|])", r"\\\1", name) + "$"


def default_build() -> Path:
    if Path("CTestTestfile.cmake").is_file():
        return Path.cwd()
    if root := home():
        return root
    raise BadUsage("there are no tests in this folder; name a build folder with --test-dir")


def require_ctest_folder(build: Path) -> None:
    if not (build / "CTestTestfile.cmake").is_file():
        raise BadUsage(f"{build} has no CTestTestfile.cmake, so it is no CTest build folder")


def refer_to(build: Path, scratch: Path) -> None:
    """From `scratch`, CTest runs the build's tests and writes no logs there. So it can run beside
    itself, and on an installation that is read-only."""
    (scratch / "CTestTestfile.cmake").write_text(f"subdirs([==[{build}]==])\n")


def _list_tests(build: Path, selection: Sequence[str]) -> list[dict[str, Any]]:
    require_ctest_folder(build)
    if not shutil.which("ctest"):
        raise CannotRun("ctest is not on the PATH")
    with tempfile.TemporaryDirectory(prefix="shakedown-") as scratch:
        refer_to(build, Path(scratch))
        command = ["ctest", "--show-only=json-v1", *selection]
        listing = subprocess.run(
            command, cwd=scratch, capture_output=True, text=True, errors="replace", check=False
        )
    # A project's test files may print messages first.
    start = re.search(r"^\{$", listing.stdout, re.MULTILINE)
    if listing.returncode != 0 or start is None:
        raise BadUsage(f"ctest could not list the tests:\n{listing.stdout}{listing.stderr}")
    document, _ = json.JSONDecoder().raw_decode(listing.stdout, start.start())
    tests: list[dict[str, Any]] = document["tests"]
    return tests


def _target(build: Path, name: str, command: list[str], properties: dict[str, Any]) -> Target:
    folder = Path(properties.get("WORKING_DIRECTORY", build))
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
        seconds=properties.get("TIMEOUT") or DEFAULT_SECONDS,
        processors=properties.get("PROCESSORS", 1),
        variables={variable: value for variable, _, value in settings},
        locks=frozenset(locks),
        alone=properties.get("RUN_SERIAL", False),
    )


def from_ctest(build: Path, selection: Sequence[str]) -> list[Target]:
    build = build.resolve()
    targets = {}
    # Each run brings its own fixtures, so they are not listed as tests of their own.
    for test in _list_tests(build, [*selection, "--fixture-exclude-any", ".*"]):
        properties = {entry["name"]: entry["value"] for entry in test.get("properties", [])}
        if not properties.get("DISABLED"):
            name = test["name"]
            targets[name] = _target(build, name, test.get("command", []), properties)
    return list(targets.values())


def from_command(command: Sequence[str], name: str | None = None) -> Target:
    if not shutil.which(command[0]):
        raise BadUsage(f"'{command[0]}' is not a program that can be run")
    folder = Path.cwd()
    program = programs.under_test(command, folder)
    return Target(name or shlex.join(command), Kind.BARE, tuple(command), folder, program)
