"""Words the first NaN as a finding."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from . import frameworks, models, value_flow, wording
from .finding import Buffer, Bytes, Finding, with_thread
from .first_nan import Nan, Search
from .kernel_code import Instruction
from .logs import Process
from .nan_log import Seen
from .stacks import Call, Stacks

MOST_OTHER_WAYS = 3


def _is_users(instruction: Instruction) -> bool:
    return any(not frameworks.of_file(file) for file, _ in instruction.lines)


def _around(way: Instruction, inputs: list[Instruction], nan: Nan) -> list[Instruction]:
    """Clang doesn't record who called a header's function. The call lies between these two."""
    if _is_users(way) or not way.lines:
        return [way]
    giving = [each for each in inputs if each.offset < way.offset and _is_users(each)][-1:]
    taking = [each for each in nan.origins if each.offset > way.offset and _is_users(each)][:1]
    return giving + taking or [way]


def _ways(nan: Nan, search: Search) -> list[Call]:
    """One for each line whose arithmetic can make a NaN."""
    place = search.place_of(nan.store) if nan.store else None
    code = search.code_of(nan.store) if nan.store else None
    if place is None or code is None:
        return []
    found: dict[str, Call] = {}
    for words, way in value_flow.ways_to_nan(nan.origins):
        inputs = code[0].inputs(way)
        places = [replace(place, offset=each.offset) for each in _around(way, inputs, nan)]
        frames = dict.fromkeys(f for each in places for f in search.stacks.kernel_frames(each))
        is_between = len(places) > 1 and len(frames) > 1
        words += ", called in or between these lines," if is_between else ""
        call = Call(words, (), inside=search.stacks.own_frames(list(frames)))
        found.setdefault(call.inside[0].place, call)
        if len(found) > MOST_OTHER_WAYS:
            break
    return list(found.values())


def _cause(nan: Nan) -> str:
    if nan.source is None:
        return "first-nan:infinity" if nan.is_from_infinity else "first-nan"
    if nan.is_from_unset:
        return "first-nan:unset"
    is_upload = nan.source.operation.kind == "upload" and nan.source.seen is Seen.AFTER
    return "first-nan:upload" if is_upload else "first-nan:read"


def _earlier(nan: Nan, search: Search, ways: list[Call]) -> tuple[Call | None, str]:
    sites, source = search.process.sites, nan.source
    if source is None:
        return (ways[0], "can make a NaN") if ways else (None, "")
    name = source.buffer.name or "a buffer"
    if nan.is_from_unset and source.buffer.site in sites:
        return search.stacks.call(sites[source.buffer.site]), f"leaves {name} unset"
    verb = "reads a NaN from" if source.seen is Seen.LOADED else "puts a NaN into"
    return search.stacks.call(sites[source.site]), f"{verb} {name}"


def _finding(nan: Nan, search: Search) -> Finding:
    sites, stacks, sighting = search.process.sites, search.stacks, nan.sighting
    call = stacks.call(sites[(nan.store or sighting).site])
    if nan.store and nan.store.seen is not Seen.FIRST_STORE:
        call = with_thread(call, nan.store.thread)
    ways = _ways(nan, search)
    earlier, did = _earlier(nan, search, ways)
    own_words = models.repair(_cause(nan), models.of([call], search.process.uses_openmp))
    repair = wording.repair(_cause(nan), "", "", is_region=False, in_own_model=own_words)
    if nan.source is None and ways[1:]:
        others = [f"{way.operation.partition(',')[0]} at {way.inside[0].place}" for way in ways[1:]]
        repair += f" It may also have come from {', or '.join(others)}."
    operation, buffer = sighting.operation, sighting.buffer
    element = sighting.offset // nan.real_bytes
    when = f"its call {operation.repeat:,} from here"
    if operation.launch:
        when = f"launch {operation.launch:,} ({when})"
    origin = stacks.call(sites[buffer.site]) if buffer.site in sites else None
    return Finding(
        kind="first-nan",
        certain=nan.is_certain,
        title=wording.title(_cause(nan), "", 0),
        call=call,
        does=f"stores a NaN in element {element:,}, in {when}",
        earlier=earlier,
        did=did,
        buffer=Buffer(buffer.name, buffer.size, origin) if origin else None,
        repair=repair,
        operand="",
        earlier_operand="",
        bytes=Bytes(element * nan.real_bytes, (element + 1) * nan.real_bytes),
        count=1,
        ranks=[search.process.rank],
        launch=operation.launch,
        element=element,
    )


def in_order(process: Process, stacks: Stacks) -> Iterator[Finding]:
    search = Search(process, stacks)
    return (_finding(nan, search) for nan in search.roots())
