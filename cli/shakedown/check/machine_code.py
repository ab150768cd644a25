"""Reads the functions of an x86-64 program as graphs of instructions, with binutils' objdump."""

from __future__ import annotations

import re
import struct
import subprocess
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

X86_64 = 62
PT_GNU_EH_FRAME = 0x6474E550
PT_LOAD = 1
SORTED_TABLE = b"\x01\x1b\x03\x3b"  # the version and the encodings that linkers use

LINE = re.compile(
    r"\s*(?P<address>[0-9a-f]+):\s+(?P<lock>lock )?(?:(?:bnd|notrack|rep\w*|data16|cs|rex\S*) +)*"
    r"(?P<mnemonic>\S+)\s*(?P<operands>[^\s#]*)"
    r"(?:\s+# (?:0x)?(?P<address_named>[0-9a-f]+))?(?: <(?P<symbol>.*)>)?"
)
OPERAND = re.compile(r"(?:[^,(]|\([^)]*\))+")
HEADING = re.compile(r"^[0-9a-f]+ <(.*)>:$", re.MULTILINE)
SLOT = re.compile(r"^([0-9a-f]+) R_X86_64_(?:GLOB_DAT|JUMP_SLOT) +([^@\s]+)", re.MULTILINE)
POINTER = r"^{:016x} R_X86_64_RELATIVE +\*ABS\*\+0x([0-9a-f]+)"
NEVER_RETURNS = re.compile(
    r"_?exit|abort|(pthread|thrd)_exit|__assert_fail|__stack_chk_fail|__cxa_(re)?throw|"
    r"_Unwind_Resume|_ZSt\d+__throw_.*|_gfortran_(error_stop|stop|runtime_error|os_error).*"
)


class UnreadableError(Exception):
    pass


@dataclass
class Instruction:
    address: int
    mnemonic: str
    operands: list[str]  # the destination is last
    is_locked: bool
    named: int | None  # the address that it calls, jumps to or takes
    symbol: str
    imported: str  # the routine of another module's that it calls
    successors: list[int] = field(default_factory=list)  # positions in the function
    predecessors: list[int] = field(default_factory=list)

    @property
    def is_call(self) -> bool:
        return self.mnemonic.startswith("call")

    @property
    def is_through_pointer(self) -> bool:
        return not self.imported and any(operand.startswith("*") for operand in self.operands)

    @property
    def is_jump(self) -> bool:
        return self.mnemonic.startswith("j")

    @property
    def is_branch(self) -> bool:
        return self.is_jump and not self.mnemonic.startswith("jmp")


@dataclass
class Function:
    name: str
    code: list[Instruction]

    def position_of(self, address: int) -> int:
        return bisect_right([instruction.address for instruction in self.code], address) - 1

    def leading_to(self, position: int, barrier: int | None = None) -> set[int]:
        """What can run before that instruction, without going back beyond `barrier`."""
        return _reached(self.code[position].predecessors, self.code, "predecessors", barrier)

    def following(self, positions: Iterable[int]) -> set[int]:
        """Those instructions, and what can run after them."""
        return _reached(positions, self.code, "successors", None)


def _reached(
    firsts: Iterable[int], code: list[Instruction], edges: str, barrier: int | None
) -> set[int]:
    reached: set[int] = set()
    waiting = list(firsts)
    while waiting:
        position = waiting.pop()
        if position not in reached and position != barrier:
            waiting += getattr(code[position], edges)
        reached.add(position)
    return reached


def _function_bounds(path: str) -> list[int]:
    """Their starts, from the unwinder's table, which stripping leaves; and then the code's end."""
    with Path(path).open("rb") as file:
        machine, headers, count = struct.unpack("<18xH12xQ16xH", file.read(58))
        if machine != X86_64:
            raise UnreadableError
        file.seek(headers)
        segments = list(struct.iter_unpack("<IIQQ8xQ16x", file.read(56 * count)))
        for kind, _, offset, address, _ in segments:
            file.seek(offset)
            if kind == PT_GNU_EH_FRAME and file.read(4) == SORTED_TABLE:
                (entries,) = struct.unpack("<4xI", file.read(8))
                rows = struct.iter_unpack("<i4x", file.read(8 * entries))
                ends = [
                    at + size for k, flags, _, at, size in segments if k == PT_LOAD and flags & 1
                ]
                return [*(address + start for (start,) in rows), max(ends)]
    raise UnreadableError


def _exact_name(symbol: str) -> str:
    """objdump names a place that has no symbol by the nearest one."""
    return "" if re.search(r"[-+]0x", symbol) else symbol.partition("@")[0]


def _link(code: list[Instruction]) -> None:
    positions = {instruction.address: position for position, instruction in enumerate(code)}
    switches = []
    for position, instruction in enumerate(code):
        stops = instruction.mnemonic.startswith(("jmp", "ret", "ud2", "hlt"))
        if not (stops or NEVER_RETURNS.fullmatch(instruction.imported)):
            instruction.successors += [position + 1] if position + 1 < len(code) else []
        if instruction.is_jump and instruction.named in positions:
            instruction.successors.append(positions[instruction.named])
        elif instruction.is_jump and instruction.named is None:
            switches.append(instruction)

    # A jump through a table is taken to reach all the code that nothing else does.
    reached = {0, *(successor for instruction in code for successor in instruction.successors)}
    for switch in switches:
        switch.successors += [position for position in range(len(code)) if position not in reached]
    for position, instruction in enumerate(code):
        for successor in instruction.successors:
            code[successor].predecessors.append(position)


class Module:
    """A program or a shared library. Addresses are those in its file."""

    def __init__(self, path: str) -> None:
        self._path = path
        try:
            self._bounds = _function_bounds(path)
        except (OSError, struct.error) as error:
            raise UnreadableError from error
        self._relocations = self._objdump("--dynamic-reloc")
        self._slots = {int(address, 16): name for address, name in SLOT.findall(self._relocations)}
        self._functions: dict[int, Function] = {}
        self._exports: dict[str, int] = {}
        self.versioned_imports: set[str] = set()
        for line in self._objdump("--dynamic-syms").splitlines():
            words = line.split()
            if "*UND*" in words and re.search(r"[A-Z]_\d|VERS", words[-2]):
                self.versioned_imports.add(words[-1])
            elif ".text" in words:
                self._exports[words[-1]] = int(words[0], 16)

    def _objdump(self, *options: str) -> str:
        command = ["objdump", *options, "--", self._path]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise UnreadableError from error
        return done.stdout

    def start_of(self, address: int) -> int | None:
        """That of the function which holds the address."""
        after = bisect_right(self._bounds, address)
        return self._bounds[after - 1] if 0 < after < len(self._bounds) else None

    def pointer_at(self, address: int) -> int:
        """What the word holds once the module is loaded, or 0."""
        if match := re.search(POINTER.format(address), self._relocations, re.MULTILINE):
            return int(match[1], 16)
        limits = (f"--start-address={address}", f"--stop-address={address + 8}")
        text = self._objdump("--full-contents", *limits)
        match = re.search(rf"^ 0*{address:x} (\w{{8}} \w{{8}}) ", text, re.MULTILINE)
        return int.from_bytes(bytes.fromhex(match[1]), "little") if match else 0

    def _instruction(self, match: re.Match[str]) -> Instruction:
        mnemonic, operands, symbol = match["mnemonic"], match["operands"], match["symbol"] or ""
        leaves = mnemonic.startswith(("call", "j"))
        number = re.match(r"(?:0x)?([0-9a-f]+)$" if leaves else r"\$0x([0-9a-f]+),", operands)
        text = match["address_named"] or (number[1] if number else "")
        named = int(text, 16) if text else None
        name = self._slots.get(named or 0) or _exact_name(symbol)
        imported = name if leaves and (named in self._slots or symbol.endswith("@plt")) else ""
        if name in self._exports and (imported or named in self._slots):
            named, imported = self._exports[name], ""
        return Instruction(
            address=int(match["address"], 16),
            mnemonic=mnemonic,
            operands=OPERAND.findall(operands),
            is_locked=bool(match["lock"]),
            named=named,
            symbol=name,
            imported=imported,
        )

    def function(self, start: int) -> Function:
        if start not in self._functions:
            end = self._bounds[bisect_right(self._bounds, start)]
            limits = (f"--start-address={start}", f"--stop-address={end}")
            text = self._objdump("--disassemble", "--no-show-raw-insn", *limits)
            code = [self._instruction(m) for m in map(LINE.match, text.splitlines()) if m]
            heading = HEADING.search(text)
            if not code or not heading:
                raise UnreadableError
            _link(code)
            self._functions[start] = Function(_exact_name(heading[1]), code)
        return self._functions[start]
