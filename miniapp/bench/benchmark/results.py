"""What the benchmark measured."""

from __future__ import annotations

from dataclasses import dataclass

from benchmark.peer import PeerResult
from benchmark.programs import Json, Timing


@dataclass
class CaseResult:
    name: str
    solved: Json
    timings: list[Timing]
    peer: PeerResult
    shared: list[Json]  # solves by several ranks on the same device

    def rate(self, kind: str, name: str) -> float:
        return next(t.rate for t in self.timings if (t.kind, t.name) == (kind, name))

    def phases(self) -> list[Phase]:
        copy = self.rate("ceiling", "copy")
        dgemm = self.rate("ceiling", "dgemm")
        phases = []
        for name, work in self.solved["work"].items():
            operations, moved = work["operations"], work["bytes"]
            if operations > 0:
                limit = "DGEMM" if operations / dgemm > moved / copy else "copy"
                least = max(operations / dgemm, moved / copy)
                seconds = self.solved["timers"][name]
                phases.append(Phase(name, seconds, operations, moved, limit, least / seconds))
        return phases


@dataclass
class Phase:
    name: str
    seconds: float
    operations: float
    moved: float  # bytes
    limit: str  # the ceiling that is lower for this phase
    share: float  # of that ceiling


@dataclass
class Split:
    """The first step of one case, on one rank and on several."""

    case: str
    ranks: int
    alone: Json
    shared: Json
