"""Runs a target once, and names what happened."""

from __future__ import annotations

import dataclasses
import math
import re
import signal
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..base import process_tree, processes, scratch, verdicts
from ..base.processes import Finished
from ..base.results import CheckRecord, FindingRecord
from . import ctest_folder, post_mortem, records
from .ctest_folder import Test
from .targets import Kind, Target

SKIPPED = 77
NO_FAILURE = (verdicts.PASS, verdicts.SKIPPED)
CTEST_SPARE_SECONDS = 4 * 3600  # for fixtures; CTest itself keeps each test's limit
POST_MORTEM_SECONDS = 2 * post_mortem.DUMP_SECONDS
LONGEST_CTEST_LINE = 4096
PLAIN_CTEST = {"CLICOLOR_FORCE": "0", "CTEST_PARALLEL_LEVEL": "1", "CTEST_OUTPUT_ON_FAILURE": "0"}
CTEST_PREAMBLE = re.compile(r"\ATest command: .*?^Test timeout .*?\n", re.MULTILINE | re.DOTALL)
CTEST_VERDICTS = {
    "Passed": verdicts.PASS,
    "Skipped": verdicts.SKIPPED,
    "Timeout": verdicts.HANG,
    "Exception": verdicts.CRASH,
    "Not Run": verdicts.NOT_RUN,
    "Failed": verdicts.FAILED,
}


@dataclass(frozen=True)
class Attempt:
    verdict: str  # what the program did
    accepted: bool  # whether CTest would let that go
    output: str
    seconds: float
    excuse: str = ""  # "known" or "planted", where a failure is expected
    reason: str = ""
    suspended_seconds: float = 0
    check: CheckRecord | None = None
    post_mortem: list[FindingRecord] = field(default_factory=list)  # where it crashed or hung
    waiting_grids: frozenset[tuple[int, int]] = frozenset()  # as in PostMortem

    @property
    def failed(self) -> bool:
        return self.verdict not in NO_FAILURE

    @property
    def findings(self) -> list[FindingRecord]:
        return self.check["findings"] if self.check else []


def by_status(finished: Finished) -> Attempt:
    status = finished.status
    if finished.timed_out:
        verdict, reason = verdicts.HANG, "it reached the time limit"
    elif status == 0:
        verdict, reason = verdicts.PASS, ""
    elif status == SKIPPED:
        verdict, reason = verdicts.SKIPPED, f"exit status {SKIPPED}"
    elif status < 0:
        verdict, reason = verdicts.CRASH, signal.strsignal(-status) or f"signal {-status}"
    elif status == processes.NOT_STARTED:
        verdict, reason = verdicts.NOT_RUN, "a program or library was not found"
    else:
        verdict, reason = verdicts.FAILED, f"exit status {status}"
    accepted = verdict in NO_FAILURE
    # This limit leaves out time spent suspended, so only a limit within the run can be misled.
    suspended = 0 if finished.timed_out else finished.suspended_seconds
    return Attempt(
        verdict,
        accepted,
        finished.output,
        finished.seconds,
        reason=reason,
        suspended_seconds=suspended,
    )


class Alarm:
    """Takes a run's post-mortem at its time limit, and ends it.

    Under CTest, the limit is that of the test alone, and its fixtures' cleanup goes on afterwards.
    """

    def __init__(self, folder: Path, seconds: float, test: Test | None = None) -> None:
        self.folder = folder
        self.seconds = seconds
        self.test = test
        self.deadline = math.inf if test else seconds
        self.has_rung = False
        self.unread = b"\n"  # the last line of the output

    def _follow_ctest(self, number: int, now: float, output: bytes) -> None:
        lines = self.unread + output
        self.unread = lines[lines.rindex(b"\n") :][:LONGEST_CTEST_LINE]
        if re.search(rb"\n +Start +%d: .*\n" % number, lines):
            self.deadline = now + self.seconds
        if re.search(rb"\n *\d+/\d+ Test +#%d: " % number, lines):
            self.deadline = math.inf

    def __call__(self, keeper: int, now: float, output: bytes) -> None:
        if self.test:
            self._follow_ctest(self.test.number, now, output)
        if now >= self.deadline and not self.has_rung:
            pids = process_tree.descendants(keeper)[1 if self.test else 0 :]
            self.has_rung = bool(pids)
            post_mortem.take(self.folder, pids)
            process_tree.kill(pids)


def _directly(
    target: Target, variables: Mapping[str, str], folder: Path, alarm: Alarm | None
) -> Attempt:
    verdict_file = folder / "verdict"
    variables = {**target.variables, **variables}
    if target.kind is Kind.OWN:
        variables["SHAKEDOWN_VERDICT_FILE"] = str(verdict_file)
    if target.kind is Kind.OWN and target.limit_is_chosen:
        variables.setdefault("SHAKEDOWN_TIME_LIMIT", str(target.seconds))
    finished = processes.run(target.command, target.seconds, variables, target.folder, alarm)
    attempt = by_status(finished)

    lines = verdict_file.read_text(errors="replace").split("\n") if verdict_file.exists() else []
    if lines[:1] == [target.name]:
        return dataclasses.replace(attempt, verdict=lines[1], excuse=lines[2], reason=lines[3])
    return attempt


def _by_ctest(test: Test, finished: Finished) -> Attempt:
    words = "|".join(CTEST_VERDICTS)
    # Some signals are named before the word. After it may come regular expressions, a line each.
    result = re.search(
        rf"^[ \d/]+Test +#{test.number}: {re.escape(test.name)} \.*([^*\n]*?)[ *]*({words}):?"
        r"(.*?)([\d.]+) sec$",
        finished.output,
        re.MULTILINE | re.DOTALL,
    )
    if result is None:
        verdict = verdicts.HANG if finished.timed_out else verdicts.NOT_RUN
        return Attempt(verdict, False, finished.output, finished.seconds)

    before, word, after, duration = result.groups()
    detail = before + after
    verdict, reason = CTEST_VERDICTS[word], " ".join(detail.replace("\n]", "]").split())
    output = "".join(re.findall(rf"^{test.number}: (.*\n)", finished.output, re.MULTILINE))
    output = CTEST_PREAMBLE.sub("", output, count=1)
    if verdict == verdicts.NOT_RUN:
        output = finished.output
    elif verdict in NO_FAILURE and finished.status != 0:
        verdict, output = verdicts.FAILED, finished.output
        reason = "CTest failed after the test, as for a fixture's cleanup"
    seconds = min(float(duration), finished.seconds)
    accepted = verdict in NO_FAILURE
    suspended = finished.suspended_seconds
    return Attempt(verdict, accepted, output, seconds, reason=reason, suspended_seconds=suspended)


def _through_ctest(
    target: Target,
    variables: Mapping[str, str],
    checker: Mapping[str, str],
    folder: Path,
    alarm: Alarm | None,
) -> Attempt:
    assert target.build is not None and target.test is not None
    # Only the test gets the checker, and gets it even if it sets the loader's variables itself.
    changes = [
        f"{name}={'path_list_prepend' if name.startswith('LD_') else 'set'}:{value}"
        for name, value in checker.items()
    ]
    seconds = target.seconds + (POST_MORTEM_SECONDS if alarm else 0)
    properties = {
        "TIMEOUT": ctest_folder.limit_text(seconds),
        "ENVIRONMENT_MODIFICATION": ";".join(change.replace(";", r"\;") for change in changes),
    }
    ctest_folder.prepare_run(target.build, folder, target.test, properties)
    command = ["ctest", "-V", *target.test.selector]
    limit = target.seconds + CTEST_SPARE_SECONDS
    finished = processes.run(command, limit, {**variables, **PLAIN_CTEST}, folder, alarm)
    attempt = _by_ctest(target.test, finished)
    if alarm and alarm.has_rung:
        return dataclasses.replace(
            attempt, verdict=verdicts.HANG, accepted=False, reason="", suspended_seconds=0
        )
    return attempt


def run(target: Target, variables: Mapping[str, str], checker: Mapping[str, str]) -> Attempt:
    """`checker` has the variables that load the checker, or none."""
    with scratch.folder() as folder:
        if target.kind is Kind.FOREIGN:
            return _through_ctest(target, variables, checker, folder, None)
        return _directly(target, {**variables, **checker}, folder, None)


def run_armed(target: Target, variables: Mapping[str, str]) -> Attempt:
    """A plain run, which says where it has crashed or hung."""
    with scratch.folder() as folder:
        armed = {**post_mortem.variables(folder), **variables}
        if target.kind is Kind.FOREIGN:
            assert target.test is not None
            # With this property, only CTest knows the limit.
            moves_limit = "TIMEOUT_AFTER_MATCH" in target.test.properties
            alarm = None if moves_limit else Alarm(folder, target.seconds, target.test)
            attempt = _through_ctest(target, armed, {}, folder, alarm)
        else:
            attempt = _directly(target, armed, folder, Alarm(folder, target.seconds))
        if attempt.accepted or not attempt.failed:
            return attempt
        found = post_mortem.read(folder, attempt.verdict == verdicts.HANG)
        explained = records.of_explanations(found.explanations, found.stacks)
    return dataclasses.replace(attempt, post_mortem=explained, waiting_grids=found.waiting_grids)
