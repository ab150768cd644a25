"""The device data environment of OpenMP 5.1, with what each copy of each page holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .fault import Fault, Kind
from .steps import PAGE_LENGTH, Map, Part

HOST, DEVICE, TABLE = "host", "device", "table"
LARGEST = 1 << 20

# Every step is affine on groups of four elements. So the values that an array's first two groups
# would have give all the others.
Values = tuple[int, ...]
GROUP = 4
ZEROS = (0,) * (2 * GROUP)


def total(values: Values, page: int) -> int:
    groups = range(page * PAGE_LENGTH // GROUP, (page + 1) * PAGE_LENGTH // GROUP)
    first, second = sum(values[:GROUP]), sum(values[GROUP:])
    return first * len(groups) + (second - first) * sum(groups)


class Content(NamedTuple):
    values: Values | None  # None where nothing has set them
    writer: int


class Access(NamedTuple):
    position: int
    moment: int
    side: str
    writes: bool


@dataclass
class Mapping:
    part: Part
    creator: int
    count: int = 0


class Memory:
    def __init__(self) -> None:
        self.mappings: dict[str, Mapping] = {}
        self.copies: dict[tuple[str, int, str], Content] = defaultdict(lambda: Content(None, 0))
        self.newest: dict[tuple[str, int], Content] = {}
        self.accesses: dict[tuple[str, int], list[Access]] = defaultdict(list)
        self.rolled_back: set[tuple[str, int]] = set()  # downloaded over newer values
        self.faults: list[Fault] = []
        self.position = 0
        self.moment = 0  # counts the steps taken, which a loop makes differ from the position
        self.finished = 0  # the moments that happen before the current one

    def require(self, condition: bool) -> bool:
        if not condition:
            self.faults.append(Fault(Kind.INVALID, self.position, self.position))
        return condition

    def _touch(self, array: str, page: int, side: str, writes: bool) -> None:
        history = self.accesses[array, page]
        for earlier in history:
            if (writes or earlier.writes) and not self.finished >> earlier.moment & 1:
                kind = Kind.RACE if earlier.side == side != TABLE else Kind.UNORDERED
                self.faults.append(Fault(kind, earlier.position, self.position))
        history.append(Access(self.position, self.moment, side, writes))

    def look_up(self, array: str, changes: bool = False) -> Mapping | None:
        self._touch(array, -1, TABLE, changes)
        return self.mappings.get(array)

    def require_mapped(self, part: Part) -> bool:
        mapping = self.look_up(part.array)
        return self.require(mapping is not None and mapping.part.holds(part))

    def holds_newest(self, array: str, page: int, side: str) -> bool:
        return self.copies[array, page, side] is self.newest.get((array, page))

    def read(self, array: str, page: int, side: str) -> Values:
        self._touch(array, page, side, writes=False)
        content, newest = self.copies[array, page, side], self.newest.get((array, page))
        if not self.holds_newest(array, page, side):
            if content.values is None or newest is None:
                kind, earlier = Kind.UNSET, content.writer
            else:
                kind = Kind.OLD if content.values == newest.values else Kind.STALE
                earlier = newest.writer
            part = Part(array, page, page + 1)
            self.faults.append(Fault(kind, earlier, self.position, part, side == HOST))
        return content.values or ZEROS

    def write(self, part: Part, side: str, compute: Callable[[int], Values]) -> None:
        for page in part.pages:
            content = Content(compute(page), self.position)
            self.require(max(map(abs, content.values or ZEROS)) < LARGEST)
            self._touch(part.array, page, side, writes=True)
            self.copies[part.array, page, side] = self.newest[part.array, page] = content
            if not self.faults:  # or else it tells how they came about
                self.rolled_back.discard((part.array, page))

    def copy(self, part: Part, download: bool) -> None:
        source, target = (DEVICE, HOST) if download else (HOST, DEVICE)
        for page in part.pages:
            self._touch(part.array, page, source, writes=False)
            self._touch(part.array, page, target, writes=True)
            if download and not self.holds_newest(part.array, page, DEVICE):
                self.rolled_back.add((part.array, page))
            self.copies[part.array, page, target] = self.copies[part.array, page, source]

    def _replace_storage(self, part: Part) -> None:
        for page in part.pages:
            self._touch(part.array, page, DEVICE, writes=True)
            self.copies[part.array, page, DEVICE] = Content(None, self.position)

    def enter(self, item: Map, lasts: bool) -> None:
        """A region's own increment doesn't last, so others needn't be ordered with it."""
        part = item.part
        mapping = self.look_up(part.array, lasts or part.array not in self.mappings)
        if mapping is None:
            self.require(not item.present)
            mapping = self.mappings[part.array] = Mapping(part, self.position)
            self._replace_storage(part)
        self.require(mapping.part.holds(part))
        mapping.count += 1
        if item.kind in ("to", "tofrom") and (mapping.count == 1 or item.always):
            self.copy(part, download=False)

    def leave(self, item: Map, lasts: bool) -> None:
        part = item.part
        mapping = self.look_up(part.array, lasts)
        if mapping is None:
            return
        mapping.count = 0 if item.kind == "delete" else mapping.count - 1
        # The specification doesn't say what is left when a smaller section ends a mapping.
        self.require(mapping.part.holds(part) if mapping.count else mapping.part == part)
        if item.kind in ("from", "tofrom") and (mapping.count == 0 or item.always):
            self.copy(part, download=True)
        if mapping.count == 0:
            self._replace_storage(part)
            del self.mappings[part.array]
