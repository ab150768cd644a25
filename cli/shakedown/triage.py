"""shakedown triage: narrows a failure down, by changing one thing at a time."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from . import attempt, chance, gpus, pool, processes, sanitizer, settings, triage_steps
from .attempt import Attempt
from .errors import CannotRun
from .pool import Job, Pool
from .tally import Count
from .targets import Target
from .text import plain
from .triage_advice import Evidence, Step, advice
from .triage_steps import Experiment

WIDTH = 100
SEVERAL_RANKS = 2


def _say(title: str, words: str) -> None:
    print(plain(f"  {title:<22}{words}"), flush=True)


class Triage:
    def __init__(self, target: Target, runs: int, width: int | None) -> None:
        self.target = target
        self.runs = runs
        self.gpus = gpus.visible()
        self.width = width or pool.default_width([target], self.gpus)
        self.seen = Evidence()
        self.baseline: dict[str, str] = {}
        self.first_failure: tuple[str, str] | None = None  # its replay command and its output

    def _attempts(self, experiment: Experiment, runs: int) -> list[Attempt]:
        target = experiment.target
        variables = {**settings.inherited(target), **self.baseline, **experiment.settings}
        jobs = [Job(target, variables, [number]) for number in range(runs)]
        results = list(Pool(self.width, self.gpus).results(jobs))
        if processes.stopping.is_set():
            raise KeyboardInterrupt
        for run, result in results:
            if result.failed and self.first_failure is None:
                self.first_failure = (attempt.replay_command(target, run.variables), result.output)
        return [result for _, result in results]

    def _show(self, step: Step, count: Count) -> None:
        self.seen.counts[step] = count
        _say(step.value, f"{count!s:>9} failed  ({chance.describe(count.failures, count.runs)})")

    def _count(self, experiment: Experiment) -> Count:
        count = Count()
        attempts = self._attempts(experiment, self.runs)
        for result in attempts:
            if result.verdict not in ("skipped", "not run", "build failure"):
                count.add(result.failed)
                nan = re.search(r"\bnan\b", result.output, re.IGNORECASE)
                self.seen.saw_nan |= result.failed and nan is not None
                self.seen.saw_hang |= result.verdict == "hang"
        if count.runs == 0:
            last = attempts[-1]
            why = last.reason if last.verdict == "skipped" else f"the verdict is: {last.verdict}"
            raise CannotRun(why)
        return count

    def _try(self, step: Step, prepare: Callable[[], Experiment]) -> None:
        try:
            self._show(step, self._count(prepare()))
        except CannotRun as obstacle:
            _say(step.value, f"can't run here: {obstacle}")

    def _with(self, step: Step, variable: str, value: str) -> None:
        self._try(step, lambda: Experiment(self.target, {variable: value}))

    def _find_baseline(self) -> Count:
        self._with(Step.UNSHAKEN, "SHAKEDOWN_SHAKE", "0")
        if self.target.program.can_shake:
            self._with(Step.SHAKEN, "SHAKEDOWN_SHAKE", "1")
        else:
            _say(Step.SHAKEN.value, "can't run here: it isn't built on Shakedown's libraries")
        counts = self.seen.counts
        if not counts:
            output = self.first_failure[1] if self.first_failure else ""
            raise CannotRun(plain(f"{self.target.name} doesn't run here.\n{output}").strip())
        worse = max(counts, key=lambda step: counts[step].failures / counts[step].runs)
        self.baseline = {"SHAKEDOWN_SHAKE": "1" if worse is Step.SHAKEN else "0"}
        print(f"The steps below are {worse.value}.", flush=True)
        return counts[worse]

    def _compare_back_ends(self, baseline: Count, host: Path | None) -> None:
        if self.target.program.offloads_to_host_only:
            self._show(Step.HOST, baseline)
            _say(Step.GPU.value, "can't run here: this build is for the host device")
            return
        self._try(Step.HOST, lambda: triage_steps.on_host(self.target, host))
        if self.gpus:
            self._show(Step.GPU, baseline)
        else:
            _say(Step.GPU.value, "can't run here: no GPU is visible")

    def _compare_ranks(self, baseline: Count) -> None:
        if triage_steps.rank_count(self.target) > 1:
            self._try(Step.ONE_RANK, lambda: triage_steps.on_ranks(self.target, 1))
            self._show(Step.MANY_RANKS, baseline)
        else:
            self._show(Step.ONE_RANK, baseline)
            self._try(Step.MANY_RANKS, lambda: triage_steps.on_ranks(self.target, SEVERAL_RANKS))

    def _sanitize(self, tool: str) -> None:
        try:
            [result] = self._attempts(triage_steps.sanitized(self.target, tool), 1)
            finding = sanitizer.finding(result.output)
        except CannotRun as obstacle:
            _say(tool, f"can't run here: {obstacle}")
            return
        if finding:
            self.seen.findings[tool] = finding
        _say(tool, finding or "no errors in 1 run")

    def _conclude(self) -> None:
        print("\nWhat this suggests:")
        for line in advice(self.seen):
            print(textwrap.fill(plain(line), WIDTH, initial_indent="- ", subsequent_indent="  "))
        if self.first_failure:
            replay, output = self.first_failure
            if place := triage_steps.first_wrong_place(output):
                print(plain(f"- The wrong value is seen at {place}, so look before that line."))
            print(plain(f"\nTo replay a failure:\n  {replay}"))

    def run(self, host: Path | None, unoptimised: Path | None) -> int:
        pool.stop_on_signals()
        print(plain(f"{self.target.name}, {self.runs} runs for each step"), flush=True)
        baseline = self._find_baseline()
        self._compare_back_ends(baseline, host)
        self._try(Step.UNOPTIMISED, lambda: triage_steps.unoptimised(self.target, unoptimised))
        self._show(Step.AS_BUILT, baseline)
        self._compare_ranks(baseline)
        self._with(Step.SERIALISED, "CUDA_LAUNCH_BLOCKING", "1")
        self._with(Step.NO_HELPERS, "LIBOMP_USE_HIDDEN_HELPER_TASK", "0")
        for tool in sanitizer.TOOLS:
            self._sanitize(tool)
        self._conclude()
        return int(bool(self.seen.findings) or any(self.seen.fails(step) for step in Step))
