"""Whether two threads or tasks may have kept an order that the library can't see.

Where one's work was over before the other's began, a flag, an atomic, a pipe or the like may have
kept them apart, or they may have taken turns with their thread's own memory. Either leaves a trace
in the machine code that leads to the operations. Without one, the race is certain.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from .code_effects import CUDA_FUNCTION, STARTS_TEAM, Effect, Summary, sets_global, tests_global
from .logs import Occurrence, Site
from .machine_code import Instruction, Module, UnreadableError

# A bit of a finding's `unless`, from checker/analyses/findings.h.
UNLESS_MEMORY_IS_OWN = 2

# Code that is larger than this is taken to have a wait somewhere.
MOST_FUNCTIONS = 500

MAY_WAIT = "None is needed if a flag, an atomic, a pipe or the like orders the two."
MAY_BE_OWN = "None is needed if the memory belongs to the one thread that ran both tasks."
UNREADABLE = (
    "Two threads or tasks may race, and their code could not be read to tell. That needs an x86-64 "
    "program, and binutils' objdump on the path."
)

MAIN_STARTER = "__libc_start_main"

Use = Callable[[list[Instruction], int], bool]


class _TooLargeError(Exception):
    pass


@dataclass
class _Frame:
    summary: Summary
    position: int  # of its call
    path: set[int]  # what can have run in it

    @property
    def call(self) -> Instruction:
        return self.summary.function.code[self.position]


def _is_team(step: Instruction) -> bool:
    return STARTS_TEAM.fullmatch(step.imported) is not None


class UnseenOrder:
    def __init__(self) -> None:
        self.was_unreadable = False
        self._modules: dict[str, Module] = {}
        self._summaries: dict[tuple[Module, int], Summary] = {}

    def doubt(self, occurrence: Occurrence) -> str:
        """Why a race that the library calls certain is only possible, if it is."""
        if not occurrence.unless or occurrence.earlier is None:
            return ""
        later, earlier = occurrence.later.site, occurrence.earlier.site
        try:
            if occurrence.unless & UNLESS_MEMORY_IS_OWN and all(map(self._asks, (later, earlier))):
                return MAY_BE_OWN
            may_wait = (
                any(map(self._may_have_waited, _with_creators(later)))
                or self._lost_frame_may_have_waited(later, earlier)
                or self._tests_a_flag(later, earlier)
            )
            return MAY_WAIT if may_wait else ""
        except _TooLargeError:
            return MAY_WAIT
        except UnreadableError:
            self.was_unreadable = True
            return MAY_WAIT

    def _summary(self, module: Module, start: int) -> Summary:
        if (module, start) not in self._summaries:
            self._summaries[module, start] = Summary(module, start)
        return self._summaries[module, start]

    def _frames(self, site: Site) -> list[_Frame]:
        """The innermost comes first."""
        frames: list[_Frame] = []
        for file, address in site.addresses:
            if re.search(r"/lib(std)?c\+\+[^/]*$", file):  # it only starts threads
                continue
            if file not in self._modules:
                self._modules[file] = Module(file)
            start = self._modules[file].start_of(address)
            if start is None:
                raise UnreadableError
            summary = self._summary(self._modules[file], start)
            if CUDA_FUNCTION.match(summary.function.name):
                frames.clear()
                continue
            position = summary.function.position_of(address)
            frame = _Frame(summary, position, summary.function.leading_to(position))
            # The callee counts whole if no frame stands for it, as after a call in tail position.
            if not frames or frame.call.named != frames[-1].summary.start:
                frame.path.add(position)
            frames.append(frame)
        return frames

    def _run_by(self, summary: Summary, positions: set[int]) -> Iterator[tuple[Summary, set[int]]]:
        """Those instructions, and the functions that they make run."""
        yield summary, positions
        starts = sorted({start for at in positions for start in summary.runs.get(at, [])})
        for start in starts:
            if len(starts) > MOST_FUNCTIONS:
                raise _TooLargeError
            callee = self._summary(summary.module, start)
            yield callee, set(callee.effects)
            called = {other for others in callee.runs.values() for other in others}
            starts += sorted(called.difference(starts))

    def _has(self, effect: Effect, summary: Summary, positions: set[int]) -> bool:
        return any(
            effect in part.effects.get(position, Effect.NONE)
            for part, own in self._run_by(summary, positions)
            for position in own
        )

    def _variables(self, frame: _Frame, positions: set[int], use: Use) -> set[tuple[Module, int]]:
        return {
            (part.module, address)
            for part, own in self._run_by(frame.summary, positions)
            for position in own
            if (address := part.function.code[position].named) and use(part.function.code, position)
        }

    def _tests_a_flag(self, later: Site, earlier: Site) -> bool:
        """One test is enough, with no loop, of a global that the other side sets afterwards."""
        tested = set[tuple[Module, int]]()
        for frame in self._own_frames(later):
            tested |= self._variables(frame, frame.path, tests_global)
        for frame in self._own_frames(earlier) if tested else []:
            rest = frame.summary.function.following(frame.call.successors)
            if tested & self._variables(frame, rest, sets_global):
                return True
        return False

    def _own_frames(self, site: Site) -> list[_Frame]:
        """Those of the task itself, and not of the tasks below it on the stack."""
        frames = self._frames(site)
        return frames[:1] + list(takewhile(lambda frame: not frame.call.imported, frames[1:]))

    def _may_have_waited(self, site: Site) -> bool:
        """What the main thread did before it started anything doesn't count, nor do the teams that
        have ended since."""
        frames = self._frames(site)
        has_company = True
        for frame in reversed(frames):
            summary, counted = frame.summary, frame.path
            if not has_company:
                others = [at for at in frame.path if not _is_team(summary.function.code[at])]
                starts = [at for at in others if self._has(Effect.STARTS, summary, {at})]
                counted = frame.path & (summary.function.following(starts) | {frame.position})
                has_company = bool(starts) or _is_team(frame.call)
            if self._has(Effect.WAITS, summary, counted):
                return True
            has_company &= frame.call.imported != MAIN_STARTER
        # Then the other thread was started in a way that doesn't show.
        return not has_company and any(self._has(Effect.WAITS, f.summary, f.path) for f in frames)

    def _lost_frame_may_have_waited(self, later: Site, earlier: Site) -> bool:
        """A function that was called through a pointer leaves no trace if it ends in a call. The
        stack from which it started the other thread may show it."""
        own = self._frames(later)
        on_stack = {frame.summary for frame in own}
        calls = [frame.call for frame in own if frame.call.is_through_pointer]
        for site in _with_creators(earlier.creator):
            frames = self._frames(site)
            for inner, outer in zip(frames, frames[1:]):
                is_lost = inner.summary not in on_stack and any(outer.call is c for c in calls)
                rest = inner.summary.function.following([inner.position])
                if is_lost and self._has(Effect.WAITS, inner.summary, rest):
                    return True
        return False

    def _asks(self, site: Site) -> bool:
        if any(self._has(Effect.ASKS, f.summary, f.path) for f in self._own_frames(site)):
            return True
        creations = self._frames(site.creator)[:1] if site.creator else []
        return any(self._has(Effect.ASKS, frame.summary, {frame.position}) for frame in creations)


def _with_creators(site: Site | None) -> Iterator[Site]:
    while site is not None:
        yield site
        site = site.creator
