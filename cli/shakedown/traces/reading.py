"""Reads a trace of either version, in little more memory than its file has."""

from __future__ import annotations

import json
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import BadUsage
from ..check.trace_causes import Cause
from ..check.traces import FORMAT_VERSION

MOST_BYTES = 1 << 30
PIECE_BYTES = 1 << 20
KINDS = ("kernel", "node", "region", "library", "upload", "copy", "reduction")


class Place(NamedTuple):
    """Operations match by place and repeat, so two runs' threads may interleave differently."""

    rank: int
    name: str
    stack: tuple[str, ...]
    kernel: str
    kind: str  # version 1 has none


class Step(NamedTuple):
    number: int  # within its rank
    place: Place
    repeat: int  # from 0


class Array(NamedTuple):
    name: str
    made_at: str
    bytes: int
    before: int  # checksums
    after: int

    @property
    def label(self) -> str:
        return self.name or (f"the buffer from {self.made_at}" if self.made_at else "its buffer")


@dataclass
class Contents:
    bytes: int
    real_bytes: int
    nans: int
    sums: list[float]
    magnitudes: list[float]
    values: str  # compressed, in base 64; or empty


def _numbers() -> array[int]:
    return array("q")


@dataclass
class Repeats:
    """A place's operations. A trace may have millions, so they are kept as columns of numbers."""

    causes: list[Cause] = field(default_factory=list)
    numbers: array[int] = field(default_factory=_numbers)
    outputs: array[int] = field(default_factory=_numbers)  # hashes, as are the next two
    inputs: array[int] = field(default_factory=_numbers)
    arguments: array[int] = field(default_factory=_numbers)
    ends_of_arrays: array[int] = field(default_factory=_numbers)
    labels: list[tuple[str, str, int]] = field(default_factory=list)
    checksums: array[int] = field(default_factory=lambda: array("Q"))  # two for each label

    def arrays(self, repeat: int) -> list[Array]:
        start = self.ends_of_arrays[repeat - 1] if repeat else 0
        return [
            Array(*self.labels[i], self.checksums[2 * i], self.checksums[2 * i + 1])
            for i in range(start, self.ends_of_arrays[repeat])
        ]


def _cause(parsed: dict[str, Any]) -> Cause:
    stack = list(map(str, parsed["stack"]))
    return Cause(kind=str(parsed["kind"]), words=str(parsed["words"]), stack=stack)


class Trace:
    def __init__(self, path: Path, keeps_contents: bool) -> None:
        self.path = path
        self.version = 0
        self.places: dict[Place, Repeats] = defaultdict(Repeats)
        self.lengths: Counter[int] = Counter()  # by rank
        self.first_nans: dict[int, Step] = {}  # likewise
        self.partial: list[Step] = []  # whose arrays were not all seen
        self.contents: dict[int, Contents] = {}
        self.findings: list[Cause] = []
        self.is_cut_short = False
        self._keeps_contents = keeps_contents
        self._labels: dict[tuple[str, str, int], tuple[str, str, int]] = {}

    def take(self, parsed: dict[str, Any]) -> dict[str, Any] | None:
        """Gets each JSON object as it is parsed, so that the parser keeps no event."""
        if "ph" not in parsed and "contents_of" not in parsed:
            return parsed
        if parsed.get("ph") == "X":
            self._add(parsed)
        elif "contents_of" in parsed and self._keeps_contents:
            self._add_contents(parsed)
        return None

    def _add_contents(self, parsed: dict[str, Any]) -> None:
        sizes = (int(parsed["bytes"]), int(parsed["real_bytes"]), int(parsed["nans"]))
        figures = (list(map(float, parsed["sums"])), list(map(float, parsed["magnitudes"])))
        contents = Contents(*sizes, *figures, str(parsed.get("values", "")))
        known = self.contents.setdefault(int(parsed["contents_of"], 16), contents)
        known.values = known.values or contents.values

    def _add_arrays(self, repeats: Repeats, arrays: list[dict[str, Any]]) -> None:
        for each in arrays:
            label = (str(each["name"]), str(each["made_at"]), int(each["bytes"]))
            repeats.labels.append(self._labels.setdefault(label, label))
            repeats.checksums.extend((int(each["before"], 16), int(each["after"], 16)))
        repeats.ends_of_arrays.append(len(repeats.labels))

    def _add(self, event: dict[str, Any]) -> None:
        details = event["args"]
        stack = tuple(map(str, details["stack"]))
        kernel, kind = str(details.get("kernel", "")), str(details.get("kind", ""))
        if kind and kind not in KINDS:
            raise BadUsage(f"{self.path}: no operation is of the kind {kind!r}")
        place = Place(int(event["pid"]), str(event["name"]), stack, kernel, kind)
        repeats = self.places[place]
        self.lengths[place.rank] += 1
        step = Step(self.lengths[place.rank], place, len(repeats.numbers))
        repeats.causes = repeats.causes or list(map(_cause, details.get("causes", [])))
        repeats.numbers.append(step.number)
        repeats.outputs.append(hash(details["checksum"]))
        repeats.inputs.append(hash(details.get("input")))
        repeats.arguments.append(hash(details.get("arguments")))
        self._add_arrays(repeats, details.get("arrays", []))
        if details.get("is_partial"):
            self.partial.append(step)
        if details["nans_after"] > details["nans_before"]:
            self.first_nans.setdefault(place.rank, step)


def _content(path: Path) -> bytearray:
    """A pipe has no size until it is read."""
    size = path.stat().st_size
    content = bytearray()
    with path.open("rb") as file:
        while size <= MOST_BYTES and (piece := file.read(PIECE_BYTES)):
            content += piece
            size = len(content)
    if size > MOST_BYTES:
        raise BadUsage(f"{path}: a trace may have at most 1 GB")
    return content


def read(path: Path, keeps_contents: bool = False) -> Trace:
    trace = Trace(path, keeps_contents)
    no_trace = f"{path}: this is no trace from `shakedown check --trace`"
    try:
        document = json.loads(_content(path), object_hook=trace.take)
        trace.version = document["format_version"]
        if trace.version not in range(1, FORMAT_VERSION + 1):
            raise BadUsage(f"{path}: its format is not of version 1 to {FORMAT_VERSION}")
        if any(left_over is not None for left_over in document["traceEvents"]):
            raise BadUsage(no_trace)
        trace.findings = list(map(_cause, document.get("findings", [])))
        trace.is_cut_short = bool(document.get("is_cut_short"))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise BadUsage(f"{path}: this is not whole JSON: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise BadUsage(no_trace) from error
    if not trace.places:
        raise BadUsage(f"{path}: this trace has no operations")
    return trace
