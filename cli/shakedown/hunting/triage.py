"""shakedown triage: asks the checker, and then narrows a failure down one change at a time."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from ..base import processes, verdicts
from ..base.errors import CannotRun
from ..base.text import counted, plain
from ..node import gpus, sanitizer
from ..reports import chance
from ..reports.merged_findings import Findings
from ..reports.tally import Count
from ..runs import pool, replay, settings
from ..runs.attempt import Attempt
from ..runs.checking import Checker
from ..runs.pool import Job, Pool, Run
from ..runs.targets import Target
from . import triage_steps
from .triage_advice import Evidence, Step, advice
from .triage_steps import Experiment

WIDTH = 100
SEVERAL_RANKS = 2
NO_EVIDENCE = (verdicts.SKIPPED, verdicts.NOT_RUN, verdicts.BUILD_FAILURE)


def _say(title: str, words: str) -> None:
    print(plain(f"  {title:<22}{words}"), flush=True)


class Triage:
    def __init__(self, target: Target, runs: int, width: int | None, checker: Checker) -> None:
        self.target = target
        self.runs = runs
        self.checker = checker
        self.gpus = [] if target.program.offloads_to_host_only else gpus.visible()
        self.width = width or pool.default_width([target], self.gpus)
        self.seen = Evidence()
        self.findings = Findings()
        self.left_out: dict[str, str] = {}  # steps that should have run, and why they didn't
        self.failures: dict[Step | None, tuple[str, str]] = {}  # a replay line and an output each

    def _results(self, experiment: Experiment, runs: int) -> list[tuple[Run, Attempt]]:
        target = experiment.target
        inherited = settings.inherited(target)
        if "SHAKEDOWN_SHAKE" in inherited:  # the steps decide this
            inherited["SHAKEDOWN_SHAKE"] = "0"
        variables = {**inherited, **experiment.settings}
        jobs = [Job(target, variables, [number], experiment.checker) for number in range(runs)]
        results = list(Pool(self.width, self.gpus).results(jobs))
        if processes.stopping.is_set():
            raise KeyboardInterrupt
        for run, result in results:
            if result.findings:
                self.findings.add(target.name, replay.line(run, result), result.findings)
        found = self.findings.certain_first()
        self.seen.certain = [merged.brief for merged in found if merged.certain]
        self.seen.possible = [merged.brief for merged in found if not merged.certain]
        return results

    def _check(self) -> bool:
        """Whether the checker saw offloading, without which it can't shake either."""
        try:
            [(_, result)] = self._results(Experiment(self.target, checker=self.checker), 1)
        except CannotRun as obstacle:
            self.left_out["checker"] = str(obstacle)
            return False
        check = result.check
        assert check is not None
        if check["findings"]:
            _say("checker", f"{len(self.seen.certain)} certain, {len(self.seen.possible)} possible")
        elif check["obstacles"] or not check["offloaded"]:
            self.left_out["checker"] = " ".join(check["obstacles"]) or "no offloading was seen"
        else:
            _say("checker", "no finding in 1 run")
        return check["offloaded"]

    def _count(self, step: Step, experiment: Experiment) -> Count:
        count = Count()
        results = self._results(experiment, self.runs)
        for run, result in results:
            failed = result.failed and result.verdict != verdicts.FINDING  # by its own lights
            if failed and step not in self.failures:
                self.failures[step] = (replay.line(run, result), result.output)
            if result.verdict not in NO_EVIDENCE:
                count.add(failed)
                nan = re.search(r"\bnan\b", result.output, re.IGNORECASE)
                self.seen.saw_nan |= failed and nan is not None
                self.seen.saw_hang |= result.verdict == verdicts.HANG
        if count.runs == 0:
            _, last = results[-1]
            skipped = last.verdict == verdicts.SKIPPED
            raise CannotRun(last.reason if skipped else f"the verdict is: {last.verdict}")
        return count

    def _try(self, step: Step, prepare: Callable[[], Experiment | None]) -> None:
        try:
            experiment = prepare()
            if experiment is None:
                return
            is_shaken = Step.SHAKEN in (step, self.seen.baseline)
            count = self._count(step, experiment.shaken(is_shaken, self.checker))
        except CannotRun as obstacle:
            self.left_out[step.value] = str(obstacle)
            return
        self.seen.counts[step] = count
        _say(step.value, f"{count!s:>9} failed  ({chance.describe(count.failures, count.runs)})")

    def _find_baseline(self, can_shake: bool) -> None:
        self._try(Step.UNSHAKEN, lambda: Experiment(self.target))
        if can_shake:
            self._try(Step.SHAKEN, lambda: Experiment(self.target))
        counts = self.seen.counts
        if not counts:
            _, output = self.failures.get(Step.UNSHAKEN, ("", ""))
            raise CannotRun(plain(f"{self.target.name} doesn't run here.\n{output}").strip())
        rates = {step: count.failures / count.runs for step, count in counts.items()}
        self.seen.baseline = max(reversed(rates), key=rates.__getitem__)  # shaken, if they tie

    def _look_for_cures(self, host: Path | None, unoptimised: Path | None) -> None:
        target = self.target
        print(f"The steps below are {self.seen.baseline.value}.", flush=True)
        self._try(Step.SERIALISED, lambda: triage_steps.serialised(target, bool(self.gpus)))
        self._try(Step.NO_HELPERS, lambda: triage_steps.without_helpers(target))
        if triage_steps.rank_count(target) > 1:
            self._try(Step.ONE_RANK, lambda: triage_steps.on_ranks(target, 1))
        self._try(Step.HOST, lambda: triage_steps.on_host(target, host))
        self._try(Step.UNOPTIMISED, lambda: triage_steps.unoptimised(target, unoptimised))

    def _sanitize(self) -> None:
        for tool in sanitizer.TOOLS:
            try:
                [(run, result)] = self._results(triage_steps.sanitized(self.target, tool), 1)
                finding = sanitizer.finding(result.output)
            except CannotRun as obstacle:
                self.left_out[f"compute-sanitizer, from {tool} on"] = str(obstacle)
                return
            if finding:
                self.seen.findings[tool] = finding
                self.failures[None] = (replay.line(run, result), result.output)
            _say(tool, finding or "no errors in 1 run")

    def _measure(self, offloads: bool, host: Path | None, unoptimised: Path | None) -> None:
        self._find_baseline(offloads or self.target.program.can_shake)
        if self.seen.fails(self.seen.baseline):
            self._look_for_cures(host, unoptimised)
        elif triage_steps.rank_count(self.target) == 1:
            self._try(Step.MANY_RANKS, lambda: triage_steps.on_ranks(self.target, SEVERAL_RANKS))
        if self.gpus:
            self._sanitize()

    def _conclude(self) -> None:
        for step, why in self.left_out.items():
            print(plain(f"Left out: {step} ({why})"))
        for merged in self.findings.certain_first():
            print(plain(f"\n{merged.as_text()}"))
        print("\nWhat this suggests:")
        for line in advice(self.seen):
            print(textwrap.fill(plain(line), WIDTH, initial_indent="- ", subsequent_indent="  "))
        if self.failures:
            # The baseline fails most often, so its replay is the likeliest to fail again.
            line, output = self.failures.get(self.seen.baseline) or next(
                iter(self.failures.values())
            )
            if place := triage_steps.first_wrong_place(output):
                print(plain(f"- The wrong value is seen at {place}, so look before that line."))
            print(plain(f"\nTo replay a failure:\n  {line}"))

    def run(self, host: Path | None, unoptimised: Path | None, all_steps: bool) -> int:
        pool.stop_on_signals()
        print(plain(f"{self.target.name}, {counted(self.runs, 'run')} for each rate"), flush=True)
        offloads = self._check()
        if all_steps or not self.seen.certain:
            self._measure(offloads, host, unoptimised)
        self._conclude()
        return int(self.seen.shows_a_fault)
