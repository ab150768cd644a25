"""Merges the processes' logs into findings, and says what could not be checked."""

from __future__ import annotations

import mmap
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .. import processes as programs
from . import wording
from .logs import Occurrence, Process
from .stacks import Call, Stacks

STATIC_SYMBOLS = {
    "the CUDA runtime": "cudaStreamSynchronize|cudaDeviceSynchronize",
    "cuFFT": r"cufftExec\w2\w",
    "cuBLAS": "cublasCreate_v2",
    "cuSOLVER": "cusolverDnCreate",
}


@dataclass
class Buffer:
    name: str
    size: int
    origin: Call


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
    unmodelled: dict[str, int]
    limits: list[str]
    obstacles: list[str]  # reasons why no finding doesn't mean clean
    suppressed: int = 0

    @property
    def status(self) -> int:
        if self.hangs or any(finding.certain for finding in self.findings):
            return 1
        return 3 if self.obstacles else 0


def _finding(occurrence: Occurrence, stacks: Stacks) -> Finding:
    call = stacks.call(occurrence.site)
    buffer = None
    if occurrence.buffer_site:
        origin = stacks.call(occurrence.buffer_site)
        buffer = Buffer(occurrence.buffer_name, occurrence.buffer_bytes, origin)
    return Finding(
        occurrence.kind,
        False,
        wording.title(occurrence.kind, call.operation, occurrence.number),
        call,
        occurrence.does,
        stacks.call(occurrence.earlier) if occurrence.earlier else None,
        occurrence.did,
        buffer,
        wording.KINDS[occurrence.kind].repair,
    )


def _is_handled(occurrence: Occurrence, process: Process) -> bool:
    """Whether the program retried each such failed call with success, or read each such devInfo."""
    handled = sum(
        other.count
        for other in process.occurrences.values()
        if other.kind == "handled" and other.site is occurrence.site
    )
    return occurrence.kind in ("failed-call", "info-unread") and handled >= occurrence.count


def _merge(processes: list[Process], stacks: Stacks, trusted: bool) -> list[Finding]:
    merged: dict[tuple[str, Call, Call | None], Finding] = {}
    for process in processes:
        for occurrence in sorted(process.occurrences.values(), key=lambda o: not o.certain):
            handled = _is_handled(occurrence, process)
            if occurrence.kind == "handled" or (handled and occurrence.kind == "info-unread"):
                continue
            new = _finding(occurrence, stacks)
            finding = merged.setdefault((new.kind, new.call, new.earlier), new)
            finding.certain |= occurrence.certain and trusted and not handled
            finding.count += occurrence.count
            finding.ranks = sorted({*finding.ranks, process.rank})
    return list(merged.values())


def _hang(process: Process, stacks: Stacks) -> Hang:
    calls = [stacks.call(thread.site) for thread in process.stuck if thread.in_call]
    elsewhere = [stacks.call(t.site) for t in process.stuck if t.is_main and not t.in_call]
    pending = dict.fromkeys((stream, stacks.call(site)) for stream, site in process.pending)
    return Hang(process.rank, calls, elsewhere, list(pending))


def _static_libraries(module: str) -> list[str]:
    symbols = programs.output_of("nm", "--defined-only", "--just-symbols", module)
    found = [
        library
        for library, names in STATIC_SYMBOLS.items()
        if re.search(f"^({names})$", symbols, re.MULTILINE)
    ]
    if found or not Path(module).is_file():
        return found
    # A stripped program still holds the names by which a static library loads the driver.
    with Path(module).open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        loads_driver = data.find(b"libcuda.so.1") >= 0 and data.find(b"cuDriverGetVersion") >= 0
    return ["a CUDA library"] if loads_driver else []


def _unseen(processes: list[Process]) -> list[str]:
    modules = {module for process in processes if process.constructs for module in process.modules}
    return [
        f"{module} has {library} linked in statically, where the checker can't see its calls. "
        "Link the shared library."
        for module in sorted(modules)
        for library in _static_libraries(module)
    ]


def _absent(processes: list[Process]) -> list[str]:
    if not processes:
        return ["The checker could not attach. Is the program linked statically, or set-user-ID?"]
    if not any(process.constructs for process in processes):
        return [
            "No offloading was seen. The program must be built by Clang and find a device, and a "
            "launcher must pass LD_PRELOAD and SHAKEDOWN_* on."
        ]
    return []


def collect(processes: list[Process], stacks: Stacks, program_status: int) -> Outcome:
    unseen = _unseen(processes)
    obstacles = _absent(processes) + unseen
    hangs = [_hang(process, stacks) for process in processes if process.stuck]
    if program_status != 0 and not hangs:
        how = f"status {program_status}" if program_status > 0 else f"signal {-program_status}"
        obstacles.append(f"The program ended with {how}, so it may not have run in full.")
    unmodelled = sum((Counter(process.unmodelled) for process in processes), Counter[str]())
    return Outcome(
        # With waits that can't be seen, no conflict is certain.
        findings=_merge(processes, stacks, trusted=not unseen),
        hangs=hangs,
        constructs=sum(process.constructs for process in processes),
        unmodelled=dict(unmodelled.most_common()),
        limits=sorted({wording.LIMITS[name] for process in processes for name in process.limits}),
        obstacles=obstacles,
    )
