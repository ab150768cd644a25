"""Runs a target once, and names what happened."""

from __future__ import annotations

import dataclasses
import re
import shlex
import signal
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import processes
from .processes import Finished
from .targets import DEFAULT_SECONDS, Kind, Target, exactly, refer_to

SKIPPED = 77
NO_FAILURE = ("pass", "skipped")
CTEST_GRACE_SECONDS = 5
CTEST_VERDICTS = {
    "Passed": "pass",
    "Skipped": "skipped",
    "Timeout": "hang",
    "Exception": "crash",
    "Not Run": "not run",
    "Failed": "failed",
}


@dataclass(frozen=True)
class Attempt:
    verdict: str  # what the program did
    accepted: bool  # whether CTest would let that go
    output: str
    seconds: float
    excuse: str = ""  # "known" or "planted", where a failure is expected
    reason: str = ""

    @property
    def failed(self) -> bool:
        return self.verdict not in NO_FAILURE


def _by_status(finished: Finished) -> Attempt:
    status = finished.status
    if finished.timed_out:
        verdict, reason = "hang", "it reached the time limit"
    elif status == 0:
        verdict, reason = "pass", ""
    elif status == SKIPPED:
        verdict, reason = "skipped", f"exit status {SKIPPED}"
    elif status < 0:
        verdict, reason = "crash", signal.strsignal(-status) or f"signal {-status}"
    elif status == processes.NOT_STARTED:
        verdict, reason = "not run", "a program or library was not found"
    else:
        verdict, reason = "failed", f"exit status {status}"
    accepted = verdict in NO_FAILURE
    return Attempt(verdict, accepted, finished.output, finished.seconds, reason=reason)


def _directly(target: Target, variables: Mapping[str, str], scratch: Path) -> Attempt:
    verdict_file = scratch / "verdict"
    variables = {**target.variables, **variables}
    if target.kind is Kind.OWN:
        variables["SHAKEDOWN_VERDICT_FILE"] = str(verdict_file)
    attempt = _by_status(processes.run(target.command, target.seconds, variables, target.folder))

    lines = verdict_file.read_text(errors="replace").split("\n") if verdict_file.exists() else []
    if lines[:1] == [target.name]:
        return dataclasses.replace(attempt, verdict=lines[1], excuse=lines[2], reason=lines[3])
    return attempt


def _through_ctest(target: Target, variables: Mapping[str, str], scratch: Path) -> Attempt:
    assert target.build is not None
    refer_to(target.build, scratch)
    command = ["ctest", "-V", "--timeout", str(target.seconds), "-R", exactly(target.name)]
    variables = {**variables, "CLICOLOR_FORCE": "0", "CTEST_PARALLEL_LEVEL": "1"}
    # Fixtures take time too. Without them, the limit also holds where a test has a longer one.
    has_fixtures = any(lock.startswith("fixture ") for lock in target.locks)
    seconds = target.seconds + (DEFAULT_SECONDS if has_fixtures else CTEST_GRACE_SECONDS)
    finished = processes.run(command, seconds, variables, scratch)

    words = "|".join(CTEST_VERDICTS)
    result = re.search(
        rf"^[ \d/]+Test +#(\d+): {re.escape(target.name)} \.*[ *]*({words}):?(.*?)([\d.]+) sec$",
        finished.output,
        re.MULTILINE,
    )
    if result is None:
        verdict = "hang" if finished.timed_out else "not run"
        return Attempt(verdict, False, finished.output, finished.seconds)

    number, word, detail, duration = result.groups()
    verdict = CTEST_VERDICTS[word]
    own_lines = re.findall(rf"^{number}: (.*\n)", finished.output, re.MULTILINE)
    output = finished.output if verdict == "not run" else "".join(own_lines)
    accepted = verdict in NO_FAILURE
    return Attempt(verdict, accepted, output, float(duration), reason=detail.strip())


def run(target: Target, variables: Mapping[str, str]) -> Attempt:
    with tempfile.TemporaryDirectory(prefix="shakedown-") as scratch:
        if target.kind is Kind.FOREIGN:
            return _through_ctest(target, variables, Path(scratch))
        return _directly(target, variables, Path(scratch))


def replay_command(target: Target, variables: Mapping[str, str]) -> str:
    prefix = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items())
    if target.kind is Kind.BARE:
        return f"cd {shlex.quote(str(target.folder))} && {prefix}{shlex.join(target.command)}"
    ctest = ["ctest", "--test-dir", str(target.build), "-V", "-R", exactly(target.name)]
    return prefix + shlex.join(ctest)
