"""Follows a stored value back through a kernel's code, for its type and for what it came from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from .kernel_code import Function, Instruction

REGISTER = re.compile(r"\bR(\d+)")
MOVES = re.compile(r"MOV|IMAD\.MOV.*|SEL|FSEL|SHFL.*")
ATOMICS = ("RED", "REDG", "ATOM", "ATOMG", "ATOMS")
SCRATCH_STORES = {"LDS": "STS", "LDL": "STL"}
ENDS_A_VALUE = re.compile(r"(LDG?|ATOM\w*|I2FP?|LDC|S2R)(\..*)?")
# The likeliest come first: a division makes a NaN only of two zeros or two infinities.
OPERATIONS = {
    "RSQ": "a square root",
    "SQRT": "a square root",
    "LG2": "a logarithm",
    "RCP": "a division",
}

Use = tuple[int, int]  # an instruction's offset, and a register that it reads


def _registers(text: str) -> list[int]:
    return [int(number) for number in REGISTER.findall(text)]


def _first_source(instruction: Instruction) -> int:
    """Some put a predicate before the register that they set."""
    sets_predicate = re.fullmatch(r"U?P[T\d]", instruction.operands[0])
    return 2 if sets_predicate and instruction.name in ("SHFL", "LOP3", *ATOMICS) else 1


def _sets(instruction: Instruction) -> range:
    operands = instruction.operands[_first_source(instruction) - 1 :]
    match = REGISTER.fullmatch(operands[0]) if operands else None
    if match is None or instruction.name in ("RET", "BRX", "CALL", "WARPSYNC"):
        return range(0)
    is_pair = instruction.real_bytes == 8 and instruction.name != "MUFU"
    is_pair |= bool(re.search(r"\.(64|WIDE)\b|^I2F\.F64|^CS2R$", instruction.opcode))
    count = 4 if ".128" in instruction.opcode else 2 if is_pair else 1
    return range(int(match[1]), int(match[1]) + count)


def _reads(instruction: Instruction) -> list[int]:
    firsts = _registers(",".join(instruction.operands[_first_source(instruction) :]))
    takes_pairs = instruction.name.startswith("D") or instruction.opcode.endswith(".F64")
    return firsts + [number + 1 for number in firsts if takes_pairs]


class ValueFlow:
    def __init__(self, code: Function) -> None:
        self.code = code
        self.before: dict[int, list[Instruction]] = defaultdict(list)
        listed = list(code.instructions.values())
        self.sets = {each.offset: _sets(each) for each in listed}
        for each, following in zip(listed, listed[1:]):
            is_sure = not each.condition and len(each.operands) == 1
            if not (each.name == "RET" or (is_sure and each.name in ("BRA", "EXIT"))):
                self.before[following.offset].append(each)
            if each.name == "BRA":
                self.before[code.target_of(each)].append(each)

    def _setters(self, use: Use) -> Iterator[Instruction]:
        offset, register = use
        waiting, seen = list(self.before[offset]), set()
        while waiting:
            each = waiting.pop()
            if each.offset in seen:
                continue
            seen.add(each.offset)
            if register in self.sets[each.offset]:
                yield each
            if register not in self.sets[each.offset] or each.condition:
                waiting += self.before[each.offset]

    def _stored_by(self, store: Instruction, word: int) -> list[Use]:
        return [(store.offset, first + word) for first in _registers(store.operands[-1])]

    def _uses_of(self, setter: Instruction, follows_all: bool) -> list[Use]:
        if MOVES.fullmatch(setter.opcode):
            sources = _reads(setter)[:1] if setter.name == "SHFL" else _reads(setter)
            return [(setter.offset, register) for register in sources]
        if not follows_all or ENDS_A_VALUE.fullmatch(setter.opcode):
            return []
        if setter.name not in SCRATCH_STORES:
            return [(setter.offset, register) for register in _reads(setter)]
        stores = [
            e for e in self.code.instructions.values() if e.name == SCRATCH_STORES[setter.name]
        ]
        return [use for store in stores for use in self._stored_by(store, 0)]

    def _behind(self, uses: list[Use], follows_all: bool) -> list[Instruction]:
        waiting = list(uses)
        seen = set(waiting)
        found: dict[int, Instruction] = {}
        while waiting:
            for setter in self._setters(waiting.pop()):
                found[setter.offset] = setter
                further = set(self._uses_of(setter, follows_all)) - seen
                seen |= further
                waiting += further
        return [found[offset] for offset in sorted(found)]

    def real_bytes(self, store: Instruction, word: int) -> int:
        """The size of the number that arithmetic has made for that word of a store, or else 0."""
        if store.name in ATOMICS and ".CAS" not in store.opcode:
            return 8 if ".F64" in store.opcode else 4 if ".F32" in store.opcode else 0
        makers = self._behind(self._stored_by(store, word), follows_all=False)
        return max((each.real_bytes for each in makers), default=0)

    def origins(self, store: Instruction, word: int) -> list[Instruction]:
        """All that the value may depend on, back to loads from global memory."""
        return self._behind(self._stored_by(store, word), follows_all=True)

    def inputs(self, instruction: Instruction) -> list[Instruction]:
        """The same for its operands."""
        return self._behind(self._uses_of(instruction, follows_all=True), follows_all=True)


def ways_to_nan(origins: list[Instruction]) -> list[tuple[str, Instruction]]:
    """Other arithmetic needs an infinity to make a NaN."""
    return [
        (words, each)
        for name, words in OPERATIONS.items()
        for each in origins
        if each.opcode in (f"MUFU.{name}", f"MUFU.{name}64H")
    ]
