"""shakedown triage: looks for a symptom's line, and then narrows a failure down by its rates."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from ..base import verdicts
from ..base.errors import CannotRun
from ..base.text import counted, plain
from ..node import sanitizer
from ..reports import chance
from ..reports.tally import Count
from ..runs import pool, replay
from ..runs.checking import Checker
from . import triage_steps
from .triage_advice import Evidence, Step, advice
from .triage_runs import Runs, say
from .triage_steps import Experiment
from .triage_symptoms import Symptoms

WIDTH = 100
SEVERAL_RANKS = 2
NO_EVIDENCE = (verdicts.SKIPPED, verdicts.NOT_RUN, verdicts.BUILD_FAILURE)


class Triage:
    def __init__(self, runs: Runs, runs_of_a_rate: int, checker: Checker) -> None:
        self.runs = runs
        self.target = runs.target
        self.runs_of_a_rate = runs_of_a_rate
        self.checker = checker
        self.seen = Evidence()
        self.failures: dict[Step | None, tuple[str, str]] = {}  # a replay line and an output each

    def _count(self, step: Step, experiment: Experiment) -> Count:
        count = Count()
        results = self.runs.make(experiment, self.runs_of_a_rate)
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
            experiment = None if self.runs.is_done else prepare()
            if experiment is None:
                return
            is_shaken = Step.SHAKEN in (step, self.seen.baseline)
            count = self._count(step, experiment.shaken(is_shaken, self.checker))
        except CannotRun as obstacle:
            self.runs.left_out[step.value] = str(obstacle)
            return
        self.seen.counts[step] = count
        say(step.value, f"{count!s:>9} failed  ({chance.describe(count.failures, count.runs)})")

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
        self._try(Step.SERIALISED, lambda: triage_steps.serialised(target, bool(self.runs.gpus)))
        self._try(Step.NO_HELPERS, lambda: triage_steps.without_helpers(target))
        if triage_steps.rank_count(target) > 1:
            self._try(Step.ONE_RANK, lambda: triage_steps.on_ranks(target, 1))
        self._try(Step.HOST, lambda: triage_steps.on_host(target, host))
        self._try(Step.UNOPTIMISED, lambda: triage_steps.unoptimised(target, unoptimised))

    def _sanitize(self) -> None:
        for tool in sanitizer.TOOLS:
            try:
                [(run, result)] = self.runs.make(
                    triage_steps.sanitized(self.target, tool), judge=False
                )
                finding = sanitizer.finding(result.output)
            except CannotRun as obstacle:
                self.runs.left_out[f"compute-sanitizer, from {tool} on"] = str(obstacle)
                return
            if finding:
                self.seen.findings[tool] = finding
                self.failures[None] = (replay.line(run, result), result.output)
            say(tool, finding or "no errors in 1 run")

    def _measure(self, offloads: bool, host: Path | None, unoptimised: Path | None) -> None:
        self._find_baseline(offloads or self.target.program.can_shake)
        if self.runs.is_done:
            return
        if self.seen.fails(self.seen.baseline):
            self._look_for_cures(host, unoptimised)
        elif triage_steps.rank_count(self.target) == 1:
            self._try(Step.MANY_RANKS, lambda: triage_steps.on_ranks(self.target, SEVERAL_RANKS))
        if self.runs.gpus and not self.runs.is_done:
            self._sanitize()

    def _conclude(self) -> None:
        found = self.runs.findings.certain_first()
        self.seen.certain = [merged.brief for merged in found if merged.certain]
        self.seen.possible = [merged.brief for merged in found if not merged.certain]
        for step, why in self.runs.left_out.items():
            print(plain(f"Left out: {step} ({why})"))
        for merged in found:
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

    def run(self, host: Path | None, unoptimised: Path | None) -> int:
        pool.stop_on_signals()
        print(plain(self.target.name), flush=True)
        offloads = Symptoms(self.runs, self.checker, host).explain()
        if not self.runs.is_done:
            print(f"Each rate is of {counted(self.runs_of_a_rate, 'run')}.", flush=True)
            self._measure(offloads, host, unoptimised)
        self._conclude()
        return int(self.seen.shows_a_fault)
