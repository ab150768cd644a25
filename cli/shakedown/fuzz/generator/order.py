"""Which steps of a script happen before which. A set of steps is a bit mask of their moments."""

from __future__ import annotations

from dataclasses import dataclass, field

from . import steps
from .steps import Depend, Step


@dataclass
class Task:
    finished: int  # what is over once it is
    depends: tuple[Depend, ...]


@dataclass
class Thread:
    known: int = 0
    children: list[Task] = field(default_factory=list)

    def join(self, first_child: int = 0) -> None:
        for child in self.children[first_child:]:
            self.known |= child.finished

    def after(self, depends: tuple[Depend, ...]) -> int:
        before = self.known
        for child in self.children:
            if any(_conflict(one, other) for one in depends for other in child.depends):
                before |= child.finished
        return before


def _conflict(one: Depend, other: Depend) -> bool:
    return one.array == other.array and not one.kind == other.kind == "in"


class Order:
    def __init__(self) -> None:
        self.main = self.thread = Thread()
        self.streams = [0] * steps.STREAMS
        self.requests: dict[int, int] = {}
        self.first_child_of_group: dict[int, int] = {}
        self.sections = 0  # what the team's closing barrier waits for

    def _wait(self, step: Step) -> None:
        thread = self.thread
        if isinstance(step, steps.TaskWait) and not step.depends:
            thread.join()
        elif isinstance(step, steps.StreamWait):
            thread.known |= self.streams[step.stream]
        elif isinstance(step, steps.DeviceWait):
            for queued in self.streams:
                thread.known |= queued
        elif isinstance(step, steps.EventWait):
            self.streams[step.waiter] |= self.streams[step.stream]
        elif isinstance(step, steps.MessageWait):
            thread.known |= self.requests.pop(step.label)

    def open(self, step: Step) -> None:
        if isinstance(step, steps.TaskGroup):
            self.first_child_of_group[step.label] = len(self.thread.children)
        elif isinstance(step, steps.Section):
            self.thread = Thread(self.main.known)

    def close(self, opener: Step) -> None:
        if isinstance(opener, steps.TaskGroup):
            self.thread.join(self.first_child_of_group[opener.label])
        elif isinstance(opener, steps.Section):
            self.thread.join()
            self.sections |= self.thread.known
            self.thread = self.main
        elif isinstance(opener, steps.Team):
            self.main.known |= self.sections

    def start(self, step: Step, moment: int) -> int:
        """Returns what is over by the time that the step is, itself included."""
        self._wait(step)
        finished = self.thread.after(steps.depends_of(step)) | 1 << moment
        if isinstance(step, steps.TIMED) and step.timing.nowait:
            self.thread.children.append(Task(finished, step.timing.depends))
        elif isinstance(step, (steps.Call, steps.Transfer)):
            finished |= self.streams[step.stream]
            self.streams[step.stream] = finished
        elif isinstance(step, steps.Message) and step.nonblocking:
            self.requests[step.label] = finished
        else:
            self.thread.known = finished
        return finished
