"""Takes one needed thing out of a correct script: for good, or for one late turn of its loop."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import steps
from .dice import Dice
from .fault import Fault, Kind
from .model import TURN_OF_A_LAPSE, Model
from .steps import Lapse, Map, Script, Step

WEAKER = {"tofrom": ("to", "from"), "to": ("alloc",), "from": ("alloc",)}


@dataclass(frozen=True)
class Planted:
    script: Script
    missing: str  # "wait", "depend", "update" or "map type"
    fault: Fault


def _weaker_maps(item: Map) -> list[Map]:
    return [replace(item, kind=kind) for kind in WEAKER.get(item.kind, ())]


def _with_weaker_map(step: Step) -> Iterator[Step]:
    if isinstance(step, (steps.Enter, steps.Exit)) and step.map.kind == "tofrom":
        yield replace(step, map=replace(step.map, kind="alloc"))
    elif isinstance(step, steps.Region):
        yield from (replace(step, target=item) for item in _weaker_maps(step.target))
        if step.source:
            yield from (replace(step, source=item) for item in _weaker_maps(step.source))
    elif isinstance(step, steps.Data):
        for old in step.maps:
            for new in _weaker_maps(old):
                yield replace(step, maps=tuple(new if item is old else item for item in step.maps))


def _replacements(step: Step) -> Iterator[tuple[str, tuple[Step, ...]]]:
    if isinstance(step, steps.WAITS):
        yield "wait", ()
    if isinstance(step, (steps.Update, steps.Transfer)):
        yield "update", ()
    if isinstance(step, steps.TIMED):
        for removed in step.timing.depends:
            yield "depend", (steps.with_depend_replaced(step, removed),)
    for weaker in _with_weaker_map(step):
        yield "map type", (weaker,)


def _moves_data(script: Script, step: Step) -> bool:
    if isinstance(step, steps.End):
        return any(isinstance(s, steps.Data) and s.label == step.label for s in script.steps)
    return isinstance(step, (steps.Enter, steps.Exit, steps.Data))


def _is_settled_by_counting(script: Script, fault: Fault) -> bool:
    """The runtime counts references one at a time, so two maps may do as well in either order."""
    first, *between, second = script.steps[fault.earlier : fault.later + 1]
    maps = [step for step in (first, second) if _moves_data(script, step)]
    regions = [step for step in (first, second) if isinstance(step, steps.Region)]
    if not maps or len(maps) + len(regions) < 2:
        return False
    before, after = script.steps[: fault.earlier], script.steps[fault.later + 1 :]
    return any(
        Model(replace(script, steps=(*before, *swapped, *after)), in_turn=True).fault is None
        for swapped in ((*between, second, first), (second, first, *between))
    )


def _overlaps_its_writer(model: Model, fault: Fault) -> bool:
    """Correct programs too use one copy while the other is being written."""
    pair = (Kind.UNORDERED, fault.earlier, fault.later)
    return any((other.kind, other.earlier, other.later) == pair for other in model.memory.faults)


def _is_among_host_code(script: Script, fault: Fault) -> bool:
    """That is for Archer to find."""
    pair = script.steps[fault.earlier : fault.earlier + 1] + script.steps[fault.later :][:1]
    return len(pair) == 2 and all(isinstance(step, (steps.Fill, steps.Check)) for step in pair)


def _is_real(model: Model, fault: Fault) -> bool:
    if fault.kind == Kind.RACE and _is_among_host_code(model.script, fault):
        return False
    if fault.kind == Kind.RACE:
        return fault.earlier >= fault.later or not _is_settled_by_counting(model.script, fault)
    if fault.kind == Kind.STALE:
        return not _overlaps_its_writer(model, fault)
    return fault.kind == Kind.UNSET


def _for_good(script: Script) -> Iterator[Planted]:
    for position, step in enumerate(script.steps):
        for missing, others in _replacements(step):
            before, after = script.steps[:position], script.steps[position + 1 :]
            faulty = replace(script, steps=(*before, *others, *after))
            model = Model(faulty)
            if model.fault and _is_real(model, model.fault):
                yield Planted(faulty, missing, model.fault)


def _lapses(position: int, step: Step, turn: int) -> Iterator[tuple[str, Lapse]]:
    """Only what leaves every construct on its own line, as a new line would draw the eye."""
    if isinstance(step, steps.WAITS):
        yield "wait", Lapse(position, turn)
    if isinstance(step, (steps.Update, steps.Transfer)):
        yield "update", Lapse(position, turn)
    if isinstance(step, steps.TIMED):
        yield from (("depend", Lapse(position, turn, depend)) for depend in step.timing.depends)


def _may_be_meant(model: Model, fault: Fault) -> bool:
    """Correct programs too go back to the device's old values, with a download."""
    part = fault.part
    is_stale = fault.kind == Kind.STALE
    return part is not None and is_stale and (part.array, part.start) in model.memory.rolled_back


def _for_one_turn(script: Script, turn: int) -> Iterator[Planted]:
    for position, step in enumerate(script.steps):
        for missing, lapse in _lapses(position, step, turn):
            model = Model(replace(script, lapse=lapse))
            # What would show only after the loop, the later turns may have mended.
            fault = model.fault if model.turn >= TURN_OF_A_LAPSE else None
            if fault and _is_real(model, fault) and not _may_be_meant(model, fault):
                yield Planted(model.script, missing, fault)


def plant(dice: Dice, script: Script) -> Planted | None:
    loop = next((step for step in script.steps if isinstance(step, steps.Repeat)), None)
    if loop:
        options = _for_one_turn(script, dice.between(loop.turns * 2 // 3, loop.turns - 2))
    else:
        options = _for_good(script)
    found: dict[str, list[Planted]] = {}
    for planted in options:
        found.setdefault(planted.missing, []).append(planted)
    return dice.pick(dice.pick(list(found.values()))) if found else None
