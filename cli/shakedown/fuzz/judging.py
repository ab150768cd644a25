"""Names what happened to a program, alone or under the checker."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..base import verdicts
from ..base.processes import Finished
from ..runs.attempt import Attempt, by_status
from . import driver
from .shelf import Entry

WRONG_VALUE = ", and should be "


def of_run(finished: Finished, output: str, seconds: float) -> Attempt:
    status = finished.status
    timed_out = finished.timed_out or status == -signal.SIGALRM
    output = output.replace(driver.WRONG_RESULT, "")
    if timed_out or status <= 0:
        return by_status(Finished(status, output, seconds, timed_out))
    if status == 1 and WRONG_VALUE in output:
        return Attempt(verdicts.WRONG_RESULT, False, output, seconds)
    return Attempt(verdicts.CRASH, False, output, seconds, reason=f"exit status {status}")


class Finding(NamedTuple):
    """Which side of a race came first may change from run to run, so the places have no order."""

    kind: str
    places: frozenset[tuple[str, int]]  # each frame's program and line

    def __str__(self) -> str:
        return f"{self.kind} on lines {sorted({line for _, line in self.places})}"


@dataclass(frozen=True)
class Checked:
    finished: Finished
    certain: list[Finding]


def _own_frames(call: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What lies outside a task or a parallel region depends on the thread that ran it."""
    yield from call["inside"] if call["thread"] else []
    for frame in call["stack"]:
        yield frame
        if "omp_outlined" in frame["function"] or "._omp_fn." in frame["function"]:
            return


def _finding(fields: dict[str, Any], programs: list[str]) -> Finding:
    """Unset memory's first line is the one that made it."""
    is_unset = fields["kind"] == "unwritten" and fields["buffer"]
    first = fields["earlier"] or (fields["buffer"]["origin"] if is_unset else None)
    calls = filter(None, (fields["call"], first))
    frames = [frame for call in calls for frame in _own_frames(call) if frame["line"]]
    places = {(Path(frame["file"]).stem, frame["line"]) for frame in frames}
    own = frozenset((name, line) for name, line in places if name in programs)
    return Finding(fields["kind"], own)


def read_check(finished: Finished, report: Path, programs: list[str]) -> Checked:
    findings = json.loads(report.read_text())["findings"] if report.exists() else []
    return Checked(
        finished, [_finding(fields, programs) for fields in findings if fields["certain"]]
    )


def of_check(checked: Checked, entry: Entry) -> Attempt:
    """A faulty program is accepted only with a certain finding on one of its two lines."""
    finished, certain = checked.finished, checked.certain
    lines = {line for finding in certain for name, line in finding.places if name == entry.name}
    failed = Attempt(verdicts.FAILED, False, finished.output, finished.seconds)
    if entry.planted and lines.intersection(entry.lines):
        return replace(failed, accepted=True, excuse="planted", reason=entry.planted)
    if entry.planted:
        reason = f"no certain finding on lines {entry.lines}: {entry.planted}"
        return replace(failed, verdict=verdicts.PASS, excuse="planted", reason=reason)
    if certain:
        # It may be true of the code that the toolchain has made.
        return replace(failed, reason=f"a certain finding in a correct program: {certain[0].kind}")
    if finished.status == 0:
        return replace(failed, verdict=verdicts.PASS, accepted=True)
    verdict = verdicts.WRONG_RESULT if WRONG_VALUE in finished.output else verdicts.CRASH
    return replace(failed, verdict=verdict, reason="the program failed, or was not checked in full")


def of_comparison(default: Checked, thorough: Checked) -> Attempt:
    differences = []
    for words, one, other in (
        ("by default", default, thorough),
        ("with --thorough", thorough, default),
    ):
        differences += sorted(f"only {words}: {each}" for each in {*one.certain} - {*other.certain})
    if default.finished.status == 0 and thorough.finished.status != 0:
        differences.append(f"status {thorough.finished.status} with --thorough, and 0 by default")
    output = f"By default:\n{default.finished.output}\nWith --thorough:\n{thorough.finished.output}"
    verdict = verdicts.FAILED if differences else verdicts.PASS
    seconds = thorough.finished.seconds
    return Attempt(verdict, not differences, output, seconds, reason="; ".join(differences))
