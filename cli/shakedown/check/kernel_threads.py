"""Says what a core dump's kernel crashed on, or where its threads are."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from enum import IntEnum

from ..base.text import counted
from . import wording
from .core_dump import INSTRUCTION_BYTES, Dump, Stack
from .explanation import Explanation, Side
from .kernel_code import Function, Instruction
from .logs import KernelPlace
from .stacks import Call, Frame, Stacks

MOST_GROUPS = 8
LANES = 32
BEFORE_A_BARRIER = ("WARPSYNC", "BSYNC", "NOP", "YIELD")

ASSERTION = 12
# By CUDBGException_t in cudadebugger.h. The second is the finding that has the repair.
STRAY = ("an address where there is no memory", "out-of-bounds:stray")
EXCEPTIONS = {
    4: ("an illegal instruction, such as a trap", "kernel-crash"),
    5: ("an address outside its shared or local memory", "out-of-bounds:shared"),
    6: ("a misaligned address", "kernel-crash:misaligned"),
    7: ("an address in the wrong kind of memory", "kernel-crash"),
    8: ("a jump to where there is no code", "kernel-crash"),
    9: ("a stack overflow", "kernel-crash"),
    10: STRAY,
    ASSERTION: ("a failed assertion", "kernel-crash"),
    14: STRAY,
    30: STRAY,
    35: ("a stack overflow", "kernel-crash"),
}


class Doing(IntEnum):
    """Those that hold the others up come first."""

    POLLING = 0
    LOOPING = 1
    RUNNING = 2
    AT_BARRIER = 3
    RECONVERGING = 4


WORDS = {
    Doing.POLLING: "in a loop that waits for memory to change",
    Doing.LOOPING: "in a loop",
    Doing.RUNNING: "running",
    Doing.AT_BARRIER: "at a barrier",
    Doing.RECONVERGING: "waiting for the rest of their warp",
}


@dataclass(frozen=True, order=True)
class Group:
    doing: Doing
    warps: int
    threads: int
    call: Call

    @property
    def side(self) -> Side:
        who = counted(self.warps, "warp")
        if self.threads != LANES * self.warps:
            who = f"{counted(self.threads, 'thread')} of {who}"
        return f"{who} {WORDS[self.doing]}", self.call


def _loop_around(code: Function, offset: int) -> list[Instruction]:
    loops = [
        range(target, each.offset + 1, INSTRUCTION_BYTES)
        for each in code.instructions.values()
        if each.name == "BRA" and (target := code.target_of(each)) <= offset <= each.offset
    ]
    innermost = min(loops, key=len, default=range(0))
    return [code.instructions[at] for at in innermost if at in code.instructions]


def _polling_load(loop: list[Instruction]) -> Instruction | None:
    """A loop that stores, or computes in floating point, is at work."""
    if any(each.name in ("ST", "STG", "STS", "RED", "REDG") or each.real_bytes for each in loop):
        return None
    loads = (each for each in loop if each.name.startswith(("LD", "ATOM")))
    is_fresh = ("STRONG", "ATOM", "LDS")
    return next((each for each in loads if any(word in each.opcode for word in is_fresh)), None)


def _activity(code: Function, offset: int) -> tuple[Doing, int]:
    """With the instruction that stands for it. A thread at a barrier points past it."""
    previous = code.instructions.get(offset - INSTRUCTION_BYTES)
    if previous and previous.name == "BAR":
        return Doing.AT_BARRIER, previous.offset
    ahead = offset
    while (each := code.instructions.get(ahead)) and each.name in BEFORE_A_BARRIER:
        ahead += INSTRUCTION_BYTES
    if each and each.name == "BAR":
        return Doing.AT_BARRIER, ahead
    loop = _loop_around(code, offset)
    if load := _polling_load(loop):
        return Doing.POLLING, load.offset
    if ahead != offset or (previous and previous.name in ("WARPSYNC", "BSYNC")):
        return Doing.RECONVERGING, offset
    return (Doing.LOOPING, loop[-1].offset) if loop else (Doing.RUNNING, offset)


def _call(places: list[KernelPlace], stacks: Stacks) -> Call:
    frames: list[Frame] = [frame for place in places for frame in stacks.kernel_frames(place)]
    return Call("", (), inside=stacks.own_frames(frames))


def _places(dump: Dump, stack: Stack) -> list[KernelPlace]:
    return list(filter(None, map(dump.place_of, stack)))


def _describe(dump: Dump, stack: Stack, stacks: Stacks) -> tuple[Doing, Call]:
    place = dump.place_of(stack[0])
    if place is None:
        return Doing.RUNNING, _call(_places(dump, stack), stacks)
    doing, offset = _activity(stacks.code_at(place), place.offset)
    return doing, _call([replace(place, offset=offset), *_places(dump, stack[1:])], stacks)


def groups(dump: Dump, stacks: Stacks) -> list[Group]:
    described = {stack: _describe(dump, stack, stacks) for stack in set().union(*dump.warps)}
    warps, threads = Counter[tuple[Doing, Call]](), Counter[tuple[Doing, Call]]()
    for warp in dump.warps:
        warps.update({described[stack] for stack in warp})
        for stack, count in warp.items():
            threads[described[stack]] += count
    found = [Group(key[0], warps[key], threads[key], key[1]) for key in warps]
    return sorted(found, key=lambda group: (group.doing, -group.threads))[:MOST_GROUPS]


def only_wait(found: list[Group]) -> bool:
    doings = {group.doing for group in found}
    return Doing.POLLING in doings and not doings & {Doing.LOOPING, Doing.RUNNING}


def repair_of_hang(found: list[Group]) -> str:
    if found[0].doing is Doing.POLLING:
        return (
            "See that something sets what the loop waits for, for every thread. A block can't "
            "wait for another that has yet to start, nor a kernel for work queued behind it."
        )
    if found[0].doing >= Doing.AT_BARRIER:
        return "All threads wait for one another. Move the barrier out of its branch or loop."
    return "See that the loop's condition can become false. If it is only slow, raise --timeout."


def crash(dump: Dump, stacks: Stacks, rank: int) -> Explanation:
    what, cause = EXCEPTIONS.get(dump.exception, (f"exception {dump.exception}", "kernel-crash"))
    fault = dump.fault
    if dump.exception == ASSERTION and fault:  # its thread points past the call that reports it
        fault = (fault[0] - INSTRUCTION_BYTES, *fault[1:])
    sides: list[Side] = [("It is at", _call(_places(dump, fault), stacks))]
    repair = wording.repair(cause, "", "", is_region=False).removesuffix(wording.ASK_TRIAGE)
    if not fault:
        sides = [group.side for group in groups(dump, stacks)]
        repair += " The driver did not name the instruction, which `shakedown check` does."
    return Explanation("crash", f"a kernel crashes on {what}", sides, repair, [rank])
