"""Finds the loops that wait for another thread.

On x86-64 an acquiring load is a plain one. What gives a wait away is the loop around it: its test
uses nothing that one round hands to the next, so only a change from outside can end it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from .machine_code import Function, Instruction

# What a value comes from: these two, or what a register or a variable held as the round began.
MEMORY = "memory"
PROGRESS = "progress"
Origins = frozenset[str]
Values = dict[str, Origins]

REGISTER = re.compile(r"%(?:(r\d+)[dwb]?|[re]?([abcd])[xlh]|[re]?([sd]i|[sb]p)l?|[xyz](mm\d+))\b")
# The library sees the order that such a loop makes.
WAITS_FOR_CONDITION = re.compile(r"(pthread_cond|cnd)_\w*wait|_ZNSt18condition_variable4wait\w+")
OVERWRITES = ("mov", "vmov", "lea", "set", "cvt", "vcvt", "pop")
COMPARES = ("cmp", "test", "bt")
USES_FLAGS = ("set", "cmov", "adc", "sbb")


def registers(operand: str) -> list[str]:
    return ["".join(groups) for groups in REGISTER.findall(operand)]


def _loops(function: Function) -> Iterator[list[int]]:
    """The instructions of each natural loop, in an order in which a round can run them."""
    code = function.code
    back_edges = []
    finished: dict[int, int] = {}
    path = {0: iter(code[0].successors)}
    while path:
        position = next(reversed(path))
        successor = next(path[position], None)
        if successor is None:
            finished[position] = len(finished)
            del path[position]
        elif successor in path:
            back_edges.append((position, successor))
        elif successor not in finished:
            path[successor] = iter(code[successor].successors)
    for last, first in back_edges:
        body = {last} if first == last else {last, *function.leading_to(last, barrier=first)}
        inside = [at for at in body if finished.get(at, len(code)) <= finished[first]]
        yield sorted(inside, key=lambda at: -finished[at])


def _bytes_pushed(instruction: Instruction) -> int:
    mnemonic, operands = instruction.mnemonic, instruction.operands
    if mnemonic.startswith(("push", "pop")) and mnemonic != "popcnt":
        return 8 if mnemonic.startswith("push") else -8
    if mnemonic in ("add", "sub") and operands[-1] == "%rsp" and operands[0].startswith("$"):
        return int(operands[0][1:], 16) * (1 if mnemonic == "sub" else -1)
    return 0


class _Round:
    """Follows values through one round of a loop."""

    def __init__(self, function: Function, polling_calls: set[int]) -> None:
        has_frame = any(step.operands == ["%rsp", "%rbp"] for step in function.code)
        self._slot = re.compile(r"[-\w]*\(%r[sb]p\)" if has_frame else r"[-\w]*\(%rsp\)")
        self._polling_calls = polling_calls
        self.values: Values = {}
        self.pushed = 0  # bytes, such as a call's arguments, which shift the names of the slots

    def value(self, place: str) -> Origins:
        return self.values.get(place, frozenset([place]))

    def _place(self, operand: str, instruction: Instruction) -> str | None:
        """A register, a slot on the stack or a global variable."""
        if REGISTER.fullmatch(operand):
            return registers(operand)[0]
        if "%rip" in operand:
            return f"global {instruction.named}"
        if not self._slot.fullmatch(operand):
            return None
        offset, _, base = operand.partition("(")
        return f"{int(offset or '0', 16) - self.pushed}(%rsp)" if base == "%rsp)" else operand

    def _read(self, operand: str, instruction: Instruction) -> Origins:
        address = frozenset[str]().union(*map(self.value, registers(operand)))
        place = self._place(operand, instruction)
        if operand.startswith("$") or instruction.mnemonic == "lea":
            return address
        if place is None:
            return address | {MEMORY}
        return self.value(place) | ({MEMORY} if "%rip" in operand else set())

    def run(self, instruction: Instruction) -> None:
        mnemonic, operands = instruction.mnemonic, instruction.operands
        if instruction.is_call:
            polls = instruction.address in self._polling_calls
            self.values["a"] = frozenset([MEMORY if polls else PROGRESS])
        elif instruction.is_locked or "comi" in mnemonic:  # an update, or a test of convergence
            self.values["a"] = self.values["flags"] = frozenset([PROGRESS])
        elif operands and not instruction.is_jump and not mnemonic.startswith(("nop", "push")):
            self._compute(instruction)
        self.pushed += _bytes_pushed(instruction)

    def _compute(self, instruction: Instruction) -> None:
        mnemonic, operands = instruction.mnemonic, instruction.operands
        overwrites = mnemonic.startswith(OVERWRITES)
        sources = operands[:-1] if overwrites else operands
        if "xor" in mnemonic and len(set(operands)) == 1:
            sources = []
        result = frozenset[str]().union(*(self._read(source, instruction) for source in sources))
        if mnemonic.startswith(USES_FLAGS):
            result |= self.value("flags")
        if not overwrites and not mnemonic.startswith("cmov"):
            self.values["flags"] = result
        place = self._place(operands[-1], instruction)
        if place is not None and not mnemonic.startswith(COMPARES):
            self.values[place] = result


def _sources(origins: Origins, at_end: Values) -> set[str]:
    """Those origins, and theirs in the rounds before."""
    found: set[str] = set()
    waiting = list(origins)
    while waiting:
        origin = waiting.pop()
        if origin not in found:
            found.add(origin)
            waiting += at_end.get(origin, ())
    return found


def _merged(paths: Iterable[Values]) -> Values:
    merged: Values = {}
    for values in paths:
        for place, origins in values.items():
            merged[place] = merged.get(place, origins) | origins
    return merged


def _polls(function: Function, loop: list[int], run: _Round) -> bool:
    inside = set(loop)
    tests = []
    after: dict[int, Values] = {}
    pushed: dict[int, int] = {}
    going_back = []
    for position in loop:
        instruction = function.code[position]
        before = [at for at in instruction.predecessors if at in after]
        run.values = _merged(after[at] for at in before)
        run.pushed = pushed[before[0]] if before else 0
        run.run(instruction)
        after[position], pushed[position] = run.values, run.pushed
        if after.keys() & instruction.successors:
            going_back.append(run.values)
        if instruction.is_branch and not inside.issuperset(instruction.successors):
            tests.append(run.value("flags"))
    at_end = _merged(going_back)
    moving = {PROGRESS, *(place for place in at_end if place in _sources(at_end[place], at_end))}
    still = [found for found in (_sources(test, at_end) for test in tests) if not found & moving]
    origins = set[str]().union(*still)
    # A variable on the stack is a flag only if nothing else can end the loop.
    has_variable = any("(" in origin for origin in origins)
    return MEMORY in origins or not tests or (has_variable and len(still) == len(tests))


def _only_reads(function: Function) -> bool:
    """Whether it stores to nothing but its stack."""
    for step in function.code:
        target = step.operands[-1] if step.operands else ""
        is_store = "(" in target and not re.search(r"%r[sb]p", target)
        if is_store and not (step.is_call or step.mnemonic.startswith((*COMPARES, "j", "nop"))):
            return False
    return True


def polling_loops(
    function: Function, callee_of: Callable[[Instruction], Function | None]
) -> set[int]:
    """Their instructions. A call's result may be a flag if no callee changes anything."""
    found: set[int] = set()
    for loop in _loops(function):
        steps = [function.code[position] for position in loop]
        if any(WAITS_FOR_CONDITION.fullmatch(step.imported) for step in steps):
            continue
        callees = {step.address: callee for step in steps if (callee := callee_of(step))}
        polling_calls = set(callees) if all(map(_only_reads, callees.values())) else set()
        if _polls(function, loop, _Round(function, polling_calls)):
            found.update(loop)
    return found
