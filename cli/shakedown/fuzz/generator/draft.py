"""A script in the making, which puts the waits and updates that a new step needs before it."""

from __future__ import annotations

from dataclasses import replace

from . import steps
from .dice import Dice
from .fault import Fault, Kind
from .model import Model
from .steps import Depend, Part, Script, Step, Timing

MOST_REPAIRS = 4


class Draft:
    def __init__(self, dice: Dice, script: Script, with_tasks: bool) -> None:
        self.dice = dice
        self.script = script
        self.with_tasks = with_tasks
        self.model = Model(script)

    def add(self, step: Step, patience: int = MOST_REPAIRS) -> bool:
        """Returns False, and changes nothing, if the step can't be made right."""
        before = self.script, self.model
        for _ in range(patience):
            script = replace(self.script, steps=(*self.script.steps, step))
            model = Model(script)
            if model.fault is None:
                self.script, self.model = script, model
                return True
            repair = self._repair(model, model.fault, step)
            if repair is None or not self.add(repair, patience - 1):
                break
        self.script, self.model = before
        return False

    def finish(self) -> bool:
        """Waits for what is still running, and then drops each wait that others made needless."""
        while fault := self.model.final_fault():
            wait = self._wait_for(fault.earlier, None) if fault.kind is Kind.UNORDERED else None
            if wait is None or not self.add(wait):
                return False
        for position in reversed(range(len(self.script.steps))):
            kept = self.script.steps
            if isinstance(kept[position], steps.WAITS):
                shorter = replace(self.script, steps=kept[:position] + kept[position + 1 :])
                if (model := Model(shorter)).final_fault() is None:
                    self.script, self.model = shorter, model
        return True

    def timing(self, written: list[str], read: list[str]) -> Timing:
        dice = self.dice
        if not self.with_tasks or dice.chance(0.2):
            return steps.AT_ONCE
        depends = [Depend(array, dice.pick(("inout", "out"))) for array in written]
        depends += [Depend(array, "in") for array in read]
        nowait = dice.chance(0.85) or not self.model.may_await_depends
        return Timing(nowait, tuple(depends) if dice.chance(0.8) else ())

    def _repair(self, model: Model, fault: Fault, step: Step) -> Step | None:
        if fault.kind in (Kind.RACE, Kind.UNORDERED):
            return self._wait_for(fault.earlier, step)
        if fault.part is None:
            return None
        array = fault.part.array
        pages = [f.part.start for f in model.memory.faults if f.part and f.part.array == array]
        part = Part(array, min(pages), max(pages) + 1)
        if model.storage[array] == "pinned" and self.dice.chance(0.7):
            return steps.Transfer(part, fault.on_host, self.dice.between(0, steps.STREAMS - 1))
        present = self.dice.chance(0.05)
        return steps.Update(part, fault.on_host, present, self.timing([array], []))

    def _wait_for(self, position: int, waiter: Step | None) -> Step | None:
        pending = self.script.steps[position]
        if isinstance(pending, steps.Message):
            return steps.MessageWait(pending.label)
        if isinstance(pending, (steps.Call, steps.Transfer)):
            if isinstance(waiter, (steps.Call, steps.Transfer)) and self.dice.chance(0.7):
                return steps.EventWait(waiter.stream, pending.stream)
            return steps.DeviceWait() if self.dice.chance(0.1) else steps.StreamWait(pending.stream)
        if isinstance(pending, steps.TIMED) and pending.timing.nowait:
            depends = tuple(Depend(depend.array) for depend in pending.timing.depends[:1])
            is_selective = self.dice.chance(0.4) and self.model.may_await_depends
            return steps.TaskWait(depends if is_selective else ())
        return None
