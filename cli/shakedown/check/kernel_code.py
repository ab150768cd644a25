"""Reads a kernel's instructions and their source lines, from nvdisasm's listing."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from .disassembly import Disassembler, is_read_whole

SECTION = re.compile(r"\.text\.(.+):")
LABEL = re.compile(r"(\.L\w+):")
SOURCE_LINE = re.compile(r'\s*//## File "(.*?)", line (\d+)')
INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]+)\*/\s+(?:(@\S+) )?([A-Z][\w.]*) ?(.*?) ?;")
DOUBLE_ARITHMETIC = re.compile(r"(D(ADD|MUL|FMA|MMA)|F2F\.F64|FRND\.F64|MUFU\.\w+64H)(\..*)?")
FLOAT_ARITHMETIC = re.compile(r"(F(ADD|MUL|FMA)(32I)?|FMNMX|FRND|MUFU|F2F\.F32|HMMA)(\..*)?")


@dataclass(frozen=True)
class Instruction:
    offset: int
    condition: str  # its predicate, if it has one
    opcode: str
    operands: tuple[str, ...]
    lines: tuple[tuple[str, int], ...]  # files and lines, the innermost inlined one first

    @property
    def name(self) -> str:
        return self.opcode.partition(".")[0]

    @property
    def real_bytes(self) -> int:
        """The size of the number that it computes in floating point, or else 0."""
        if DOUBLE_ARITHMETIC.fullmatch(self.opcode):
            return 8
        return 4 if FLOAT_ARITHMETIC.fullmatch(self.opcode) else 0


@dataclass
class Function:
    instructions: dict[int, Instruction] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)

    def target_of(self, branch: Instruction) -> int:
        return self.labels.get(branch.operands[-1].strip("`()"), 0)


def parse(listing: str) -> dict[str, Function]:
    functions: dict[str, Function] = {}
    function = Function()
    lines: tuple[tuple[str, int], ...] = ()
    next_lines: list[tuple[str, int]] = []
    labels: list[str] = []
    for text in listing.splitlines():
        if match := INSTRUCTION.match(text):
            offset = int(match[1], 16)
            lines, next_lines = tuple(next_lines) or lines, []
            operands = tuple(match[4].split(", "))
            function.instructions[offset] = Instruction(
                offset, match[2] or "", match[3], operands, lines
            )
            function.labels.update(dict.fromkeys(labels, offset))
            labels = []
        elif match := SOURCE_LINE.match(text):
            next_lines.append((match[1], int(match[2])))
        elif match := LABEL.fullmatch(text):
            labels.append(match[1])
        elif match := SECTION.fullmatch(text):
            function = functions[match[1]] = Function()
            lines, labels = (), []
    return functions


class Modules:
    """The modules that the library has saved. Without nvdisasm, each seems to have no code."""

    def __init__(self, disassembler: Disassembler) -> None:
        self._disassembler = disassembler
        self._read: dict[Path, dict[str, Function]] = {}

    def function(self, module: Path, name: str) -> Function:
        is_whole = is_read_whole(module)
        if is_whole and module not in self._read:
            self._read[module] = parse(self._disassembler.listing(module))
        known = self._read.setdefault(module, {})
        if not is_whole and name not in known:
            listing = self._disassembler.listing_of_function(module, name)
            known[name] = parse(listing).get(name, Function())
        return known.get(name, Function())
