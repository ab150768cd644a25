"""Whether two threads or tasks may have kept an order that the library can't see.

Where one's work was over before the other's began, a flag, an atomic, a pipe or the like may have
kept them apart, or they may have taken turns with their thread's own memory. Either leaves a trace
in the machine code that leads to the operations. Without one, the race is certain.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

from .logs import Occurrence, Site
from .machine_code import Function, Instruction, Module, UnreadableError
from .polling import polling_loops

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

RECEIVES = re.compile(
    r"(__(isoc\d+_)?)?(p?readv?2?|recv(from|m?msg)?|accept4?|connect|p?poll|p?select|epoll_p?wait2?|"
    r"eventfd_read|fread|fget(s|c)|getc(har)?|getline|getdelim|v?f?scanf|f?open(at)?|f?access(at)?|"
    r"[fl]?x?stat(at|x)?|readdir|flock|lockf|fcntl|wait(pid|id|3|4)?|system|pclose|sem(timed)?op|"
    r"msgrcv|mq_(timed)?receive|sig(timed)?wait(info)?|sigsuspend|pause|syscall|aio_\w+)"
    r"(64)?(_unlocked)?(_chk|_2)?|__kmpc_(flush|atomic_\w+_(rd|cpt|swp)\w*)|__atomic_\w+|"
    r"_gfortran_(st_(read|inquire|open)|execute_command_line\w*)|"
    r"_ZNSi\w+|_ZSt(7getline|rs)\w+|_ZN\w*(futex|basic_[if]+stream|basic_filebuf|filesystem)\w+"
)
LOADS_ATOMICALLY = re.compile(r"_ZNV?KSt\d+_*atomic\w*(4load|cv)\w+")  # where it isn't inlined
ASKS_FOR_THREAD = re.compile(
    r"omp_get_(ancestor_)?thread_num_?|pthread_(self|getspecific)|thrd_current|tss_get|gettid|"
    r"__tls_get_addr|__kmpc_(threadprivate\w*|task_reduction_get_th_data)|GOMP_task_reduction_remap"
)
STARTS_BESIDE = re.compile(
    r"(pthread|thrd)_create|_ZNSt6thread15_M_start_thread\w+|__kmpc_omp_task_alloc|"
    r"GOMP_task(loop(_ull)?)?"
)
STARTS_TEAM = re.compile(r"__kmpc_fork_\w+|GOMP_(parallel\w*|teams_reg)")
STARTS_CONSTRUCT = re.compile(r"__kmpc_omp_target_task_alloc|GOMP_target_ext")
# What the library sees into, what runs on a device, and what only computes.
CUDA_FUNCTION = re.compile(r"_*(libcudart|cudart|cu(da|blas|fft|solver|sparse|rand)?[A-Z])")
KNOWN_FUNCTION = re.compile(rf"{CUDA_FUNCTION.pattern}|__(omp_offloading|[a-z]+san)_")
KNOWN_IMPORT = re.compile(r"nccl|nvtx|P?MPI_|p?mpi_|omp_|__kmpc_|__tgt_|cblas_|[sdcz][a-z0-9]+_$")
COMBINES_NUMBERS = re.compile(r"v?(add|sub|mul|div|max|min|u?comi|fmadd\d+)[sp][sd]")
MAIN_STARTER = "__libc_start_main"


class Effect(Flag):
    NONE = 0
    WAITS = auto()
    STARTS = auto()  # a thread or a task, which may outlive the call
    ASKS = auto()  # which thread this is, or for that thread's own memory


def _is_acquiring(code: list[Instruction], position: int) -> bool:
    """A fence, or an atomic update whose result is used for more than a sum of real numbers."""
    step = code[position]
    if step.mnemonic in ("mfence", "pause"):
        return True
    if step.mnemonic.startswith("xchg"):
        return any("(" in operand for operand in step.operands)
    if not step.is_locked:
        return False
    if step.mnemonic.startswith("cmpxchg"):
        before = code[max(position - 12, 0) : position]
        return not any(COMBINES_NUMBERS.fullmatch(other.mnemonic) for other in before)
    is_fence = step.mnemonic.startswith("or") and "%rsp" in step.operands[-1]
    is_tested = any(
        other.is_branch or other.mnemonic.startswith(("set", "cmov"))
        for other in code[position + 1 : position + 2]
    )
    return is_fence or is_tested or step.mnemonic.startswith(("xadd", "bt"))


def _effect_of_import(module: Module, name: str) -> Effect:
    if STARTS_BESIDE.fullmatch(name):
        return Effect.STARTS
    if ASKS_FOR_THREAD.fullmatch(name):
        return Effect.ASKS
    is_known = name in module.versioned_imports or KNOWN_IMPORT.match(name)
    if RECEIVES.fullmatch(name) or not (is_known or KNOWN_FUNCTION.match(name)):
        return Effect.WAITS  # another library of the program's may do anything
    return Effect.NONE


class _Summary:
    """What each of a function's instructions does itself, and which functions it makes run."""

    def __init__(self, module: Module, start: int) -> None:
        self.module = module
        self.start = start
        self.function = module.function(start)
        self.effects: dict[int, Effect] = {}
        self.runs: dict[int, list[int]] = {}
        if not KNOWN_FUNCTION.match(self.function.name):
            self._read()

    def _named_function(self, step: Instruction) -> int | None:
        is_start = step.named is not None and self.module.start_of(step.named) == step.named
        is_plain = not step.imported and not KNOWN_FUNCTION.match(step.symbol)
        return step.named if is_start and is_plain and step.named != self.start else None

    def _callee(self, step: Instruction) -> Function | None:
        start = self._named_function(step) if step.is_call else None
        return self.module.function(start) if start is not None else None

    def _effect(self, position: int) -> Effect:
        step = self.function.code[position]
        if step.imported:
            return _effect_of_import(self.module, step.imported)
        if _is_acquiring(self.function.code, position) or LOADS_ATOMICALLY.match(step.symbol):
            return Effect.WAITS
        # The stack protector's word is thread-local too.
        is_own = any(word.startswith("%fs:") and word != "%fs:0x28" for word in step.operands)
        return Effect.ASKS if is_own else Effect.NONE

    def _thread_bodies(self, position: int) -> list[int]:
        """std::thread runs the third function of a table. The code before the call names the
        table, or its first function, which comes after two words."""
        before = self.function.code[:position]
        tables = {step.named for step in before if step.mnemonic in ("lea", "mov", "movq")}
        places = [at + offset for at in tables if at and at > self.start for offset in (16, 32)]
        bodies = map(self.module.pointer_at, sorted(places))
        return [body for body in bodies if self.module.start_of(body) == body]

    def _read(self) -> None:
        polling = polling_loops(self.function, self._callee)
        taken: list[int] = []  # functions whose addresses may be meant for the next call
        for position, step in enumerate(self.function.code):
            waits = Effect.WAITS if position in polling else Effect.NONE
            self.effects[position] = self._effect(position) | waits
            named = self._named_function(step)
            if named is not None and (step.is_call or step.is_jump):
                self.runs[position] = [named]
            elif named is not None:
                taken.append(named)
            elif STARTS_BESIDE.fullmatch(step.imported) or STARTS_TEAM.fullmatch(step.imported):
                taken += self._thread_bodies(position) if "St6thread" in step.imported else []
                self.runs[position], taken = taken, []
            elif STARTS_CONSTRUCT.fullmatch(step.imported):
                taken = []


@dataclass
class _Frame:
    summary: _Summary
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
        self._summaries: dict[tuple[Module, int], _Summary] = {}

    def doubt(self, occurrence: Occurrence) -> str:
        """Why a race that the library calls certain is only possible, if it is."""
        if not occurrence.unless or occurrence.earlier is None:
            return ""
        later, earlier = occurrence.later.site, occurrence.earlier.site
        try:
            if occurrence.unless & UNLESS_MEMORY_IS_OWN and all(map(self._asks, (later, earlier))):
                return MAY_BE_OWN
            waited = any(map(self._may_have_waited, _with_creators(later)))
            return MAY_WAIT if waited or self._lost_frame_may_have_waited(later, earlier) else ""
        except UnreadableError:
            self.was_unreadable = True
            return MAY_WAIT

    def _summary(self, module: Module, start: int) -> _Summary:
        if (module, start) not in self._summaries:
            self._summaries[module, start] = _Summary(module, start)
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

    def _has(self, effect: Effect, summary: _Summary, positions: set[int]) -> bool:
        """Whether those instructions have it, or anything that they make run."""
        if any(effect in summary.effects.get(position, Effect.NONE) for position in positions):
            return True
        starts = [start for at in sorted(positions) for start in summary.runs.get(at, [])]
        starts = list(dict.fromkeys(starts))
        for start in starts:
            callee = self._summary(summary.module, start)
            if len(starts) > MOST_FUNCTIONS or any(
                effect in own for own in callee.effects.values()
            ):
                return True
            called = {other for others in callee.runs.values() for other in others}
            starts += sorted(called.difference(starts))
        return False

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
        """Only the task's own code counts, and not that of the tasks below it on the stack."""
        for depth, frame in enumerate(self._frames(site)):
            if depth > 0 and frame.call.imported:
                break
            if self._has(Effect.ASKS, frame.summary, frame.path):
                return True
        creations = self._frames(site.creator)[:1] if site.creator else []
        return any(self._has(Effect.ASKS, frame.summary, {frame.position}) for frame in creations)


def _with_creators(site: Site | None) -> Iterator[Site]:
    while site is not None:
        yield site
        site = site.creator
