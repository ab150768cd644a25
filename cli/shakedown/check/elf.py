"""Reads the sections of an ELF file of NVIDIA's: a module or a core dump."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from typing import NamedTuple

HEADER = struct.Struct("<40xQ12xHH")
SECTION = struct.Struct("<IIQQQQIIQQ")
EXTENDED_INDEX = 0xFFFF
SYMBOLS = 2
SYMBOL = struct.Struct("<IB")  # the name, and the type in the lower half
FUNCTION = 2


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Elf:
    def __init__(self, data: bytes | mmap.mmap) -> None:
        self.data = data
        start, count, names = HEADER.unpack_from(data)
        first = Section(*SECTION.unpack_from(data, start))
        end = start + SECTION.size * (count or first.size)
        if end > len(data):
            raise struct.error("the file is cut short")
        self.sections = list(map(Section._make, SECTION.iter_unpack(data[start:end])))
        self.names = self.sections[first.link if names == EXTENDED_INDEX else names]

    def of_type(self, wanted: int) -> Iterator[tuple[int, Section]]:
        return ((number, each) for number, each in enumerate(self.sections) if each.type == wanted)

    def entries(self, section: Section, entry: struct.Struct) -> list[tuple[int, ...]]:
        if section.entry_size < entry.size:
            return []
        starts = range(section.offset, section.offset + section.size, section.entry_size)
        return [entry.unpack_from(self.data, start) for start in starts]

    def bytes_of(self, section: Section) -> bytes:
        return self.data[section.offset : section.offset + section.size]

    def name_of(self, section: Section) -> str:
        return self._text_at(self.names.offset + section.name)

    def _text_at(self, start: int) -> str:
        return self.data[start : self.data.find(b"\0", start)].decode(errors="replace")

    def function_numbers(self) -> dict[str, int]:
        """Their places in the table of symbols."""
        return {
            self._text_at(self.sections[table.link].offset + name): number
            for _, table in self.of_type(SYMBOLS)
            for number, (name, kind) in enumerate(self.entries(table, SYMBOL))
            if kind & 0xF == FUNCTION
        }
