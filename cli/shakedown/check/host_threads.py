"""Says where the host's threads were as a job hung or crashed."""

from __future__ import annotations

import re
import signal
from collections import defaultdict
from dataclasses import dataclass

from .explanation import Explanation, Side
from .logs import Process
from .stacks import HOST_CODE, Call, Stacks

MOST_RANKS_NAMED = 8
COLLECTIVE = re.compile(
    r"MPI_(Barrier|Bcast|(All|Neighbor_all)?([Gg]ather|[Rr]educe|toall)\w*|Scatterv?|(S|Exs)can|"
    r"Finalize|Win_fence|Comm_(dup|split|create)\w*)"
)
DISAGREE = (
    "All ranks must make the same collective calls, in the same order. Look at what sent the "
    "others another way, such as a test of convergence that each makes for itself."
)
UNMATCHED = "See that each receive has its send, with the same tag, and that not all wait first."
WAITS_FOR_GPU = (
    "A kernel doesn't end. `shakedown triage`, or `hunt` without --check, says where its threads "
    "are."
)
STUCK = "Look at what that code waits for. If it is only slow, raise the limit."


@dataclass
class Hang:
    rank: int
    calls: list[Call]  # that its threads are in
    elsewhere: list[Call]  # where a thread is in no watched call: its last one, and its stack now
    pending: list[tuple[int, Call]]  # by stream
    running: list[Call]  # kernels


@dataclass
class Crash:
    rank: int
    signal: int
    call: Call


def _hang(process: Process, stacks: Stacks) -> Hang:
    calls = [stacks.call(thread.site) for thread in process.stuck if thread.in_call]
    elsewhere = [stacks.call(t.site) for t in process.stuck if t.is_main and not t.in_call]
    streams = sorted({stream for stream, _ in process.pending})
    pending = dict.fromkeys(
        (streams.index(stream), stacks.call(site)) for stream, site in process.pending
    )
    running = [stacks.call(site) for site in process.running]
    # A runtime's own threads have no frame of the program's.
    calls = [call for call in calls if call.stack] or ([] if elsewhere else calls[:1])
    return Hang(process.rank, calls, elsewhere, list(pending), running)


def hangs(processes: list[Process], stacks: Stacks) -> list[Hang]:
    return [_hang(process, stacks) for process in processes if process.stuck]


def crashes(processes: list[Process], stacks: Stacks) -> list[Crash]:
    return [
        Crash(process.rank, process.crash[0], stacks.call(process.crash[1]))
        for process in processes
        if process.crash
    ]


def _ranks(ranks: list[int]) -> str:
    named = ", ".join(map(str, ranks[:MOST_RANKS_NAMED]))
    rest = f" and {len(ranks) - MOST_RANKS_NAMED:,} more" if ranks[MOST_RANKS_NAMED:] else ""
    return f"Ranks {named}{rest} are" if ranks[1:] else f"Rank {named} is"


def absences(found: list[Hang]) -> list[str]:
    """For each collective call that some ranks are in, the ranks that are not."""
    inside: dict[str, set[int]] = defaultdict(set)
    for hang in found:
        for call in filter(lambda call: COLLECTIVE.fullmatch(call.operation), hang.calls):
            inside[call.operation].add(hang.rank)
    sentences = []
    for operation, ranks in inside.items():
        if absent := sorted({hang.rank for hang in found} - ranks):
            who = _ranks(absent).rpartition(" ")[0].lower()
            sentences.append(f"{_ranks(sorted(ranks))} in {operation}, and {who} never came.")
    return sentences


def _sides(found: list[Hang]) -> list[Side]:
    ranks: dict[tuple[str, Call], list[int]] = defaultdict(list)
    for hang in found:
        for call in dict.fromkeys(hang.calls):
            ranks[call.operation, call].append(hang.rank)
        for call in hang.elsewhere:
            ranks[HOST_CODE, call].append(hang.rank)
    is_alone = len({hang.rank for hang in found}) == 1
    return [
        (f"{'The host is' if is_alone else _ranks(sorted(set(some)))} in {operation}", call)
        for (operation, call), some in ranks.items()
    ]


def repair_of(found: list[Hang]) -> str:
    operations = [call.operation for hang in found for call in hang.calls]
    if any(hang.running and hang.calls for hang in found) and not absences(found):
        is_in_mpi = all(operation.startswith("MPI_") for operation in operations)
        return UNMATCHED if is_in_mpi else WAITS_FOR_GPU
    if sentences := absences(found):
        return " ".join([*sentences, DISAGREE])
    return UNMATCHED if any(name.startswith("MPI_") for name in operations) else STUCK


def explain_hang(found: list[Hang]) -> Explanation:
    ranks = sorted({hang.rank for hang in found})
    return Explanation("hang", "the run did not end", _sides(found), repair_of(found), ranks)


def explain_crash(crash: Crash) -> Explanation:
    name = signal.Signals(crash.signal).name
    repair = (
        "Read the message before it in the output."
        if crash.signal == signal.SIGABRT
        else "Look at that line's pointers, indices and divisors. The host can't use an address "
        "of the device's."
    )
    sides = [(f"It is in {crash.call.operation}", crash.call)]
    return Explanation("crash", f"the host's code ends with {name}", sides, repair, [crash.rank])
