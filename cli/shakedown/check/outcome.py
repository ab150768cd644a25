"""Merges the processes' logs into findings, and says what could not be checked."""

from __future__ import annotations

import re
import signal
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from . import coverage, data_flow, host_threads, models, runtime_races, waste, wording
from .finding import REGION_KERNEL, Buffer, Bytes, Finding, with_thread
from .host_threads import Crash, Hang
from .logs import Occurrence, Party, Process
from .stacks import Call, Stacks
from .unseen_order import UNREADABLE, UnseenOrder
from .waste import Waste

CRASHES_AT_AN_ADDRESS = ("out-of-bounds:stray", "out-of-bounds:freed", "kernel-crash:misaligned")
UNLESS_VALUE_IS_UNUSED = 4  # as in checker/analyses/findings.h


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
    crashes: list[Crash]  # of the host's code
    transfers: list[Waste]
    known: list[Finding] = field(default_factory=list)  # of frameworks, and fail no run
    suppressed: int = 0
    unused_suppressions: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        if self.hangs or any(finding.certain for finding in self.findings):
            return 1
        return 3 if self.obstacles or self.limits else 0


def _call(party: Party, stacks: Stacks) -> Call:
    call = stacks.call(party.site)
    return call if party.thread is None else with_thread(call, party.thread)


def _in_order_of_lines(occurrence: Occurrence, stacks: Stacks) -> tuple[Party, Party | None]:
    """Which of a kernel's threads came first is chance. Gives the later line's, and the other."""
    later, earlier = occurrence.later, occurrence.earlier
    if earlier is None or earlier.thread is None or occurrence.kind.endswith(":skipped"):
        return later, earlier

    def position(party: Party) -> tuple[list[int], int]:
        lines = [frame.line or 0 for frame in reversed(stacks.call(party.site).inside)]
        return lines, party.site.instruction.offset if party.site.instruction else 0

    first, second = sorted((earlier, later), key=position)
    return second, first


def _is_race_in_shared(occurrence: Occurrence) -> bool:
    return occurrence.kind.startswith("kernel-race") and occurrence.number == 1


def _finding(occurrence: Occurrence, stacks: Stacks, uses_openmp: bool) -> Finding:
    later, earlier = _in_order_of_lines(occurrence, stacks)
    place = occurrence.place
    call = _call(later, stacks)
    earlier_call = _call(earlier, stacks) if earlier else None
    kind = occurrence.kind.partition(":")[0]
    origin = stacks.call(place.site) if place and place.site else None
    own_models = models.of([call, *filter(None, [earlier_call, origin])], uses_openmp)
    title = wording.title(occurrence.kind, call.operation, occurrence.number)
    return Finding(
        kind=kind,
        certain=False,
        title=models.in_own_words(title, own_models),
        call=call,
        does=later.verb,
        earlier=earlier_call,
        did=earlier.verb if earlier else "",
        buffer=Buffer(place.name, place.size, origin) if place and origin else None,
        repair=wording.repair(
            occurrence.kind,
            earlier_call.operation if earlier_call else "",
            place.name if place else "",
            is_region=bool(REGION_KERNEL.search(call.kernel)),
            in_own_model=models.repair(occurrence.kind, own_models),
        ),
        operand=later.operand,
        earlier_operand=earlier.operand if earlier else "",
        bytes=Bytes(place.start, place.end) if place and place.end > place.start else None,
        in_shared_memory=occurrence.kind.endswith(":shared") or _is_race_in_shared(occurrence),
        address=occurrence.number % 2**64 if occurrence.kind in CRASHES_AT_AN_ADDRESS else None,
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
    if call is None:
        return None
    kernel = "" if REGION_KERNEL.search(call.kernel) else call.kernel
    return replace(call, kernel=kernel, inside=(), inside_through=())


def _line_inside(call: Call) -> str:
    """With no line tables, an unrolled loop's instructions can't be told from different lines."""
    frame = next(iter(call.frames if call.inside else ()), None)
    return frame.place if frame and frame.line else call.kernel


def _identity(finding: Finding) -> Hashable:
    if finding.call.thread:
        return finding.kind, _lines_inside(finding)
    return finding.kind, _place(finding.call), _place(finding.earlier)


def _lines_inside(finding: Finding) -> frozenset[str]:
    return frozenset(map(_line_inside, filter(None, (finding.call, finding.earlier))))


def _adds_nothing(finding: Finding, findings: list[Finding]) -> bool:
    """A store that races with itself is one fault with its race against another line's load."""
    return bool(finding.call.thread) and any(
        other.title == finding.title
        and other.certain >= finding.certain
        and _lines_inside(finding) < _lines_inside(other)
        for other in findings
    )


def _is_copy_of_its_own(occurrence: Occurrence, stacks: Stacks) -> bool:
    """Kokkos gives one label to all mirrors, but only create_mirror_view's stand for the View."""
    site = occurrence.place.site if occurrence.place else None
    makers = " ".join(frame.function for frame in stacks.call(site).through) if site else ""
    is_resized = re.search(r"\b(impl_)?(resize|realloc)\b", makers)
    return bool(is_resized) or ("create_mirror" in makers and "create_mirror_view" not in makers)


def _doubt(occurrence: Occurrence, stacks: Stacks, order: UnseenOrder) -> str:
    if _is_race_in_shared(occurrence) and occurrence.earlier:
        store = occurrence.earlier if occurrence.later.verb == "reads" else occurrence.later
        return runtime_races.DOUBT if runtime_races.may_be_runtimes(store, stacks) else ""
    if occurrence.kind.endswith(":mirror") and _is_copy_of_its_own(occurrence, stacks):
        return "This mirror is an array of its own on every back end, so it may be meant to differ."
    if not occurrence.unless & UNLESS_VALUE_IS_UNUSED:
        return order.doubt(occurrence)
    load = occurrence.later.site.instruction
    is_used = load is not None and data_flow.is_used(stacks.code_at(load), load.offset)
    return "" if is_used else data_flow.DOUBT


def _merge(processes: list[Process], stacks: Stacks, order: UnseenOrder) -> list[Finding]:
    merged: dict[Hashable, Finding] = {}
    for process in processes:
        for occurrence in sorted(process.occurrences.values(), key=lambda o: not o.certain):
            handled = _is_handled(occurrence, process)
            if occurrence.kind == "handled" or (handled and occurrence.kind == "info-unread"):
                continue
            new = _finding(occurrence, stacks, process.uses_openmp)
            finding = merged.setdefault(_identity(new), new)
            if occurrence.certain and not handled and not finding.certain:
                doubt = _doubt(occurrence, stacks, order)
                finding.certain = not doubt
                finding.repair = f"{new.repair} {doubt}".rstrip()
            if new.call.thread:  # one launch shows many pairs of instructions
                finding.count = max(finding.count, occurrence.count)
            else:
                finding.count += occurrence.count
            finding.ranks = sorted({*finding.ranks, process.rank})
    findings = list(merged.values())
    return [finding for finding in findings if not _adds_nothing(finding, findings)]


def _crashes(processes: list[Process], stacks: Stacks, findings: list[Finding]) -> list[Crash]:
    """A runtime aborts the program once one of its kernels has crashed."""
    explained = {rank for each in findings if "crashes" in each.title for rank in each.ranks}
    return [
        crash
        for crash in host_threads.crashes(processes, stacks)
        if crash.rank not in explained or crash.signal not in (signal.SIGABRT, signal.SIGSEGV)
    ]


def collect(processes: list[Process], stacks: Stacks, program_status: int, whole: bool) -> Outcome:
    hangs = host_threads.hangs(processes, stacks)
    totals = sum((process.totals for process in processes), Counter[str]())
    unmodelled = sum((Counter(process.unmodelled) for process in processes), Counter[str]())
    order = UnseenOrder()
    findings = _merge(processes, stacks, order)
    return Outcome(
        findings=findings,
        hangs=hangs,
        constructs=totals["regions"] + totals["maps"],
        checked={name: totals[name] for name in coverage.CHECKED},
        unchecked=coverage.unchecked(processes, unmodelled),
        unmodelled=dict(unmodelled.most_common()),
        limits=coverage.limits(processes) + ([UNREADABLE] if order.was_unreadable else []),
        obstacles=coverage.obstacles(processes, 0 if hangs else program_status, whole),
        crashes=_crashes(processes, stacks, findings),
        transfers=waste.collect(processes, stacks),
    )
