"""Follows values through a kernel's registers, in the order of its code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .kernel_code import Function, Instruction

DOUBT = "The kernel may throw the value away."
REGISTER = re.compile(r"\bR(\d+)")
STORES = ("STG", "ST", "STS", "RED", "REDG", "ATOM", "ATOMG", "ATOMS")
MAY_DISCARD = ("SEL", "FSEL", "LOP3", "PRMT", "SHFL", "LD", "LDG", "LDS", "LDL", "LDC")
ENDS = ("EXIT", "RET", "CALL", "BRX")


def _sources(instruction: Instruction) -> set[int]:
    return {int(number) for text in instruction.operands[1:] for number in REGISTER.findall(text)}


def _targets(instruction: Instruction) -> set[int]:
    match = REGISTER.fullmatch(instruction.operands[0])
    if match is None:
        return set()
    is_double = re.search(r"^D|\.(64|WIDE)\b|^[FI]2F\.F64", instruction.opcode)
    count = 4 if ".128" in instruction.opcode else 2 if is_double else 1
    return set(range(int(match[1]), int(match[1]) + count))


def is_used(function: Function, offset: int) -> bool:
    """Correct kernels load past the set part of their shared memory, and then choose not to use
    that. So a value must reach a store through arithmetic, with no condition on the way."""
    load = function.instructions.get(offset)
    if load is None:
        return False
    loaded = _targets(load)
    derived = set(loaded)
    may_be_skipped_until = 0
    for each in (each for each in function.instructions.values() if each.offset > offset):
        name = each.name
        is_sure = each.condition in ("", load.condition) and each.offset >= may_be_skipped_until
        takes = _sources(each) & derived
        if name in ENDS:
            return False
        if name == "BRA":
            may_be_skipped_until = max(may_be_skipped_until, function.target_of(each))
        # A copy within shared memory only moves the question on.
        elif name in STORES and is_sure and takes and (name != "STS" or takes - loaded):
            return True
        loaded -= _targets(each)
        if not takes or name in MAY_DISCARD:
            derived -= _targets(each)
        elif is_sure:
            derived |= _targets(each)
    return False


def relatives(function: Function, access: Instruction) -> Iterator[Instruction]:
    """What uses a load's value or has made a store's, the nearest first."""
    if access.name in STORES:
        wanted = set(map(int, REGISTER.findall(access.operands[-1])))
        for each in reversed(function.instructions.values()):
            if each.offset < access.offset and _targets(each) & wanted:
                wanted = wanted - _targets(each) | _sources(each)
                yield each
        return
    derived = _targets(access)
    for each in function.instructions.values():
        if each.offset > access.offset and _sources(each) & derived:
            derived |= _targets(each)
            yield each
        elif each.offset > access.offset:
            derived -= _targets(each)
