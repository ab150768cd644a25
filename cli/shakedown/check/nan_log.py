"""The records of a search for NaN. checker/sources/contents/sightings.h has the method."""

from __future__ import annotations

import math
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum

POISON = 0x7FF0DEAD  # what --shake fills new memory with
POISONS = (POISON, 0x7FF8DEAD)  # arithmetic makes a NaN quiet


class Seen(Enum):
    AFTER = "after"  # an operation, by a screen of its buffers
    BEFORE = "before"  # a buffer's first use, likewise
    LOADED = "loaded"
    STORED = "stored"
    FIRST_LOAD = "first load"  # of an instruction, whatever its value
    FIRST_STORE = "first store"
    WATCHED = "watched"  # a later store to where a screen found a NaN


@dataclass(frozen=True)
class Buffer:
    site: int
    address: int
    size: int = field(default=0, compare=False)
    name: str = field(default="", compare=False)


@dataclass(frozen=True)
class Operation:
    number: int
    site: int
    kind: str
    launch: int
    repeat: int
    real_bytes: int  # where a library's manual tells
    line: int  # the same for all sites of one line, whoever called it


@dataclass(frozen=True)
class Sighting:
    seen: Seen
    operation: Operation
    buffer: Buffer
    site: int  # with the instruction, unless it is a screen's
    offset: int
    bits: int
    size: int  # of the number, or of the access where there is no value; 0 from a screen
    word: int
    thread: tuple[int, int]
    is_first_use: bool  # of the buffer

    def is_nan_as(self, real_bytes: int) -> bool:
        """A screen gives the eight bytes around the word that it has found."""
        if real_bytes not in (4, 8) or self.size not in (0, real_bytes):
            return False
        start = 4 * self.word if (self.size, real_bytes) == (0, 4) else 0
        data = self.bits.to_bytes(8, "little")
        return math.isnan(struct.unpack_from("<d" if real_bytes == 8 else "<f", data, start)[0])

    @property
    def evident_bytes(self) -> int:
        """The size of a NaN whose bits no integer is likely to have, or else 0."""
        top = self.bits >> 32 & 0x7FFFFFFF
        if self.size != 4 and top in (0x7FF80000, *POISONS) and self.is_nan_as(8):
            return 8
        word = self.bits >> (32 * self.word if self.size == 0 else 0) & 0x7FFFFFFF
        return 4 if word in (0x7FC00000, *POISONS) else 0

    @property
    def is_poison(self) -> bool:
        return self.bits >> 32 in POISONS or self.bits & 0xFFFFFFFF in POISONS

    @property
    def is_untouched_poison(self) -> bool:
        is_poison = self.bits >> 32 * self.word & 0xFFFFFFFF == POISON
        return self.seen is Seen.AFTER and is_poison and self.bits >> 32 != POISONS[1]


class NanLog:
    def __init__(self) -> None:
        self.sightings: list[Sighting] = []
        self.inputs: dict[int, set[Buffer]] = defaultdict(set)  # by line
        self._buffer = Buffer(0, 0)
        self._operation = Operation(0, 0, "", 0, 0, 0, 0)

    def add(self, record: str, fields: list[str]) -> None:
        """A sighting follows its buffer and its operation."""
        if record == "nan_input":
            self.inputs[int(fields[0])].add(Buffer(int(fields[1]), int(fields[2])))
        elif record == "nan_buffer":
            self._buffer = Buffer(int(fields[0]), int(fields[1]), int(fields[2]), fields[3])
        elif record == "nan_operation":
            figures = map(int, fields[3:])
            self._operation = Operation(int(fields[0]), int(fields[1]), fields[2], *figures)
        else:
            site, offset, bits, size, word, block, thread, is_first = map(int, fields[1:])
            known = (Seen(fields[0]), self._operation, self._buffer)
            self.sightings.append(
                Sighting(*known, site, offset, bits, size, word, (block, thread), bool(is_first))
            )
