"""The steps of a triage that can name a line: each takes one or two runs."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path

from ..base import scratch, verdicts
from ..base.errors import BadUsage, CannotRun
from ..check.explanation import Explanation
from ..check.stacks import Call, Frame, Stacks
from ..check.wording import ASK_TRIAGE
from ..runs import records
from ..runs.attempt import Attempt
from ..runs.checking import Checker
from ..traces import exact, reading, tolerance
from ..traces.parting import Parting
from ..traces.reading import Trace
from . import triage_steps
from .triage_runs import Runs, say
from .triage_steps import Experiment

SLOW_SECONDS = 10  # a run that takes this long may be waiting for a kernel that gives up at last
LEAST_CPU_SECONDS = 30
CPU_SLOWDOWN = 20
NO_DEVICE = {"OMP_TARGET_OFFLOAD": "disabled"}
SAME_SEED = {"SHAKEDOWN_SEED": "1"}


def _frame(text: str) -> Frame:
    match = re.fullmatch(r"(.+?):(\d+) in (.*)", text)
    return Frame(match[3], match[1], int(match[2])) if match else Frame("", text, None)


def _explanation(parting: Parting, kind: str, title: str, is_certain: bool) -> Explanation:
    remarks = [
        (f"It begins in {parting.operation}", list(parting.step.place.stack)),
        *parting.remarks,
    ]
    sides = [(words, Call("", tuple(map(_frame, stack)))) for words, stack in remarks]
    repair = parting.repair or "If the runs should agree, look at what comes before it."
    return Explanation(kind, title, sides, repair, [parting.step.place.rank], is_certain)


class Symptoms:
    def __init__(self, runs: Runs, checker: Checker, host: Path | None) -> None:
        self.runs = runs
        self.target = runs.target
        self.checker = checker
        self.host = host

    def _report(self, explanation: Explanation, is_cause: bool) -> None:
        self.runs.add(records.of_explanations([explanation], Stacks([])))
        self.runs.has_cause |= is_cause

    def _run_plainly(self) -> Attempt:
        first = self.runs.once(Experiment(self.target))
        reason = f" ({first.reason})" if first.reason else ""
        say("first run", f"{first.verdict}{reason}, in {first.seconds:.1f} s")
        return first

    def _look_for_stall(self, seconds: float) -> None:
        """A dump ends its run, so two runs show that one launch has waited all the while."""
        looks: list[Attempt] = []
        for share in (1 / 3, 2 / 3):
            stopped = Experiment(self.target.with_limit(share * seconds))
            looks.append(self.runs.once(stopped, judge=False))
            if not frozenset.intersection(*(look.waiting_grids for look in looks)):
                say("a look half way", "no kernel is only waiting")
                return
        say("a look half way", "one launch is waiting")
        stall = looks[-1].post_mortem[0]
        stall["title"] = f"a kernel does nothing but wait, for over {seconds / 3:.0f} s"
        self.runs.add([stall])
        self.runs.has_cause = True

    def _run_checked(self, checker: Checker) -> Attempt:
        """A kernel that has crashed unobserved has no line, unless a dump has given one."""
        [(run, result)] = self.runs.make(Experiment(self.target, checker=checker), judge=False)
        lacks_line = any(ASK_TRIAGE in finding["repair"] for finding in result.findings)
        if lacks_line and not self.runs.has_cause:
            thorough = Experiment(self.target, checker=dataclasses.replace(checker, thorough=True))
            [again] = self.runs.make(thorough, judge=False)
            run, result = again if again[1].findings else (run, result)
        if checker.first_nan:  # the rest is judged less well than before
            assert result.check is not None
            result.check["findings"] = [f for f in result.findings if f["kind"] == "first-nan"]
        self.runs.take(run, result)
        return result

    def _check(self, step: str, checker: Checker) -> bool:
        """Whether the checker saw offloading, without which it can't shake either."""
        try:
            result = self._run_checked(checker)
        except CannotRun as obstacle:
            self.runs.left_out[step] = str(obstacle)
            return False
        check = result.check
        assert check is not None
        certain = sum(finding["certain"] for finding in check["findings"])
        if check["findings"]:
            say(step, f"{certain} certain, {len(check['findings']) - certain} possible")
        elif check["obstacles"] or not check["offloaded"]:
            self.runs.left_out[step] = " ".join(check["obstacles"]) or "no offloading was seen"
        elif result.verdict == verdicts.HANG:
            self.runs.left_out[step] = "it reached the time limit"
        else:
            say(step, "no finding in 1 run")
        return check["offloaded"]

    def _trace(self, experiment: Experiment, path: Path, call: int = 0) -> Trace:
        has_device = experiment.settings != NO_DEVICE  # or else there is nothing to check
        checker = dataclasses.replace(
            self.checker, order_only=not has_device, trace=path, values_of_call=call
        )
        settings = {**SAME_SEED, **experiment.settings}
        self.runs.once(Experiment(experiment.target, settings, checker), judge=False)
        try:
            return reading.read(path, keeps_contents=True)
        except BadUsage as error:
            raise CannotRun(str(error).removeprefix(f"{path}: ")) from error

    def _compare_with_second(self, own: Trace, folder: Path, has_failed: bool) -> None:
        other = self._trace(Experiment(self.target), folder / "second")
        parting = exact.parting(own, other)
        is_whole = not (own.partial or own.is_cut_short or other.is_cut_short)
        if parting is None:
            say("second run", "the same" if is_whole else "the same, in what could be seen")
            return
        say("second run", "differs")
        has_reason = parting.is_explained and parting.repair != exact.UNKNOWN
        title = "two runs with the same input give different results"
        # The order of a sum changes the last digits, which is seldom why a test fails.
        explanation = _explanation(parting, "runs-differ", title, parting.is_explained)
        self._report(explanation, is_cause=has_reason and not has_failed)

    def _on_cpu(self, own: Trace, seconds: float) -> Experiment | None:
        kinds = {place.kind for place in own.places}
        if "region" not in kinds:
            return None
        limit = max(LEAST_CPU_SECONDS, CPU_SLOWDOWN * seconds)
        if self.host and (built := triage_steps.on_host(self.target, self.host)):
            return Experiment(built.target.with_limit(limit))
        if kinds & {"kernel", "node", "library"}:
            raise CannotRun("it calls CUDA itself; name a build for the host with --host-dir")
        return Experiment(self.target.with_limit(limit), NO_DEVICE)

    def _compare_with_cpu(self, own: Trace, folder: Path, seconds: float) -> None:
        experiment = self._on_cpu(own, seconds)
        if experiment is None:
            return
        comparison = tolerance.compare(own, self._trace(experiment, folder / "cpu"), 0)
        if comparison.parting is None:
            is_whole = not comparison.left_out
            say(
                "against the CPU", "the same" if is_whole else "the same, in what could be compared"
            )
            return
        say("against the CPU", "differs")
        parting, is_sudden = comparison.parting, comparison.is_sudden
        if call := comparison.call_without_values:
            again = self._trace(Experiment(self.target), folder / "first", call)
            closer = tolerance.compare(again, self._trace(experiment, folder / "cpu", call), 0)
            parting, is_sudden = closer.parting or parting, closer.is_sudden
        title = "the device's result and the CPU's differ by more than rounding"
        self._report(_explanation(parting, "cpu-differs", title, is_sudden), is_sudden)

    def _compare(self, first: Attempt) -> None:
        step = "second run"
        with scratch.folder() as folder:
            try:
                own = self._trace(Experiment(self.target), folder / "first")
                self._compare_with_second(own, folder, first.failed)
                step = "against the CPU"
                self._compare_with_cpu(own, folder, first.seconds)
            except CannotRun as obstacle:
                self.runs.left_out[step] = str(obstacle)

    def explain(self) -> bool:
        """Returns whether the checker saw offloading."""
        first = self._run_plainly()
        is_slow = first.seconds >= SLOW_SECONDS and first.verdict != verdicts.HANG
        if self.runs.gpus and is_slow and not self.runs.has_cause:
            self._look_for_stall(first.seconds)
        # The checker can tell what has led to a crash.
        if self.runs.is_done and not any(end["kind"] == "crash" for end in first.post_mortem):
            return False
        offloads = self._check("checker", self.checker)
        if offloads and not self.runs.is_done:
            self._check("first NaN", dataclasses.replace(self.checker, first_nan=True))
        if offloads and not self.runs.is_done:
            self._compare(first)
        return offloads
