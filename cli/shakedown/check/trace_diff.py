"""Says where two traces part."""

from __future__ import annotations

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import BadUsage
from ..base.text import counted, plain
from .traces import FORMAT_VERSION

MOST_BYTES = 1 << 30
PIECE_BYTES = 1 << 20


class Place(NamedTuple):
    """Operations match by place and repeat, so two runs' threads may interleave differently."""

    rank: int
    name: str
    stack: tuple[str, ...]


class Step(NamedTuple):
    number: int  # within its rank
    place: Place
    repeat: int  # from 0


@dataclass
class Repeats:
    """A place's operations, in 16 bytes each, since a trace may have millions."""

    numbers: array[int] = field(default_factory=lambda: array("q"))
    checksum_hashes: array[int] = field(default_factory=lambda: array("q"))


class Trace:
    def __init__(self) -> None:
        self.places: dict[Place, Repeats] = defaultdict(Repeats)
        self.lengths: Counter[int] = Counter()  # by rank
        self.first_nans: dict[int, Step] = {}  # likewise

    def take(self, parsed: dict[str, Any]) -> dict[str, Any] | None:
        """Gets each JSON object as it is parsed, so that the parser keeps no event."""
        if "ph" not in parsed:
            return parsed
        if parsed["ph"] == "X":
            self._add(parsed)
        return None

    def _add(self, event: dict[str, Any]) -> None:
        details = event["args"]
        place = Place(int(event["pid"]), str(event["name"]), tuple(map(str, details["stack"])))
        repeats = self.places[place]
        self.lengths[place.rank] += 1
        step = Step(self.lengths[place.rank], place, len(repeats.numbers))
        repeats.numbers.append(step.number)
        repeats.checksum_hashes.append(hash(details["checksum"]))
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


def _read(path: Path) -> Trace:
    trace = Trace()
    no_trace = f"{path}: this is no trace from `shakedown check --trace`"
    try:
        document = json.loads(_content(path), object_hook=trace.take)
        if document["format_version"] != FORMAT_VERSION:
            raise BadUsage(f"{path}: its format is not version {FORMAT_VERSION}")
        if any(left_over is not None for left_over in document["traceEvents"]):
            raise BadUsage(no_trace)
    except (ValueError, RecursionError) as error:
        raise BadUsage(f"{path}: this is not whole JSON: {error}") from error
    except (KeyError, TypeError, OverflowError) as error:
        raise BadUsage(no_trace) from error
    if not trace.places:
        raise BadUsage(f"{path}: this trace has no operations")
    return trace


def _differing(own: Trace, other: Trace) -> Iterator[Step]:
    """Each place's first operation whose output differs."""
    for place, repeats in own.places.items():
        theirs = other.places.get(place, Repeats())
        for repeat, (one, two) in enumerate(zip(repeats.checksum_hashes, theirs.checksum_hashes)):
            if one != two:
                yield Step(repeats.numbers[repeat], place, repeat)
                break


def _unmatched(own: Trace, other: Trace) -> Iterator[Step]:
    """Each place's first operation that the other trace lacks."""
    for place, repeats in own.places.items():
        matched = len(other.places.get(place, Repeats()).numbers)
        if matched < len(repeats.numbers):
            yield Step(repeats.numbers[matched], place, matched)


def _show(heading: str, steps: list[Step]) -> bool:
    """A difference spreads between ranks, so the one that comes soonest in its rank is shown."""
    if steps:
        number, place, repeat = min(steps)
        where = f"operation {number:,} of rank {place.rank}, call {repeat + 1:,} from here"
        stack = [f"      {frame}" for frame in place.stack]
        print(plain("\n".join([f"{heading}: {place.name} ({where})", *stack])))
    return bool(steps)


def diff(first_path: Path, second_path: Path) -> int:
    first, second = _read(first_path), _read(second_path)
    found = _show("The first output that differs", list(_differing(first, second)))
    if not found:
        for path, own, other in ((first_path, first, second), (second_path, second, first)):
            alone = list(_unmatched(own, other))
            found |= _show(f"The first operation that only {path} has", alone)
    if not found:
        print(f"The traces agree, in {counted(sum(first.lengths.values()), 'operation')}.")
    for path, trace in ((first_path, first), (second_path, second)):
        found |= _show(f"The first NaN in {path}", list(trace.first_nans.values()))
    return int(found)
