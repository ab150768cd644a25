"""Lists the tests of a CTest folder, and sets CTest up to run one of them.

CTest works in a scratch folder that refers to the build, and so writes no logs there. That lets it
run beside itself, and on an installation that is read-only.
"""

from __future__ import annotations

import json
import math
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base import scratch, shell
from ..base.errors import BadUsage, CannotRun

DEFAULT_SECONDS = 1500.0  # for a bare command; it is also what include(CTest) sets
CUSTOM_COMMANDS = ("CTEST_CUSTOM_PRE_TEST", "CTEST_CUSTOM_POST_TEST")


@dataclass(frozen=True)
class Test:
    name: str  # tests in different subfolders may share one
    number: int
    command: list[str]
    properties: dict[str, Any]
    selector: list[str]  # CTest's options for just this test
    namesake: int  # its place among the tests of its name, from 1; 0 if there is no other


def exactly(name: str) -> str:
    """A regular expression, in CMake's dialect, for just this name."""
    return "^" + re.sub(r"([][\\^$.*+?()|])", r"\\\1", name) + "$"


def require(build: Path) -> None:
    if not (build / "CTestTestfile.cmake").is_file():
        raise BadUsage(f"{build} has no CTestTestfile.cmake, so it is no CTest build folder")


def _first_file(build: Path, *names: str) -> Path | None:
    return next((build / name for name in names if (build / name).is_file()), None)


def default_seconds(build: Path) -> float:
    """include(CTest) writes DART_TESTING_TIMEOUT to this file. Without that there is no limit."""
    file = _first_file(build, "CTestConfiguration.ini", "DartConfiguration.tcl")
    text = file.read_text(errors="replace") if file else ""
    limits = re.findall(r"^TimeOut: *(\d+)", text, re.MULTILINE)
    seconds = float(limits[-1]) if limits else 0
    return seconds or math.inf


def seconds_of(test: Test, default: float) -> float:
    """A TIMEOUT of 0 lifts the project's limit too. CTest ignores a negative one."""
    seconds: float = test.properties.get("TIMEOUT", default)
    if seconds == 0:
        return math.inf
    return seconds if seconds > 0 else default


def limit_text(seconds: float) -> str:
    """CTest knows no infinity, and takes 0 for no limit."""
    return "0" if math.isinf(seconds) else str(seconds)


def _literal(text: object) -> str:
    return '"' + re.sub(r'([\\"$])', r"\\\1", str(text)) + '"'


def _write(file: Path, lines: list[str]) -> None:
    file.write_text("".join(f"{line}\n" for line in lines), errors="surrogateescape")


def _pass_on_customisation(build: Path, folder: Path, with_commands: bool) -> None:
    custom = _first_file(build, "CTestCustom.cmake", "CTestCustom.ctest")
    if custom is None:
        return
    _write(folder / "in-build", [f'cd {shell.quote(str(build))} && exec "$@"'])
    lines = [f"include({_literal(custom)})"]
    for name in CUSTOM_COMMANDS:
        in_build = f'list(TRANSFORM {name} PREPEND "sh in-build ")'
        lines += [f"if({name})", in_build if with_commands else f"unset({name})", "endif()"]
    _write(folder / "CTestCustom.cmake", lines)


def _refer_to(build: Path, folder: Path, changes: list[str], with_commands: bool) -> None:
    _write(folder / "CTestTestfile.cmake", [f"subdirs({_literal(build)})", *changes])
    _pass_on_customisation(build, folder, with_commands)


def prepare_run(build: Path, folder: Path, test: Test, properties: dict[str, str]) -> None:
    """CTest adds a property that is a list to the test's own, and lets any other replace it."""
    changes = [
        f"set_tests_properties({_literal(test.name)} PROPERTIES {key} {_literal(value)})"
        for key, value in properties.items()
    ]
    _refer_to(build, folder, changes, with_commands=True)
    # For the fixtures. CTest's --timeout would also override a TIMEOUT of 0.
    _write(folder / "DartConfiguration.tcl", [f"TimeOut: {limit_text(default_seconds(build))}"])


def _ask(build: Path, *options: str) -> str:
    with scratch.folder() as folder:
        _refer_to(build, folder, [], with_commands=False)
        done = subprocess.run(
            ["ctest", *options], cwd=folder, capture_output=True, text=True, errors="replace"
        )
    if done.returncode != 0:
        raise BadUsage(f"ctest could not list the tests:\n{done.stdout}{done.stderr}")
    return done.stdout


def _listing(build: Path, *options: str) -> list[dict[str, Any]]:
    # Each run brings its own fixtures, so a selection must not add them.
    output = _ask(build, "--show-only=json-v1", "--fixture-exclude-any", ".*", *options)
    start = re.search(r"^\{$", output, re.MULTILINE)  # a project's files may print messages first
    if start is None:
        raise BadUsage(f"ctest could not list the tests:\n{output}")
    document, _ = json.JSONDecoder().raw_decode(output, start.start())
    return [
        {
            "name": test["name"],
            "command": test.get("command", []),
            "properties": {
                entry["name"]: entry["value"]
                for entry in test.get("properties", [])
                if entry["name"] != "DEPENDS"  # it changes with the selection
            },
        }
        for test in document["tests"]
    ]


def _require_configuration(build: Path, options: list[str], listed: int) -> None:
    """The listing leaves out tests that exist only for other configurations, which CTest fails."""
    totals = re.findall(r"^Total Tests: (\d+)$", _ask(build, "-N", *options), re.MULTILINE)
    if int(totals[-1]) > listed:
        raise BadUsage(f"{build} has several configurations; name one with -C, as in -C Release")


def tests(build: Path, selection: Sequence[str], configuration: str | None = None) -> list[Test]:
    require(build)
    if not shutil.which("ctest"):
        raise CannotRun("ctest is not on the PATH")
    options = ["-C", configuration] if configuration else []
    everything = _listing(build, *options)
    _require_configuration(build, options, len(everything))
    selected = _listing(build, *options, *selection) if selection else everything

    wanted = Counter(json.dumps(entry) for entry in selected)
    totals = Counter(entry["name"] for entry in everything)
    seen: Counter[str] = Counter()
    found = []
    for number, entry in enumerate(everything, start=1):
        name, key = entry["name"], json.dumps(entry)
        seen[name] += 1
        namesake = seen[name] if totals[name] > 1 else 0
        selector = [*options, "-R", exactly(name)]
        if namesake:
            selector += ["-I", f"{namesake},{namesake}"]  # counted among those that match
        if wanted[key] > 0:
            wanted[key] -= 1
            found.append(Test(**entry, number=number, selector=selector, namesake=namesake))
    if len(found) < len(selected):
        raise CannotRun(f"the tests of {build} change each time that they are listed")
    return found
