"""Draws the scripts of the `maps`, `tasks` and `interop` families, of their mixture, and of
`timesteps`, which repeats one of those in a loop."""

from __future__ import annotations

import itertools

from . import model, steps
from .dice import Dice
from .draft import Draft
from .steps import PAGES, Array, Map, Part, Script, Step

# How often each kind of step is tried.
MAPS = {"region": 8, "fill": 2, "check": 3, "enter": 3, "exit": 2, "update": 1, "data": 4}
TASKS = {"region": 10, "fill": 2, "check": 3, "enter": 1, "exit": 1, "group": 1, "team": 2}
MESSAGES = {"region": 5, "fill": 1, "check": 2, "message": 4}
LIBRARIES = {**MESSAGES, "message": 2, "call": 9}
CONSTRUCTS = {
    "": 3,
    "teams distribute parallel for": 10,
    "teams distribute": 1,
    "teams loop": 1,
    "parallel for": 2,
}
TURNS = (200, 600)
REPAIRS_BETWEEN_TURNS = 8


class Drawing:
    def __init__(self, dice: Dice, family: str) -> None:
        self.dice = dice
        self.labels = itertools.count()
        with_cuda = family in ("interop", "mixed") and dice.chance(0.75)
        interop = LIBRARIES if with_cuda else MESSAGES
        self.weights = {
            "maps": MAPS,
            "tasks": TASKS,
            "interop": interop,
            "mixed": {**MAPS, **interop, **TASKS},
        }[family]
        self.constructs = CONSTRUCTS
        self.sections = 0.4 if family == "maps" else 0.15
        self.mapped_at_first = {"maps": 0.2, "tasks": 0.7}.get(family, 0.9)

        storages = {"heap": 8, "static": 3, "pinned": 6 if with_cuda else 0}
        storages.update({"member": 4, "mapper": 1} if family == "maps" else {})
        self.names = "abcd"[: dice.between(2, 4 if "team" in self.weights else 3)]
        arrays = tuple(Array(name, dice.weighted(storages)) for name in self.names)
        script = Script(arrays, interop=with_cuda and dice.chance(0.15))
        with_tasks = family in ("tasks", "mixed") or (family == "interop" and dice.chance(0.3))
        self.draft = Draft(dice, script, with_tasks)

    def _part(self, array: str) -> Part:
        mapping = self.draft.model.memory.mappings.get(array)
        part = mapping.part if mapping else Part(array)
        if not self.dice.chance(self.sections):
            return part
        start = self.dice.between(part.start, part.end - 1)
        return Part(array, start, self.dice.between(start + 1, part.end))

    def _map(self, array: str, kinds: tuple[str, ...]) -> Map:
        is_mapped = array in self.draft.model.memory.mappings
        always, present = self.dice.chance(0.15), self.dice.chance(0.05)
        return Map(self._part(array), self.dice.pick(kinds), always, present and is_mapped)

    def _operand(self, array: str, kinds: tuple[str, ...]) -> Map:
        if array in self.draft.model.memory.mappings and self.dice.chance(0.6):
            return Map(self._part(array), "address" if self.dice.chance(0.2) else "implicit")
        return self._map(array, kinds)

    def _region(self, target: str, source: str) -> Step:
        dice = self.dice
        read = [source] if source != target and dice.chance(0.7) else []
        return steps.Region(
            target=self._operand(target, ("tofrom", "tofrom", "tofrom", "from", "to", "alloc")),
            constant=dice.between(1, 9),
            source=self._operand(source, ("to", "to", "to", "tofrom", "alloc")) if read else None,
            accumulate=dice.chance(0.5),
            construct=dice.weighted(self.constructs),
            timing=self.draft.timing([target], read),
        )

    def _step(self, kind: str, array: str, other: str) -> Step:
        dice, part = self.dice, self._part(array)
        if kind == "region":
            return self._region(array, other)
        if kind == "call":
            routine = dice.pick(("memcpy", "copy", "axpy", "axpy", "fft", "fft"))
            return steps.Call(part, other, routine, dice.between(0, steps.STREAMS - 1))
        if kind == "message":
            return steps.Message(next(self.labels), part, other, nonblocking=dice.chance(0.75))
        if kind == "check":
            return steps.Check(part, 0, self.draft.timing([], [array]))
        timing = self.draft.timing([array], [])
        if kind == "fill":
            return steps.Fill(part, dice.between(10, 99), timing)
        if kind == "enter":
            return steps.Enter(self._map(array, ("tofrom", "tofrom", "alloc")), timing)
        if kind == "exit":
            return steps.Exit(self._map(array, ("tofrom", "tofrom", "alloc", "delete")), timing)
        return steps.Update(part, dice.chance(0.5), timing=timing)

    def _block(self, opener: steps.Data | steps.TaskGroup | steps.Section, names: str) -> bool:
        if not self.draft.add(opener):
            return True
        return self._steps(self.dice.between(2, 4), names) and self._close(opener.label)

    def _close(self, label: int) -> bool:
        return self.draft.add(steps.End(label))

    def _team(self) -> bool:
        team = steps.Team(next(self.labels))
        if self.draft.model.in_team:
            return True
        # Threads can't wait for what was started before their team.
        if not (self.draft.add(steps.TaskWait()) and self.draft.add(team)):
            return False
        threads = self.dice.between(1, len(self.names) // 2 + 1)
        shares = [self.names[thread::threads] for thread in range(threads)]
        sections = (self._block(steps.Section(next(self.labels)), share) for share in shares)
        return all(sections) and self._close(team.label)

    def _steps(self, count: int, names: str) -> bool:
        """Returns False if a block could not be closed."""
        dice = self.dice
        for _ in range(count):
            kind = dice.weighted(self.weights)
            array = dice.pick(names)
            other = dice.pick(names.replace(array, "") or names)
            is_whole = True
            if kind not in ("data", "group", "team"):
                self.draft.add(self._step(kind, array, other))
            elif len(self.draft.model.blocks) > 2:
                continue
            elif kind == "team":
                is_whole = self._team()
            elif kind == "group":
                is_whole = self._block(steps.TaskGroup(next(self.labels)), names)
            else:
                arrays = sorted({array, other} if dice.chance(0.5) else {array})
                kinds = ("tofrom", "tofrom", "to", "from", "alloc")
                maps = tuple(self._map(name, kinds) for name in arrays)
                is_whole = self._block(steps.Data(next(self.labels), maps), names)
            if not is_whole:
                return False
        return True

    def _is_computed(self, position: int) -> bool:
        return isinstance(
            self.draft.script.steps[position], (steps.Region, steps.Call, steps.Message)
        )

    def _check(self, array: str) -> None:
        newest = self.draft.model.memory.newest
        pages = [page for page in range(PAGES) if self._is_computed(newest[array, page].writer)]
        if pages:
            self.draft.add(steps.Check(Part(array, pages[0], pages[-1] + 1), 0))

    def _unmap(self, array: str, kinds: tuple[str, ...]) -> bool:
        while mapping := self.draft.model.memory.mappings.get(array):
            item = Map(mapping.part, self.dice.pick(kinds))
            if not self.draft.add(steps.Exit(item, self.draft.timing([array], []))):
                return False
        return True

    def _end(self, array: str) -> bool:
        if self.dice.chance(0.5):
            self._check(array)
            return self._unmap(array, ("alloc", "delete"))
        is_unmapped = self._unmap(array, ("tofrom",))
        self._check(array)
        return is_unmapped

    def _middle(self) -> bool:
        return self._steps(self.dice.between(3, 7), self.names)

    def attempt(self) -> Script | None:
        dice, draft = self.dice, self.draft
        for name in self.names:
            draft.add(steps.Fill(Part(name), dice.between(10, 99)))
            if dice.chance(self.mapped_at_first):
                draft.add(steps.Enter(Map(Part(name), dice.pick(("tofrom", "tofrom", "alloc")))))
        is_whole = self._middle()
        if not (is_whole and all(map(self._end, self.names)) and draft.finish()):
            return None
        if not any(map(self._is_computed, draft.model.checked_writers)):
            return None
        return model.legal(draft.script)


class LoopedDrawing(Drawing):
    """Most arrays stay mapped, so that each turn has the same lines work on the same memory."""

    def __init__(self, dice: Dice, family: str) -> None:
        super().__init__(dice, family)
        self.weights = {**self.weights, "enter": 0, "exit": 0}
        self.mapped_at_first = 0.85
        if dice.chance(0.5):  # so that some are left where threads in a task are steered around
            self.constructs = {"": 1}

    def _middle(self) -> bool:
        draft, start = self.draft, len(self.draft.script.steps)
        awaits_depends = draft.with_tasks and self.dice.chance(0.3)
        loop = steps.Repeat(next(self.labels), self.dice.between(*TURNS), awaits_depends)
        if not (draft.add(loop) and super()._middle()):
            return False
        computes = any(map(self._is_computed, range(start, len(draft.script.steps))))
        return computes and draft.add(steps.End(loop.label), REPAIRS_BETWEEN_TURNS)


def draw(dice: Dice, family: str) -> Script:
    drawing = Drawing
    if family == "timesteps":
        drawing = LoopedDrawing
        family = dice.weighted({"maps": 1, "tasks": 2, "interop": 2, "mixed": 1})
    while (script := drawing(dice, family).attempt()) is None:
        continue
    return script
