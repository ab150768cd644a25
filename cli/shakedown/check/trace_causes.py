"""What may make an operation's output differ from run to run, as a trace records it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TypedDict

from .finding import Finding
from .kernel_code import Function, Instruction
from .logs import KernelPlace
from .stacks import Call, Frame, Stacks
from .value_flow import ATOMICS, ValueFlow

MOST_FRAMES = 5  # as each event of a trace has its stack
MOST_CAUSES = 4
CALLED = re.compile(r"`\(([^.$].*)\)")

FLOATING_POINT_ATOMICS = "floating-point atomics add in an order that differs from run to run"
ORDER_OF_ATOMICS = "an atomic's result depends on the order in which the threads come"
KINDS_OF_RACES = (
    "kernel-race",
    "divergent-barrier",
    "missing-wait",
    "streams-unordered",
    "nowait-unfinished",
    "tasks-unordered",
    "request-unfinished",
)


class Cause(TypedDict):
    kind: str  # atomics, order, or a finding's
    words: str
    stack: list[str]


def spelt(frames: tuple[Frame, ...]) -> list[str]:
    return [f"{frame.place} in {frame.function}" for frame in frames[:MOST_FRAMES]]


def _kind_of(atomic: Instruction, flow: ValueFlow) -> str:
    if flow.real_bytes(atomic, 0):
        return "atomics"
    gives_result = atomic.name.startswith("ATOM") and "RZ" not in atomic.operands[:2]
    return "order" if gives_result and ".CAS" not in atomic.opcode else ""


def _with_callees(kernel: KernelPlace, stacks: Stacks) -> dict[KernelPlace, Function]:
    found: dict[KernelPlace, Function] = {}
    waiting = [kernel]
    for place in waiting:
        found[place] = stacks.code_at(place)
        for instruction in found[place].instructions.values():
            match = instruction.name == "CALL" and CALLED.fullmatch(instruction.operands[-1])
            if match and (callee := replace(place, function=match[1])) not in waiting:
                waiting.append(callee)
    return found


def in_code(kernel: KernelPlace, stacks: Stacks) -> list[Cause]:
    causes: list[Cause] = []
    for place, code in _with_callees(kernel, stacks).items():
        atomics = [each for each in code.instructions.values() if each.name in ATOMICS]
        flow = ValueFlow(code) if atomics else None
        for atomic in atomics:
            assert flow is not None
            if kind := _kind_of(atomic, flow):
                frames = stacks.kernel_frames(replace(place, offset=atomic.offset))
                words = FLOATING_POINT_ATOMICS if kind == "atomics" else ORDER_OF_ATOMICS
                cause = Cause(kind=kind, words=words, stack=spelt(stacks.own_frames(frames)))
                causes += [] if cause in causes else [cause]
    # A reduction's counter is no cause beside its sum.
    sums = [cause for cause in causes if cause["kind"] == "atomics"]
    return (sums or causes)[:MOST_CAUSES]


def of_finding(finding: Finding) -> Cause | None:
    if finding.certain and finding.kind in (*KINDS_OF_RACES, "unwritten"):
        return Cause(kind=finding.kind, words=finding.title, stack=spelt(finding.call.frames))
    return None


def in_findings(call: Call, findings: list[Finding]) -> list[Cause]:
    own = [f for f in findings if call.stack in (f.call.stack, f.earlier and f.earlier.stack)]
    return list(filter(None, map(of_finding, own)))[:MOST_CAUSES]
