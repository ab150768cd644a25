"""Writes traces, in the JSON form that Perfetto opens."""

from __future__ import annotations

import base64
import hashlib
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from . import trace_causes
from .logs import Array, Operation, Process
from .outcome import Outcome
from .stacks import Call, Stacks
from .trace_causes import Cause

MOST = sys.float_info.max  # JSON has no infinity
FORMAT_VERSION = 2
LONGEST_KERNEL_NAME = 200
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


def _array(array: Array, stacks: Stacks) -> dict[str, Any]:
    made = stacks.call(array.site).stack[:1] if array.site and not array.name else ()
    return {
        "name": array.name,
        "made_at": made[0].place if made else "",
        "bytes": array.bytes,
        "before": array.before,
        "after": array.after,
    }


def _combined(checksums: list[str]) -> str:
    return hashlib.blake2b("".join(checksums).encode(), digest_size=8).hexdigest()


def _details(operation: Operation, call: Call, stacks: Stacks) -> dict[str, Any]:
    return {
        "stack": trace_causes.spelt(call.stack),
        "kind": operation.kind,
        "kernel": call.kernel[:LONGEST_KERNEL_NAME],
        "input": _combined([*operation.inputs, *(each.before for each in operation.arrays)]),
        "arguments": operation.arguments,
        "checksum": _combined([each.after for each in operation.arrays] or operation.inputs),
        "is_partial": operation.is_partial,
        "nans_before": operation.nans_before,
        "nans_after": operation.nans_after,
        "arrays": [_array(each, stacks) for each in operation.arrays],
    }


def _causes(process: Process, call: Call, stacks: Stacks, outcome: Outcome) -> list[Cause]:
    """A region's kernel has a site of its own, with the same stack."""
    causes = trace_causes.in_findings(call, outcome.findings)
    for number, code in process.code.items():
        launch = stacks.call(process.sites[number])
        if code.instruction and launch.stack == call.stack and call.kernel in ("", launch.kernel):
            return causes + trace_causes.in_code(code.instruction, stacks)
    return causes


def _events(process: Process, stacks: Stacks, outcome: Outcome) -> Iterator[dict[str, Any]]:
    for stream in sorted({operation.stream for operation in process.operations}):
        yield from _name_of_track(process.rank, stream)
    origin = min((operation.start for operation in process.operations), default=0)
    seen: set[int] = set()
    for operation in process.operations:
        call = stacks.call(operation.site)
        details = _details(operation, call, stacks)
        if id(operation.site) not in seen:
            seen.add(id(operation.site))
            details["causes"] = _causes(process, call, stacks, outcome)
        times = {
            "ts": round(1e6 * (operation.start - origin)),
            "dur": round(1e6 * operation.seconds),
        }
        place = {"pid": process.rank, "tid": _track(operation.stream)[0]}
        yield {"name": call.operation, "ph": "X", **place, **times, "args": details}


def _contents(process: Process) -> Iterator[dict[str, Any]]:
    for checksum, contents in process.contents.items():
        figures = [max(-MOST, min(figure, MOST)) for figure in contents.figures]
        entry = {
            "contents_of": checksum,
            "bytes": contents.bytes,
            "real_bytes": contents.real_bytes,
            "nans": contents.nans,
            "sums": figures[::2],
            "magnitudes": figures[1::2],
        }
        if contents.values_at is not None:
            with process.log.with_suffix(".values").open("rb") as file:
                file.seek(contents.values_at)
                entry["values"] = base64.b64encode(
                    zlib.compress(file.read(contents.bytes), 1)
                ).decode()
        yield entry


def _write_list(file: TextIO, entries: Iterable[dict[str, Any]]) -> None:
    file.write("[")
    for number, entry in enumerate(entries):
        file.write((",\n" if number else "\n") + json.dumps(entry))
    file.write("\n]")


def write(path: Path, processes: list[Process], stacks: Stacks, outcome: Outcome) -> None:
    is_cut = any(
        "MOST_TRACED_ARRAYS" in each.ledger or not each.finished
        for each in processes
        if each.operations
    )
    findings = list(filter(None, map(trace_causes.of_finding, outcome.findings)))
    with path.open("w") as file:
        # The events come first, as a viewer may stop at a key that it doesn't know.
        file.write('{"traceEvents": ')
        _write_list(file, (e for each in processes for e in _events(each, stacks, outcome)))
        file.write(', "contents": ')
        _write_list(file, (entry for each in processes for entry in _contents(each)))
        file.write(f', "findings": {json.dumps(findings)}, "is_cut_short": {json.dumps(is_cut)}')
        file.write(f', "format_version": {FORMAT_VERSION}}}\n')
