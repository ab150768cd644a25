"""Finds the operations that store a NaN which no earlier one had made, and where it came from."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from . import value_flow
from .kernel_code import Instruction
from .logs import KernelPlace, Process
from .nan_log import Buffer, Seen, Sighting
from .stacks import Stacks
from .value_flow import ValueFlow

WRITES = (Seen.STORED, Seen.AFTER)


@dataclass
class Nan:
    """One that an operation has stored as a floating-point number."""

    sighting: Sighting
    real_bytes: int
    store: Sighting | None = None  # an access of the instruction, where that is known
    origins: list[Instruction] = field(default_factory=list)  # of the value, in the kernel
    source: Sighting | None = None  # where it was before, unless it was computed
    is_from_unset: bool = False
    is_from_infinity: bool = False
    is_certain: bool = True


class Search:
    def __init__(self, process: Process, stacks: Stacks) -> None:
        self.process = process
        self.stacks = stacks
        self.flows: dict[tuple[object, str], ValueFlow] = {}
        # The GPU tells of a launch's own accesses before the screen that follows it.
        self.in_order = sorted(process.nans.sightings, key=lambda each: each.operation.number)
        self.accesses: dict[tuple[Seen, int], list[Sighting]] = defaultdict(list)
        for each in self.in_order:
            self.accesses[each.seen, each.operation.line].append(each)
        self.earlier: list[Sighting] = []  # all that may have put a NaN into a buffer

    def place_of(self, access: Sighting) -> KernelPlace | None:
        return self.process.sites[access.site].instruction

    def code_of(self, access: Sighting) -> tuple[ValueFlow, Instruction] | None:
        place = self.place_of(access)
        if place is None:
            return None
        code = self.stacks.code_at(place)
        if (place.module, place.function) not in self.flows:
            self.flows[place.module, place.function] = ValueFlow(code)
        instruction = code.instructions.get(place.offset)
        return (self.flows[place.module, place.function], instruction) if instruction else None

    def _through_store(self, sighting: Sighting, store: Sighting) -> Nan | None:
        found = self.code_of(store)
        if found is None:
            return None
        flow, instruction = found
        word = store.word if store.seen is not Seen.FIRST_STORE else 0
        real_bytes = flow.real_bytes(instruction, word)
        if not sighting.is_nan_as(real_bytes or sighting.evident_bytes):
            return None
        origins = flow.origins(instruction, word)
        # Its arithmetic may lie behind shared memory, which has no types either.
        if not real_bytes and any(each.real_bytes == sighting.evident_bytes for each in origins):
            real_bytes = sighting.evident_bytes
        return Nan(sighting, real_bytes, store, origins) if real_bytes else None

    def _stores_to(self, sighting: Sighting) -> list[Sighting]:
        """The surest come first."""
        line = sighting.operation.line
        watched = [
            each
            for each in self.accesses[Seen.WATCHED, line] + self.accesses[Seen.STORED, line]
            if (each.buffer, each.offset // 8) == (sighting.buffer, sighting.offset // 8)
        ]
        firsts = self.accesses[Seen.FIRST_STORE, line]
        to_buffer = watched + [each for each in firsts if each.buffer == sighting.buffer]
        if to_buffer or sighting.evident_bytes:
            return to_buffer or firsts
        # No look has seen this buffer, so it has INT_MAX unless the kernel stores only numbers.
        codes = filter(None, map(self.code_of, firsts))
        return firsts if all(flow.real_bytes(store, 0) for flow, store in codes) else []

    def _has_readable_code(self, line: int) -> bool:
        accesses = self.accesses[Seen.FIRST_STORE, line] + self.accesses[Seen.FIRST_LOAD, line]
        return any(map(self.code_of, accesses[:1]))

    def _as_nan(self, sighting: Sighting) -> Nan | None:
        operation = sighting.operation
        if operation.kind in ("upload", "copy") or sighting.is_untouched_poison:
            return None
        if self._has_readable_code(operation.line):
            stores = [sighting] if sighting.seen is Seen.STORED else self._stores_to(sighting)
            return next(filter(None, (self._through_store(sighting, s) for s in stores)), None)
        real_bytes = operation.real_bytes or sighting.evident_bytes
        store = sighting if sighting.seen is Seen.STORED else None
        return Nan(sighting, real_bytes, store) if sighting.is_nan_as(real_bytes) else None

    def _loads(self, nan: Nan, seen: Seen) -> list[Sighting]:
        """Those that the stored value depends on."""
        wanted = {each.offset for each in nan.origins}
        return [
            each
            for each in self.accesses[seen, nan.sighting.operation.line]
            if (place := self.place_of(each)) and (place.offset in wanted or not wanted)
        ]

    def _buffers_read(self, nan: Nan) -> set[Buffer]:
        """Only a look shows which of them gave the kernel a NaN."""
        if nan.sighting.seen is Seen.STORED:
            return {each.buffer for each in self._loads_before(nan) if _is_nan(each)}
        if nan.store is not None:
            return {each.buffer for each in self._loads(nan, Seen.FIRST_LOAD)} | (
                {nan.sighting.buffer} if self._is_update(nan.store) else set()
            )
        return self.process.nans.inputs[nan.sighting.operation.line]

    def _is_update(self, store: Sighting) -> bool:
        found = self.code_of(store)
        return found is not None and found[1].name in value_flow.ATOMICS

    def _loads_before(self, nan: Nan) -> list[Sighting]:
        before = itertools.takewhile(lambda each: each is not nan.sighting, self.in_order)
        loads = set(self._loads(nan, Seen.LOADED))
        return [each for each in before if each in loads]

    def _trace_back(self, nan: Nan) -> None:
        read = self._buffers_read(nan)
        number = nan.sighting.operation.number
        sources = [
            each
            for each in self.earlier
            if each.buffer in read
            and _is_nan(each)
            and (each.operation.number < number or each.seen is Seen.BEFORE)
        ]
        loads = self._loads_before(nan) if nan.sighting.seen is Seen.STORED else []
        if not loads and nan.sighting.seen is Seen.AFTER:
            sources = [each for each in sources if _may_give(each, nan)]
            sources.sort(key=lambda each: each.buffer == nan.sighting.buffer)
        nan.source = next(iter(sources + list(filter(_is_nan, loads))), None)
        unset = [each for each in loads if each.is_first_use or each.is_poison]
        nan.is_from_infinity = nan.source is None and bool(loads)
        if unset or (nan.source and (nan.source.seen is Seen.BEFORE or nan.source.is_poison)):
            nan.source, nan.is_from_unset = next(iter(unset), nan.source), True

    def _was_there(self, sighting: Sighting) -> bool:
        return sighting.seen is Seen.AFTER and any(
            each.buffer == sighting.buffer and each.bits == sighting.bits for each in self.earlier
        )

    def roots(self) -> Iterator[Nan]:
        spoilt: set[Buffer] = set()
        for sighting in self.in_order:
            is_write = sighting.seen in WRITES and sighting.buffer not in spoilt
            nan = self._as_nan(sighting) if is_write else None
            if nan and not (self._was_there(sighting) and nan.store is None):
                self._trace_back(nan)
                if not self._buffers_read(nan) & spoilt:
                    yield replace(nan, is_certain=not self._was_there(sighting))
                spoilt.add(sighting.buffer)
            elif sighting.seen in (*WRITES, Seen.BEFORE):
                self.earlier.append(sighting)


def _is_nan(sighting: Sighting) -> bool:
    return sighting.is_nan_as(4) or sighting.is_nan_as(8)


def _may_give(source: Sighting, nan: Nan) -> bool:
    """Arithmetic on doubles keeps a NaN's bits."""
    keeps_poison = nan.real_bytes != 8 or nan.sighting.is_poison == source.is_poison
    return bool(source.evident_bytes) and keeps_poison
