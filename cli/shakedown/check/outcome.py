"""Merges the processes' logs into findings, and says what could not be checked."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from . import coverage, wording
from .logs import Occurrence, Process
from .stacks import Call, Stacks
from .unseen_order import UNREADABLE, UnseenOrder

REGION_KERNEL = re.compile(r"^__omp_offloading_|[$.]_omp_fn[$.]")


@dataclass
class Buffer:
    name: str
    size: int
    origin: Call


@dataclass
class Bytes:
    """Offsets in the buffer, between which lies all that both operations touch."""

    start: int
    end: int


@dataclass
class Finding:
    kind: str
    certain: bool
    title: str
    call: Call
    does: str
    earlier: Call | None
    did: str
    buffer: Buffer | None
    repair: str
    operand: str  # as the library's manual names it
    earlier_operand: str
    bytes: Bytes | None
    count: int = 0
    ranks: list[int] = field(default_factory=list)


@dataclass
class Hang:
    rank: int
    calls: list[Call]  # that its threads are in
    elsewhere: list[Call]  # where a thread is in no watched call: its last one, and its stack now
    pending: list[tuple[int, Call]]  # by stream


@dataclass
class Outcome:
    findings: list[Finding]
    hangs: list[Hang]
    constructs: int
    checked: dict[str, int]
    unchecked: list[str]
    unmodelled: dict[str, int]
    limits: list[str]
    obstacles: list[str]  # reasons why no finding doesn't mean clean
    suppressed: int = 0
    unused_suppressions: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        if self.hangs or any(finding.certain for finding in self.findings):
            return 1
        return 3 if self.obstacles or self.limits else 0


def _finding(occurrence: Occurrence, stacks: Stacks) -> Finding:
    later, earlier, place = occurrence.later, occurrence.earlier, occurrence.place
    call = stacks.call(later.site)
    earlier_call = stacks.call(earlier.site) if earlier else None
    kind = occurrence.kind.partition(":")[0]
    return Finding(
        kind=kind,
        certain=False,
        title=wording.title(occurrence.kind, call.operation, occurrence.number),
        call=call,
        does=later.verb,
        earlier=earlier_call,
        did=earlier.verb if earlier else "",
        buffer=Buffer(place.name, place.size, stacks.call(place.site))
        if place and place.site
        else None,
        repair=wording.repair(
            occurrence.kind,
            earlier_call.operation if earlier_call else "",
            place.name if place else "",
        ),
        operand=later.operand,
        earlier_operand=earlier.operand if earlier else "",
        bytes=Bytes(place.start, place.end) if place and place.end > place.start else None,
    )


def _is_handled(occurrence: Occurrence, process: Process) -> bool:
    """Whether the program retried each such failed call with success, or read each such devInfo."""
    handled = sum(
        other.count
        for other in process.occurrences.values()
        if other.kind == "handled" and other.later.site is occurrence.later.site
    )
    return occurrence.kind in ("failed-call", "info-unread") and handled >= occurrence.count


def _place(call: Call | None) -> Call | None:
    """A region is the same one, whether a finding is about its kernel or about its maps."""
    return replace(call, kernel="") if call and REGION_KERNEL.search(call.kernel) else call


def _merge(processes: list[Process], stacks: Stacks, order: UnseenOrder) -> list[Finding]:
    merged: dict[tuple[str, Call | None, Call | None], Finding] = {}
    for process in processes:
        for occurrence in sorted(process.occurrences.values(), key=lambda o: not o.certain):
            handled = _is_handled(occurrence, process)
            if occurrence.kind == "handled" or (handled and occurrence.kind == "info-unread"):
                continue
            new = _finding(occurrence, stacks)
            finding = merged.setdefault((new.kind, _place(new.call), _place(new.earlier)), new)
            if occurrence.certain and not handled and not finding.certain:
                doubt = order.doubt(occurrence)
                finding.certain = not doubt
                finding.repair = f"{new.repair} {doubt}".rstrip()
            finding.count += occurrence.count
            finding.ranks = sorted({*finding.ranks, process.rank})
    return list(merged.values())


def _hang(process: Process, stacks: Stacks) -> Hang:
    calls = [stacks.call(thread.site) for thread in process.stuck if thread.in_call]
    elsewhere = [stacks.call(t.site) for t in process.stuck if t.is_main and not t.in_call]
    streams = sorted({stream for stream, _ in process.pending})
    pending = dict.fromkeys(
        (streams.index(stream), stacks.call(site)) for stream, site in process.pending
    )
    return Hang(process.rank, calls, elsewhere, list(pending))


def collect(processes: list[Process], stacks: Stacks, program_status: int, whole: bool) -> Outcome:
    hangs = [_hang(process, stacks) for process in processes if process.stuck]
    totals = sum((process.totals for process in processes), Counter[str]())
    unmodelled = sum((Counter(process.unmodelled) for process in processes), Counter[str]())
    order = UnseenOrder()
    return Outcome(
        findings=_merge(processes, stacks, order),
        hangs=hangs,
        constructs=totals["regions"] + totals["maps"],
        checked={name: totals[name] for name in coverage.CHECKED},
        unchecked=coverage.unchecked(processes, unmodelled),
        unmodelled=dict(unmodelled.most_common()),
        limits=coverage.limits(processes) + ([UNREADABLE] if order.was_unreadable else []),
        obstacles=coverage.obstacles(processes, 0 if hangs else program_status, whole),
    )
