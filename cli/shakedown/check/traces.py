"""Traces in the JSON form that Perfetto opens, and where two of them part."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import BadUsage
from ..text import counted, plain
from .logs import Process
from .stacks import Stacks

FORMAT_VERSION = 1
MOST_BYTES = 1 << 30
THREAD_TRACKS = 1_000_000  # past those of the streams


def _track(stream: int) -> tuple[int, str]:
    """In a log, -1 stands for the main thread, and lower numbers for the other host threads."""
    if stream < -1:
        thread = -1 - stream
        return THREAD_TRACKS + thread, f"OpenMP, thread {thread}"
    return stream + 1, f"stream {stream}" if stream >= 0 else "OpenMP"


def _name_of_track(rank: int, stream: int) -> list[dict[str, Any]]:
    track, name = _track(stream)
    place = {"ph": "M", "pid": rank, "tid": track}
    return [
        {**place, "name": "process_name", "args": {"name": f"rank {rank}"}},
        {**place, "name": "thread_name", "args": {"name": name}},
    ]


def as_json(processes: list[Process], stacks: Stacks) -> str:
    events: list[dict[str, Any]] = []
    for process in processes:
        for stream in sorted({operation.stream for operation in process.operations}):
            events += _name_of_track(process.rank, stream)
        origin = min((operation.start for operation in process.operations), default=0)
        calls = {id(site): stacks.call(site) for site in process.sites.values()}
        for operation in process.operations:
            call = calls[id(operation.site)]
            details = {
                "stack": [f"{frame.place} in {frame.function}" for frame in call.stack],
                "checksum": operation.checksum,
                "nans_before": operation.nans_before,
                "nans_after": operation.nans_after,
            }
            times = {
                "ts": round(1e6 * (operation.start - origin)),
                "dur": round(1e6 * operation.seconds),
            }
            place = {"pid": process.rank, "tid": _track(operation.stream)[0]}
            events.append({"name": call.operation, "ph": "X", **place, **times, "args": details})
    lines = ",\n".join(map(json.dumps, events))
    # The events come first, as a viewer may stop at a key that it doesn't know.
    return f'{{"traceEvents": [\n{lines}\n], "format_version": {FORMAT_VERSION}}}\n'


@dataclass(frozen=True)
class Step:
    """Steps of two runs match by rank, stack and repeat, so threads may interleave differently."""

    rank: int
    name: str
    stack: tuple[str, ...]
    repeat: int


@dataclass(frozen=True)
class Result:
    number: int  # within its rank
    checksum: str | None
    makes_nan: bool


def _steps(events: list[dict[str, Any]]) -> dict[Step, Result]:
    steps = {}
    repeats: Counter[Step] = Counter()
    numbers: Counter[int] = Counter()
    for event in events:
        if event["ph"] != "X":
            continue
        details = event["args"]
        place = Step(int(event["pid"]), str(event["name"]), tuple(map(str, details["stack"])), 0)
        repeats[place] += 1
        numbers[place.rank] += 1
        step = Step(place.rank, place.name, place.stack, repeats[place])
        makes_nan = details["nans_after"] > details["nans_before"]
        steps[step] = Result(numbers[place.rank], details["checksum"], makes_nan)
    return steps


def _read(path: Path) -> dict[Step, Result]:
    if path.stat().st_size > MOST_BYTES:
        raise BadUsage(f"{path}: a trace may have at most 1 GB")
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] != FORMAT_VERSION:
            raise BadUsage(f"{path}: its format is not version {FORMAT_VERSION}")
        steps = _steps(document["traceEvents"])
    except (ValueError, RecursionError) as error:
        raise BadUsage(f"{path}: this is not whole JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise BadUsage(f"{path}: this is no trace from `shakedown check --trace`") from error
    if not steps:
        raise BadUsage(f"{path}: this trace has no operations")
    return steps


def _show(heading: str, steps: list[tuple[Step, Result]]) -> bool:
    """A difference spreads between ranks, so the one that comes soonest in its rank is shown."""
    if steps:
        step, result = min(steps, key=lambda pair: (pair[1].number, pair[0].rank))
        where = f"operation {result.number:,} of rank {step.rank}, call {step.repeat:,} from here"
        stack = [f"      {frame}" for frame in step.stack]
        print(plain("\n".join([f"{heading}: {step.name} ({where})", *stack])))
    return bool(steps)


def diff(first_path: Path, second_path: Path) -> int:
    first, second = _read(first_path), _read(second_path)
    differing = [
        (step, result)
        for step, result in first.items()
        if step in second and second[step].checksum != result.checksum
    ]
    found = _show("The first output that differs", differing)
    for path, own, other in ((first_path, first, second), (second_path, second, first)):
        if not differing:
            alone = [pair for pair in own.items() if pair[0] not in other]
            found |= _show(f"The first operation that only {path} has", alone)
    if not found:
        print(f"The traces agree, in {counted(len(first), 'operation')}.")
    for path, steps in ((first_path, first), (second_path, second)):
        found |= _show(f"The first NaN in {path}", [p for p in steps.items() if p[1].makes_nan])
    return int(found)
