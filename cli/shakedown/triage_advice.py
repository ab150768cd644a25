"""What a pattern of failure rates suggests."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from . import chance
from .tally import Count


class Step(Enum):
    UNSHAKEN = "not shaken"
    SHAKEN = "shaken"
    HOST = "host back end"
    GPU = "GPU"
    UNOPTIMISED = "unoptimised"
    AS_BUILT = "optimised, as built"
    ONE_RANK = "one rank"
    MANY_RANKS = "several ranks"
    SERIALISED = "launches serialised"
    NO_HELPERS = "helper threads off"


SANITIZER_ADVICE = {
    "memcheck": "an access is out of bounds, or a call is given a wrong pointer",
    "initcheck": "device memory is read before anything wrote it",
    "racecheck": "threads race on team memory",
    "synccheck": "a barrier is not reached by all of its threads",
}


@dataclass
class Evidence:
    """AS_BUILT is the baseline: the worse of SHAKEN and UNSHAKEN, which later steps start from."""

    counts: dict[Step, Count] = field(default_factory=dict)
    findings: dict[str, str] = field(default_factory=dict)  # by sanitizer tool
    saw_nan: bool = False
    saw_hang: bool = False

    def fails(self, step: Step) -> bool:
        return step in self.counts and self.counts[step].failures > 0

    def worse(self, step: Step, other: Step) -> bool:
        if step not in self.counts or other not in self.counts:
            return False
        a, b = self.counts[step], self.counts[other]
        return chance.of_so_many(a.failures, a.runs, b.failures, b.runs) <= chance.RISK

    def cures(self, step: Step, baseline: Step = Step.AS_BUILT) -> bool:
        return self.worse(baseline, step) and not self.fails(step)


def _causes(seen: Evidence) -> Iterator[str]:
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
    elif shaking_exposes and "initcheck" not in seen.findings:
        unset = "memory that nothing wrote, which shaking fills with NaN; " if seen.saw_nan else ""
        yield (
            "Shaking exposes it, and it isn't seen to go with serialised launches. Look for "
            f"{unset}a library call that doesn't wait for a `target nowait`; or a write past a"
            " buffer."
        )
    for tool, finding in seen.findings.items():
        yield f'{tool} suggests that {SANITIZER_ADVICE[tool]}: "{finding}".'
    if seen.cures(Step.ONE_RANK, Step.MANY_RANKS):
        fault = "ranks that take different branches" if seen.saw_hang else "what the ranks exchange"
        yield f"It takes several ranks. Look at {fault}, and at ranks that share a GPU."
    if seen.cures(Step.UNOPTIMISED):
        yield "It takes optimisation: undefined behaviour, a matter of timing, or a compiler fault."


def advice(seen: Evidence) -> list[str]:
    if not seen.findings and not any(seen.fails(step) for step in Step):
        runs = seen.counts[Step.AS_BUILT].runs
        return [
            f"It never failed, which at each step only means a rate {chance.describe(0, runs)}."
            " Raise -n, or try shakedown hunt --vary all --contention 8."
        ]
    lines = list(_causes(seen))
    count = seen.counts[Step.AS_BUILT]
    if not lines and count.failures == count.runs > 1:
        lines.append(
            "No step is seen to cure it, so timing is an unlikely cause. Read its log, and try"
            " another compiler."
        )
    elif not lines:
        lines.append("No step is seen to cure it. Raise -n, or look for a race within a region.")
    if seen.cures(Step.HOST, Step.GPU):
        lines.append("It needs the GPU: the host back end doesn't show it.")
    elif seen.fails(Step.HOST):
        lines.append("It fails on the host back end, so it can be debugged without a GPU.")
    return lines
