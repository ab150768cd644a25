"""Counts runs by test, architecture and compiler, and keeps a few of the failures' logs."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ..base import verdicts
from ..base.results import CheckRecord, FindingRecord, Record
from ..base.text import natural, some
from . import chance
from .merged_findings import Findings, Merged

MOST_EXAMPLES = 3
MOST_COMPLAINTS = 20


class Conditions(NamedTuple):
    card: str  # if there was just one
    copies: int  # that ran at once
    settings: tuple[tuple[str, str], ...]
    checked: bool
    build: str


class State(Enum):
    """From the worst to the best."""

    ALWAYS = "always fails"
    FLAKY = "flaky"
    FAILED_ONCE = "failed its one run"
    FOUND = "has a finding"
    UNEXPECTED_PASS = "passes, but should fail"
    UNCHECKED = "not checked in full"
    PLANTED_FLAKY = "flaky (planted)"
    KNOWN = "known"
    NOT_SHOWN = "not shown here"
    SKIPPED = "skipped"
    CAUGHT = "caught (planted)"
    PASSES = "passes"

    @property
    def order(self) -> int:
        return list(State).index(self)

    @property
    def is_problem(self) -> bool:
        return self.order <= State.UNEXPECTED_PASS.order


class Platform(NamedTuple):
    architecture: str
    compiler: str

    def __str__(self) -> str:
        return f"{self.architecture}, {self.compiler}"


@dataclass
class Count:
    runs: int = 0
    failures: int = 0

    def add(self, failed: bool) -> None:
        self.runs += 1
        self.failures += failed

    def merge(self, other: Count) -> None:
        self.runs += other.runs
        self.failures += other.failures

    def __str__(self) -> str:
        return f"{self.failures:,} of {self.runs:,}"


@dataclass
class Cell:
    """One test on one platform. Skipped runs are in no count."""

    count: Count = field(default_factory=Count)
    unexpected_failures: int = 0
    unexpected_passes: int = 0
    seconds: float = 0
    excuse: str = ""
    reason: str = ""
    verdicts: Counter[str] = field(default_factory=Counter)
    by_conditions: dict[Conditions, Count] = field(default_factory=lambda: defaultdict(Count))
    examples: dict[tuple[bool, str], Record] = field(default_factory=dict)
    findings: list[Merged] = field(default_factory=list)
    obstacles: set[str] = field(default_factory=set)  # to checking runs that passed

    def add(self, record: Record) -> None:
        self.seconds += record["seconds"]
        verdict, excuse = record["verdict"], record["excuse"]
        if excuse and self.excuse != "known":
            self.excuse = excuse
        if excuse == "known" or verdict == verdicts.SKIPPED:
            self.reason = record["reason"]
        if verdict == verdicts.SKIPPED:
            return

        failed = verdict != verdicts.PASS
        gpus = record["gpus"]
        card = f"{gpus[0]['uuid']} in {record['node']}" if len(gpus) == 1 else ""
        self.count.add(failed)
        check = record.get("check")
        conditions = Conditions(
            card,
            record["contention"],
            tuple(record["settings"].items()),
            check is not None,
            record.get("build", ""),
        )
        if check and not failed:
            self.obstacles.update(check["obstacles"])
        self.by_conditions[conditions].add(failed)
        if failed:
            self.verdicts[verdict] += 1
        if not record["accepted"]:
            self.unexpected_failures += failed
            self.unexpected_passes += not failed
        if failed or not record["accepted"]:
            self._keep(record)

    def _keep(self, record: Record) -> None:
        key = (record["accepted"], record["verdict"])
        alike = sum(accepted == record["accepted"] for accepted, _ in self.examples)
        if key not in self.examples and alike < MOST_EXAMPLES:
            self.examples[key] = record

    def logs(self) -> list[Record]:
        """A run for each verdict, the unexpected ones first."""
        return [self.examples[key] for key in sorted(self.examples)]

    @property
    def state(self) -> State:
        runs, failures = self.count.runs, self.count.failures
        if runs == 0:
            return State.NOT_SHOWN if self.excuse == "planted" else State.SKIPPED
        if self.unexpected_failures and self.verdicts.keys() == {verdicts.FINDING}:
            return State.FOUND
        if self.unexpected_failures and failures < runs:
            return State.FLAKY
        if self.unexpected_failures:
            return State.ALWAYS if runs > 1 else State.FAILED_ONCE
        if self.unexpected_passes:
            return State.UNEXPECTED_PASS
        if self.obstacles:
            return State.UNCHECKED
        if self.excuse == "known":
            return State.KNOWN
        if failures == 0:
            return State.NOT_SHOWN if self.excuse == "planted" else State.PASSES
        return State.CAUGHT if failures == runs else State.PLANTED_FLAKY

    def summary(self) -> str:
        if self.count.runs == 0:
            return self.reason
        if self.state is State.UNCHECKED:
            return " ".join(sorted(self.obstacles))
        if self.state is State.FOUND:
            return f"in {self.count} runs, and the test itself doesn't fail"
        words = ", ".join(verdict for verdict, _ in self.verdicts.most_common())
        if self.count.runs == 1:
            return words or verdicts.PASS
        rate = chance.describe(self.count.failures, self.count.runs)
        return f"{self.count} failed, so the rate is {rate}" + (f"; {words}" if words else "")


class Tally:
    def __init__(self) -> None:
        self.runs = 0
        self.tests: dict[str, dict[Platform, Cell]] = defaultdict(lambda: defaultdict(Cell))
        self.nodes: set[str] = set()
        self.models: dict[str, set[str]] = defaultdict(set)  # by architecture
        self._cells: dict[tuple[str, str, str], Cell] = {}  # a faster way into `tests`
        self.unread = 0  # lines, files and folders
        self.complaints: list[str] = []  # about the first of those
        self.findings = Findings()
        self.checked_runs = 0
        self.offloaded: dict[str, bool] = {}  # by test, where the checker was loaded

    def add(self, record: Record) -> None:
        self.runs += 1
        place = (record["test"], record["architecture"], record["compiler"])
        cell = self._cells.get(place)
        if cell is None:
            platform = Platform(record["architecture"], record["compiler"])
            cell = self._cells[place] = self.tests[record["test"]][platform]
        cell.add(record)
        self.nodes.add(record["node"])
        for gpu in record["gpus"]:
            self.models[record["architecture"]].add(gpu["model"])
        if "check" in record:
            self._add_check(record, record["check"], cell)
        if "post_mortem" in record:
            self._add_findings(record, record["post_mortem"], cell)

    def _add_check(self, record: Record, check: CheckRecord, cell: Cell) -> None:
        test = record["test"]
        self.checked_runs += 1
        self.offloaded[test] = self.offloaded.get(test, False) or check["offloaded"]
        self._add_findings(record, check["findings"], cell)

    def _add_findings(self, record: Record, findings: list[FindingRecord], cell: Cell) -> None:
        for merged in self.findings.add(record["test"], record["replay"], findings):
            if merged not in cell.findings:
                cell.findings.append(merged)

    def miss(self, complaint: str) -> None:
        self.unread += 1
        if self.unread <= MOST_COMPLAINTS:
            self.complaints.append(complaint)

    def platforms(self) -> list[Platform]:
        return sorted({platform for row in self.tests.values() for platform in row}, key=natural)

    def worst(self, test: str) -> State:
        return min((cell.state for cell in self.tests[test].values()), key=lambda s: s.order)

    def worst_first(self) -> list[str]:
        return sorted(self.tests, key=lambda test: (self.worst(test).order, test))

    def cells(self, test: str) -> list[tuple[Platform, Cell]]:
        return sorted(self.tests[test].items(), key=lambda item: natural(item[0]))

    def states(self, platform: Platform) -> Counter[State]:
        return Counter(row[platform].state for row in self.tests.values() if platform in row)

    @property
    def problems(self) -> list[str]:
        return [test for test in self.worst_first() if self.worst(test).is_problem]

    @property
    def ran(self) -> bool:
        return any(cell.count.runs for row in self.tests.values() for cell in row.values())

    def not_read(self) -> list[str]:
        more = self.unread - len(self.complaints)
        complaints = [*self.complaints, f"{more:,} more"] if more else self.complaints
        return [f"Not read: {complaint}" for complaint in complaints]

    def gaps(self) -> list[str]:
        """Why no failure doesn't mean that all is well."""
        gaps = self.not_read()
        tests_by_obstacle = defaultdict(list)
        for test, row in sorted(self.tests.items()):
            for obstacle in {each for cell in row.values() for each in cell.obstacles}:
                tests_by_obstacle[obstacle].append(test)
        for obstacle, tests in sorted(tests_by_obstacle.items()):
            gaps.append(f"Not checked in full: {some(tests, 'test')}. {obstacle}")
        if self.offloaded and not any(self.offloaded.values()) and not tests_by_obstacle:
            gaps.append("No test was seen to offload, so nothing was checked or shaken.")
        return gaps

    @property
    def status(self) -> int:
        """A hunt in which nothing ran has shown nothing."""
        if self.problems:
            return 1
        return 0 if self.ran and not self.gaps() else 3
