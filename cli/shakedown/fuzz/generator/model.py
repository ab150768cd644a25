"""Runs a script on paper. That gives its answers, or else its first fault.

A script passes only if it reads nothing old or unset and has no race, whether or not the device
shares the host's storage.
"""

from __future__ import annotations

from dataclasses import replace

from . import steadiness, steps
from .fault import Fault, Kind
from .memory import DEVICE, GROUP, HOST, ZEROS, Memory, Values, total
from .order import Order
from .steps import Map, Part, Script, Step

STRUCTURES = ("member", "mapper")
ALL_MOMENTS = -1
TURN_OF_A_LAPSE = steps.FEWEST_TURNS - 2  # stands for any late one but the last


def _added(*terms: Values, constant: int = 0) -> Values:
    return tuple(sum(column) + constant for column in zip(*terms))


def _transformed(values: Values) -> Values:
    """Transforms of two complex numbers, which only add and subtract."""
    result: list[int] = []
    for first in (0, GROUP):
        a, b, c, d = values[first : first + GROUP]
        result += [a + c, b + d, a - c, b - d]
    return tuple(result)


class Model:
    def __init__(self, script: Script, in_turn: bool = False) -> None:
        self.script = script
        self.in_turn = in_turn  # each step is over before the next, so there is no race
        self.storage = {array.name: array.storage for array in script.arrays}
        self.memory = Memory()
        self.order = Order()
        self.blocks: list[tuple[int, steps.Step]] = []
        self.answers: dict[int, int] = {}
        self.growths: dict[int, int] = {}  # of the answers in a loop
        self.taken: list[int] = []  # the position at each moment
        self.turn = 0  # of the loop; a fault leaves it where it was
        self.checked_writers: set[int] = set()
        self.length = len(script.steps)
        self._take_all(range(self.length))
        self.fault = min(self.memory.faults, key=lambda fault: fault.kind, default=None)

    @property
    def in_team(self) -> bool:
        return any(isinstance(opener, steps.Team) for _, opener in self.blocks)

    @property
    def loop(self) -> steps.Repeat | None:
        return next((step for _, step in self.blocks if isinstance(step, steps.Repeat)), None)

    @property
    def may_await_depends(self) -> bool:
        return self.loop is None or self.loop.awaits_depends

    def final_fault(self) -> Fault | None:
        """By its end, a script must have finished and unmapped everything."""
        if self.fault:
            return self.fault
        left = [position for position, _ in self.blocks]
        left += [mapping.creator for mapping in self.memory.mappings.values()]
        if left:
            return Fault(Kind.INVALID, left[-1], self.length)
        known = self.order.main.known
        pending = [place for moment, place in enumerate(self.taken) if not known >> moment & 1]
        return Fault(Kind.UNORDERED, pending[-1], self.length) if pending else None

    def _is_in_place(self, step: Step, previous: Step) -> bool:
        opener = self.blocks[-1][1] if self.blocks else None
        if isinstance(step, steps.End):
            is_empty_team = isinstance(opener, steps.Team) and previous is opener
            closes = isinstance(opener, steps.OPENERS) and opener.label == step.label
            return closes and not is_empty_team
        if isinstance(step, steps.Section) != isinstance(opener, steps.Team):
            return False
        if isinstance(step, steps.MessageWait) and step.label not in self.order.requests:
            return False
        if isinstance(step, steps.Repeat):
            return not (self.in_team or self.loop)
        if steps.awaits_depends(step) and not self.may_await_depends:
            return False
        return not (self.in_team and isinstance(step, (steps.Team, *steps.OF_CUDA, *steps.OF_MPI)))

    def _has_its_arrays(self, step: Step) -> bool:
        arrays = steps.arrays_of(step)
        named = arrays + [depend.array for depend in steps.depends_of(step)]
        if len({*arrays}) < len(arrays) or not self.storage.keys() >= {*named}:
            return False
        # Copies of a structure would race with any use of its pointer.
        is_alone = not self.in_team and getattr(step, "timing", steps.AT_ONCE) == steps.AT_ONCE
        return is_alone or not any(self.storage[name] in STRUCTURES for name in named)

    def _take_all(self, positions: range) -> None:
        lapse = self.script.lapse
        for position in positions:
            step = self.script.steps[position]
            if lapse and (lapse.position, TURN_OF_A_LAPSE) == (position, self.turn):
                if lapse.depend is None:
                    continue
                step = steps.with_depend_replaced(step, lapse.depend)
            self._take(position, step, self.script.steps[position - 1])
            if self.memory.faults:
                return

    def _take_other_turns(self, start: int, end: int, loop: steps.Repeat) -> None:
        snapshots = []
        for turn in range(1, steps.FEWEST_TURNS):
            self.turn = turn
            self._take_all(range(start + 1, end))
            if self.memory.faults:
                return
            snapshots.append(steadiness.Snapshot(self.memory))
        self.turn = 0
        growth = steadiness.steady_growth(*snapshots)
        if growth is None:
            self.memory.faults.append(Fault(Kind.INVALID, start, start))
        else:
            steadiness.skip_turns(self.memory, growth, loop.turns - steps.FEWEST_TURNS)

    def _take(self, position: int, step: Step, previous: Step) -> None:
        memory = self.memory
        memory.position, memory.moment = position, len(self.taken)
        self.taken.append(position)
        if not memory.require(self._is_in_place(step, previous) and self._has_its_arrays(step)):
            return
        opener = None
        if isinstance(step, steps.OPENERS):
            self.blocks.append((position, step))
            self.order.open(step)
        elif isinstance(step, steps.End):
            start, opener = self.blocks.pop()
            self.order.close(opener)
        finished = self.order.start(step, memory.moment)
        memory.finished = ALL_MOMENTS if self.in_turn else finished
        if isinstance(opener, steps.Repeat):
            self._take_other_turns(start, position, opener)
        if isinstance(opener, steps.Data):
            for item in opener.maps:
                memory.leave(item, lasts=True)
        self._move(step)
        self._compute(step)

    def _require_spelling(self, item: Map) -> None:
        """A mapper maps its whole array, and hands on no modifier."""
        if self.storage[item.part.array] == "mapper":
            self.memory.require(item == Map(Part(item.part.array), item.kind))

    def _require_address(self, part: Part) -> None:
        if self.memory.require_mapped(part):
            mapped, storage = self.memory.mappings[part.array].part, self.storage[part.array]
            self.memory.require(storage not in STRUCTURES and mapped.start == 0)
            self.memory.require(storage != "static" or mapped == Part(part.array))

    def _move(self, step: Step) -> None:
        memory = self.memory
        if isinstance(step, (steps.Data, steps.Enter)):
            items = step.maps if isinstance(step, steps.Data) else (step.map,)
            memory.require(bool(items))
            for item in items:
                self._require_spelling(item)
                memory.enter(item, lasts=True)
        elif isinstance(step, steps.Exit):
            self._require_spelling(step.map)
            memory.require(step.map.part.array in memory.mappings or not step.map.present)
            memory.leave(step.map, lasts=True)
        elif isinstance(step, steps.Update):
            self._require_spelling(Map(step.part, present=step.present))
            is_absent = memory.look_up(step.part.array) is None and not step.present
            if not is_absent and memory.require_mapped(step.part):
                memory.copy(step.part, step.download)
        elif isinstance(step, steps.Transfer):
            memory.require(self.storage[step.part.array] == "pinned")
            self._require_address(step.part)
            memory.copy(step.part, step.download)

    def _compute(self, step: Step) -> None:
        memory = self.memory
        if isinstance(step, steps.Fill):
            first = step.constant + self.turn
            values = tuple(range(first, first + 2 * GROUP))
            memory.write(step.part, HOST, lambda _: values)
        elif isinstance(step, steps.Check):
            self._check(step.part)
        elif isinstance(step, steps.Region):
            self._region(step)
        elif isinstance(step, steps.Call):
            self._call(step)
        elif isinstance(step, steps.Message):
            source = step.source
            memory.write(step.target, HOST, lambda page: memory.read(source, page, HOST))

    def _check(self, part: Part) -> None:
        memory, position = self.memory, self.memory.position
        answer = sum(total(memory.read(part.array, page, HOST), page) for page in part.pages)
        first = self.answers.setdefault(position, answer)
        if self.turn == 1:
            self.growths[position] = answer - first
        if not memory.faults:  # or else they are why the answer is off
            memory.require(answer == first + self.turn * self.growths.get(position, 0))
        self.checked_writers |= {
            memory.copies[part.array, page, HOST].writer for page in part.pages
        }

    def with_answer(self, position: int, step: Step) -> Step:
        if not isinstance(step, steps.Check):
            return step
        return replace(step, answer=self.answers[position], growth=self.growths.get(position, 0))

    def _own_map(self, item: Map, step: steps.Region) -> Map | None:
        """What the region maps for this item, if it doesn't just find it present."""
        array = item.part.array
        if item.kind not in ("implicit", "address"):
            self._require_spelling(item)
            return item
        self.memory.require(not (item.always or item.present))
        if item.kind == "address":
            self.memory.require(step.timing == steps.AT_ONCE)
            self._require_address(item.part)
        elif self.storage[array] in ("static", "mapper") and array not in self.memory.mappings:
            return Map(Part(array))
        else:
            self.memory.require_mapped(item.part)
        return None

    def _region(self, step: steps.Region) -> None:
        memory, written = self.memory, step.written
        memory.require(written.start < written.end)
        own_maps = [own for item in step.maps if (own := self._own_map(item, step))]
        for item in own_maps:
            memory.enter(item, lasts=False)
        read = [step.source.part.array] if step.source else []
        read += [written.array] if step.accumulate else []

        def compute(page: int) -> Values:
            terms = [memory.read(array, page, DEVICE) for array in read]
            return _added(ZEROS, *terms, constant=step.constant)

        memory.write(written, DEVICE, compute)
        for item in own_maps:
            memory.leave(item, lasts=False)

    def _call(self, step: steps.Call) -> None:
        self._require_address(step.target)
        self._require_address(replace(step.target, array=step.source))

        def compute(page: int) -> Values:
            values = self.memory.read(step.source, page, DEVICE)
            if step.routine == "axpy":
                return _added(values, values, self.memory.read(step.target.array, page, DEVICE))
            return _transformed(values) if step.routine == "fft" else values

        self.memory.write(step.target, DEVICE, compute)


def legal(script: Script) -> Script:
    """Drops the steps that the model refuses and the arrays left unused, and fills in answers."""
    while fault := (model := Model(script)).final_fault():
        culprit = fault.later if fault.later < len(script.steps) else fault.earlier
        script = replace(script, steps=script.steps[:culprit] + script.steps[culprit + 1 :])

    used = {array for step in script.steps for array in steps.arrays_of(step)}
    used |= {depend.array for step in script.steps for depend in steps.depends_of(step)}
    return Script(
        arrays=tuple(array for array in script.arrays if array.name in used),
        steps=tuple(
            model.with_answer(position, step) for position, step in enumerate(script.steps)
        ),
        interop=script.interop and any(isinstance(step, steps.OF_CUDA) for step in script.steps),
    )
