"""Reads the logs that the checker's library leaves, one for each process."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .nan_log import NanLog


@dataclass(frozen=True)
class KernelPlace:
    module: Path
    function: str
    offset: int


@dataclass
class Site:
    routine: str
    kernel: str = ""
    addresses: list[tuple[str, int]] = field(default_factory=list)  # module and offset
    construct: str = ""  # the compiler's own record of an OpenMP construct's place
    script: list[str] = field(default_factory=list)  # the lines of Python's traceback
    creator: Site | None = None  # where its thread or task was started
    instruction: KernelPlace | None = None  # inside the kernel that it launches
    label: str = ""
    ranges: list[str] = field(default_factory=list)

    def add_label(self, line: str) -> None:
        """As in checker/process/labels.h."""
        kind, name = line[:1], line[1:]
        if kind == "k":
            self.label = name
        elif name:
            self.ranges.append(name)


@dataclass
class Party:
    site: Site
    verb: str
    operand: str
    thread: tuple[int, int] | None = None  # of a kernel: its block, and its number there


@dataclass
class Place:
    """A buffer, and the bytes of it that a finding is about."""

    site: Site | None
    size: int
    start: int
    end: int
    name: str


@dataclass
class Occurrence:
    kind: str
    certain: bool
    number: int  # a status or a size, by kind
    later: Party
    earlier: Party | None
    place: Place | None
    count: int = 1
    unless: int = 0  # what the code may show that makes it only possible


@dataclass
class Array:
    """One that an operation may change, with its checksums."""

    before: str
    after: str
    bytes: int
    site: Site | None  # that made it
    name: str


@dataclass
class Operation:
    site: Site
    kind: str
    stream: int  # negative for the host's threads
    start: float
    seconds: float
    is_partial: bool  # some of its arrays were not seen
    arguments: str
    nans_before: int
    nans_after: int
    inputs: list[str]  # the checksums of arrays that it only reads
    arrays: list[Array]


@dataclass
class Contents:
    bytes: int
    real_bytes: int
    nans: int
    figures: list[float]  # a sum and a sum of magnitudes, for each part
    values_at: int | None = None  # in the file of values


@dataclass
class Traffic:
    count: int = 0
    bytes: int = 0
    seconds: float = 0


@dataclass
class StuckThread:
    site: Site
    in_call: bool
    is_main: bool


@dataclass
class LedgerRow:
    """Something that the library gave up on. Its table is checker/ledger/table.h."""

    fails_run: bool
    count: int
    words: str


@dataclass
class Process:
    rank: int
    log: Path = Path()
    totals: Counter[str] = field(default_factory=Counter)
    finished: bool = False
    unattached: str = ""  # why the Sanitizer API could not be used
    parties: dict[tuple[str, str], Party] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    sites: dict[int, Site] = field(default_factory=dict)
    occurrences: dict[str, Occurrence] = field(default_factory=dict)
    unmodelled: dict[str, int] = field(default_factory=dict)
    ledger: dict[str, LedgerRow] = field(default_factory=dict)
    operations: list[Operation] = field(default_factory=list)
    stuck: list[StuckThread] = field(default_factory=list)
    pending: list[tuple[int, Site]] = field(default_factory=list)
    running: list[Site] = field(default_factory=list)
    crash: tuple[int, Site] | None = None  # with its signal
    code: dict[int, Site] = field(default_factory=dict)  # of the kernel that each site launches
    inputs: dict[str, list[str]] = field(default_factory=dict)  # of operations yet to be logged
    arrays: dict[str, list[Array]] = field(default_factory=dict)
    contents: dict[str, Contents] = field(default_factory=dict)
    nans: NanLog = field(default_factory=NanLog)
    traffic: dict[tuple[int, str, str], Traffic] = field(default_factory=dict)

    @property
    def fell_back(self) -> bool:
        """Whether a region ran on the host."""
        return "REGION_ON_HOST" in self.ledger

    @property
    def uses_openmp(self) -> bool:
        return self.totals["regions"] + self.totals["maps"] > 0 or self.fell_back

    def site(self, number: str) -> Site:
        return self.sites[int(number)]

    def add_finding(self, fields: list[str]) -> None:
        key, kind, certain, number, unless = fields
        parties = (self.parties["later", key], self.parties.get(("earlier", key)))
        self.occurrences[key] = Occurrence(
            kind, certain == "1", int(number), *parties, self.places.get(key), unless=int(unless)
        )

    def add_place(self, fields: list[str]) -> None:
        key, site, size, start, end, name = fields
        self.places[key] = Place(self.sites.get(int(site)), int(size), int(start), int(end), name)

    def add_instruction(self, fields: list[str]) -> None:
        site, suffix, offset, function = fields
        module = self.log.with_suffix(f".{suffix}")
        self.site(site).instruction = KernelPlace(module, function, int(offset))

    def add_operation(self, fields: list[str]) -> None:
        number, site, kind, stream, start, seconds, partial, arguments, before, after = fields
        place = (self.site(site), kind, int(stream), float(start), float(seconds))
        arrays = (self.inputs.pop(number, []), self.arrays.pop(number, []))
        self.operations.append(
            Operation(*place, partial == "1", arguments, int(before), int(after), *arrays)
        )

    def add_to_trace(self, record: str, fields: list[str]) -> None:
        if record == "operation":
            self.add_operation(fields)
        elif record == "input":
            self.inputs.setdefault(fields[0], []).append(fields[1])
        elif record == "array":
            number, before, after, size, site, name = fields
            array = Array(before, after, int(size), self.sites.get(int(site)), name)
            self.arrays.setdefault(number, []).append(array)
        elif record == "contents":
            figures = [float.fromhex(figure) for figure in fields[4:]]
            byte_count, real_bytes, nans = map(int, fields[1:4])
            self.contents[fields[0]] = Contents(byte_count, real_bytes, nans, figures)
        elif record == "values":
            self.contents[fields[0]].values_at = int(fields[1])

    def add(self, record: str, fields: list[str]) -> None:
        if record == "site":
            self.sites[int(fields[0])] = Site(fields[1], fields[2])
        elif record == "script":
            self.site(fields[0]).script.append("\t".join(fields[1:]))
        elif record == "label":
            self.site(fields[0]).add_label("\t".join(fields[1:]))
        elif record == "construct":
            self.site(fields[0]).construct = "\t".join(fields[1:])
        elif record == "creator":
            self.site(fields[0]).creator = self.site(fields[1])
        elif record == "frame":
            self.site(fields[0]).addresses.append(("\t".join(fields[2:]), int(fields[1])))
        elif record in ("later", "earlier"):
            self.parties[record, fields[0]] = Party(self.site(fields[1]), fields[2], fields[3])
        elif record == "thread":
            self.parties[fields[1], fields[0]].thread = (int(fields[2]), int(fields[3]))
        elif record == "instruction":
            self.add_instruction(fields)
        elif record == "buffer":
            self.add_place(fields)
        elif record == "finding":
            self.add_finding(fields)
        elif record == "count":
            self.occurrences[fields[0]].count = int(fields[1])
        elif record in ("operation", "input", "array", "contents", "values"):
            self.add_to_trace(record, fields)
        elif record.startswith("nan_"):
            self.nans.add(record, fields)
        elif record == "code":
            self.code[int(fields[0])] = self.site(fields[1])
        elif record == "transfers":
            traffic = Traffic(int(fields[2]), int(fields[3]), float(fields[4]))
            self.traffic[int(fields[0]), fields[1], fields[5]] = traffic
        elif record == "running":
            self.running.append(self.site(fields[0]))
        elif record == "crashed":
            self.crash = self.crash or (int(fields[1]), self.site(fields[0]))
        elif record == "total":
            self.totals[fields[0]] = int(fields[1])
        elif record == "finished":
            self.finished = True
        elif record == "unattached":
            self.unattached = "\t".join(fields)
        elif record == "unmodelled":
            self.unmodelled[fields[0]] = int(fields[1])
        elif record == "ledger":
            self.ledger[fields[0]] = LedgerRow(fields[1] == "1", int(fields[2]), fields[3])
        elif record == "stuck":
            self.stuck.append(StuckThread(self.site(fields[0]), fields[1] == "1", fields[2] == "1"))
        elif record == "pending":
            self.pending.append((int(fields[1]), self.site(fields[0])))


# The library removes this file when it loses a line, which it can do even on a full disk.
WHOLE = "whole"


def read(folder: Path) -> list[Process]:
    processes: list[Process] = []
    for path in sorted(folder.glob("*.log")):
        with path.open("rb") as file:
            # A process that was killed may have left half a line.
            for line in filter(lambda line: line.endswith(b"\n"), file):
                record, *fields = os.fsdecode(line[:-1]).split("\t")
                if record == "rank":  # again after each exec
                    processes.append(Process(int(fields[0]), path))
                else:
                    processes[-1].add(record, fields)
    return sorted(processes, key=lambda process: process.rank)
