"""Makes a triage's runs, and keeps what they show."""

from __future__ import annotations

from ..base import processes, verdicts
from ..base.results import FindingRecord
from ..base.text import plain
from ..check.wording import ASK_TRIAGE
from ..node import gpus
from ..reports.merged_findings import Findings
from ..runs import pool, replay, settings
from ..runs.attempt import Attempt
from ..runs.pool import Job, Pool, Run
from ..runs.targets import Target
from .triage_steps import Experiment


def say(title: str, words: str) -> None:
    print(plain(f"  {title:<22}{words}"), flush=True)


def _is_cause(end: FindingRecord) -> bool:
    """A program aborts once it has seen that something is wrong, which is no cause."""
    return "SIGABRT" not in end["title"]


class Runs:
    def __init__(self, target: Target, width: int | None, all_steps: bool) -> None:
        self.target = target
        self.gpus = [] if target.program.offloads_to_host_only else gpus.visible()
        self.width = width or pool.default_width([target], self.gpus)
        self.all_steps = all_steps
        self.findings = Findings()
        self.left_out: dict[str, str] = {}  # steps that should have run, and why they didn't
        self.has_cause = False

    @property
    def is_done(self) -> bool:
        return self.has_cause and not self.all_steps

    def add(self, found: list[FindingRecord], replay_line: str = "") -> None:
        for finding in found:
            finding["repair"] = finding["repair"].replace(ASK_TRIAGE, "")
        self.findings.add(self.target.name, replay_line, found)

    def take(self, run: Run, result: Attempt) -> None:
        """The checker may be too slow for a time limit that the program keeps."""
        is_slow = run.job.checker is not None and result.verdict == verdicts.HANG
        ends = [] if is_slow else result.post_mortem
        for end in ends:
            end["certain"] = _is_cause(end)
        if found := ends + result.findings:
            self.add(found, replay.line(run, result))
        self.has_cause |= any(finding["certain"] for finding in found)

    def make(
        self, experiment: Experiment, count: int = 1, judge: bool = True
    ) -> list[tuple[Run, Attempt]]:
        """Ends early at a run that shows the cause. Unless it is to `judge`, none does."""
        target = experiment.target
        inherited = settings.inherited(target)
        if "SHAKEDOWN_SHAKE" in inherited:  # the steps decide this
            inherited["SHAKEDOWN_SHAKE"] = "0"
        variables = {**inherited, **experiment.settings}
        jobs = (
            Job(target, variables, [number], experiment.checker, experiment.is_armed)
            for number in range(count)
            if number == 0 or not self.is_done
        )
        results = []
        for run, result in Pool(self.width, self.gpus).results(jobs):
            results.append((run, result))
            if judge:
                self.take(run, result)
        if processes.stopping.is_set():
            raise KeyboardInterrupt
        return results

    def once(self, experiment: Experiment, judge: bool = True) -> Attempt:
        return self.make(experiment, 1, judge)[0][1]
