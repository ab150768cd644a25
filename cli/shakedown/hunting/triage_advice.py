"""What a pattern of failure rates suggests."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..reports import chance
from ..reports.tally import Count


class Step(Enum):
    UNSHAKEN = "not shaken"
    SHAKEN = "shaken"
    HOST = "host back end"
    UNOPTIMISED = "unoptimised"
    ONE_RANK = "one rank"
    MANY_RANKS = "several ranks"
    SERIALISED = "launches serialised"
    NO_HELPERS = "helper threads off"


TELLING_FAILURES = 10  # with so many expected, a step that has none is hardly ever chance

SANITIZER_ADVICE = {
    "memcheck": "an access is out of bounds, or a call is given a wrong pointer",
    "initcheck": "device memory is read before anything wrote it",
    "racecheck": "threads race on team memory",
    "synccheck": "a barrier is not reached by all of its threads",
}


@dataclass
class Evidence:
    counts: dict[Step, Count] = field(default_factory=dict)
    baseline: Step = Step.UNSHAKEN  # or SHAKEN if that fails more; later steps start from it
    certain: list[str] = field(default_factory=list)  # findings
    possible: list[str] = field(default_factory=list)
    findings: dict[str, str] = field(default_factory=dict)  # by sanitizer tool
    saw_nan: bool = False
    saw_hang: bool = False

    @property
    def shows_a_fault(self) -> bool:
        return bool(self.certain or self.findings) or any(map(self.fails, Step))

    def fails(self, step: Step) -> bool:
        return step in self.counts and self.counts[step].failures > 0

    def worse(self, step: Step, other: Step) -> bool:
        if step not in self.counts or other not in self.counts:
            return False
        a, b = self.counts[step], self.counts[other]
        return chance.of_so_many(a.failures, a.runs, b.failures, b.runs) <= chance.RISK

    def cures(self, step: Step) -> bool:
        return self.worse(self.baseline, step) and not self.fails(step)

    def may_cure(self, step: Step) -> bool:
        """It never failed, but that could be chance."""
        return step in self.counts and not self.fails(step) and not self.cures(step)


def _causes(seen: Evidence) -> Iterator[str]:
    for finding in seen.certain:
        yield f"Repair what was found: {finding}."
    shaking_exposes = seen.worse(Step.SHAKEN, Step.UNSHAKEN)
    if seen.cures(Step.SERIALISED):
        also = ", and grows when they are held back" if shaking_exposes else ""
        yield (
            f"A missing wait. The failure goes when library calls finish before they return{also}."
            " Wait for the library's stream (cudaStreamSynchronize) before a region, a copy, MPI or"
            " another stream uses its data. With LLVM, `interop use` doesn't wait."
        )
    elif seen.cures(Step.NO_HELPERS):
        yield (
            "A `target nowait` region. The failure goes when regions aren't run by helper threads."
            " Look for a missing taskwait or depend; if there is none, suspect the runtime."
        )
    elif shaking_exposes and "initcheck" not in seen.findings and not seen.certain:
        unset = "memory that nothing wrote, which shaking fills with NaN; " if seen.saw_nan else ""
        yield (
            "Shaking exposes it. Look for "
            f"{unset}work that nothing waits for, such as a `target nowait`; or a write past a"
            " buffer."
        )
    for tool, finding in seen.findings.items():
        yield f'{tool} suggests that {SANITIZER_ADVICE[tool]}: "{finding}".'
    if seen.cures(Step.ONE_RANK) or seen.worse(Step.MANY_RANKS, seen.baseline):
        fault = "ranks that take different branches" if seen.saw_hang else "what the ranks exchange"
        yield f"It takes several ranks. Look at {fault}, and at ranks that share a GPU."
    if seen.cures(Step.UNOPTIMISED):
        yield "It takes optimisation: undefined behaviour, a matter of timing, or a compiler fault."


def _without_a_cause(seen: Evidence) -> str:
    count = seen.counts[seen.baseline]
    worst = max(seen.counts.values(), key=lambda each: each.failures / each.runs)
    wanted = math.ceil(TELLING_FAILURES * worst.runs / worst.failures)
    doubtful = [step.value for step in Step if seen.may_cure(step)]
    if doubtful or count.failures < TELLING_FAILURES // 2:
        hint = f" These never failed, which could be chance: {'; '.join(doubtful)}."
        more = max(wanted, 2 * count.runs)
        return f"There are too few runs to tell.{hint if doubtful else ''} Try -n {more}."
    if all(each.failures == each.runs for each in seen.counts.values()):
        return (
            "It failed every time at every step, so timing is an unlikely cause. Read its log, and"
            " try another compiler."
        )
    return "No step is seen to cure it. Look for a race within a region, or in the host's own code."


def advice(seen: Evidence) -> list[str]:
    lines = list(_causes(seen))
    if not seen.shows_a_fault:
        runs = seen.counts[seen.baseline].runs
        lines.append(
            f"It never failed, which at each step only means a rate {chance.describe(0, runs)}."
            " Raise -n, or try shakedown hunt --shake --vary all --contention 8."
        )
    elif not lines and not seen.cures(Step.HOST):
        lines.append(_without_a_cause(seen))
    lines += [f"Look at the {finding}." for finding in seen.possible]
    if seen.cures(Step.HOST):
        lines.append("It needs the GPU: the host back end doesn't show it.")
    elif seen.fails(Step.HOST):
        lines.append("It fails on the host back end, so it can be debugged without a GPU.")
    return lines
