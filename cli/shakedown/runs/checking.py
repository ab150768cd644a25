"""Runs a target with the checker loaded, and puts what it found in the stored form."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..base import verdicts
from ..base.results import CheckRecord, FindingRecord
from ..base.text import counted
from ..check import coverage, host_threads, launch, report, suppressions, traces
from ..check.outcome import Outcome
from ..check.stacks import Stacks
from ..check.suppressions import Suppression
from . import attempt, records
from .attempt import Attempt
from .ctest_folder import DEFAULT_SECONDS
from .targets import Target

SLOWDOWN = 5  # what a test's own time limit is multiplied by
HANG_SHARE = 0.8  # of the limit, after which the checker takes the stacks of a job that is stuck
MOST_STORED_BYTES = 500_000  # with the output, a record must still fit on its line


def _stored(result: Outcome, stacks: Stacks, fell_back: bool) -> CheckRecord:
    obstacles = [*result.obstacles, *result.limits]
    offloaded = coverage.NO_OFFLOADING not in obstacles
    if not offloaded and not fell_back:  # most projects also have tests that use no device
        obstacles.remove(coverage.NO_OFFLOADING)

    found = sorted(result.findings, key=lambda finding: not finding.certain)
    findings: list[FindingRecord] = []
    size = 0
    for finding in (records.of_finding(each, stacks) for each in found):
        size += len(json.dumps(finding))
        if size > MOST_STORED_BYTES:
            obstacles.append(f"Only {len(findings)} of {counted(len(found), 'finding')} were kept.")
            break
        findings.append(finding)
    return CheckRecord(offloaded=offloaded, obstacles=obstacles, findings=findings)


def _with_check(plain: Attempt, result: Outcome, check: CheckRecord, sites: Stacks) -> Attempt:
    ends = [host_threads.explain_crash(crash) for crash in result.crashes if plain.failed]
    ends += [host_threads.explain_hang(result.hangs)] if result.hangs else []
    post_mortem = records.of_explanations(ends, sites)
    checked = dataclasses.replace(plain, check=check, post_mortem=post_mortem)
    accepted = plain.accepted and bool(plain.excuse)
    if result.hangs:
        stacks = report.as_text(dataclasses.replace(result, findings=[]), several_ranks=True)
        return dataclasses.replace(
            checked,
            verdict=verdicts.HANG,
            accepted=accepted,
            reason="the checker saw no progress",
            output=plain.output + stacks,
        )
    certain = [finding for finding in check["findings"] if finding["certain"]]
    if certain and not plain.failed:
        reason = certain[0]["title"]
        return dataclasses.replace(
            checked, verdict=verdicts.FINDING, accepted=accepted, reason=reason
        )
    return checked


@dataclass(frozen=True)
class Checker:
    """It shakes the runs that have SHAKEDOWN_SHAKE=1."""

    order_only: bool
    thorough: bool
    suppression_files: tuple[Path, ...]
    silenced: tuple[Suppression, ...]
    first_nan: bool = False
    trace: Path | None = None
    values_of_call: int = 0

    def options(self) -> list[str]:
        """For `shakedown check`."""
        options = ["--order-only"] if self.order_only else []
        options += ["--thorough"] if self.thorough else []
        options += ["--first-nan"] if self.first_nan else []
        for file in self.suppression_files:
            options += ["--suppress", str(file)]
        return options

    def run(self, target: Target, variables: Mapping[str, str]) -> Attempt:
        if not target.limit_is_chosen and target.seconds < DEFAULT_SECONDS:
            target = target.with_limit(min(SLOWDOWN * target.seconds, DEFAULT_SECONDS))
        request = launch.Request(
            list(target.command),
            HANG_SHARE * target.seconds,
            order_only=self.order_only,
            thorough=self.thorough,
            first_nan=self.first_nan,
            trace=self.trace,
            values_of_call=self.values_of_call,
        )
        with launch.log_folder() as folder:
            plain = attempt.run(target, variables, launch.variables(request, folder))
            # The test's own verdict tells how the program ended.
            result, processes, stacks = launch.read_logs(folder, 0, list(self.silenced))
            if self.trace:
                traces.write(self.trace, processes, stacks, result)

        fell_back = any(process.fell_back for process in processes)
        return _with_check(plain, result, _stored(result, stacks, fell_back), stacks)


def with_options(
    suppression_files: list[Path], order_only: bool = False, thorough: bool = False
) -> Checker:
    files = tuple(file.absolute() for file in suppression_files)
    silenced = tuple(entry for file in files for entry in suppressions.read(file))
    return Checker(order_only, thorough, files, silenced)
