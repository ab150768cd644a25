"""What a function's machine code does that bears on the order of threads and tasks."""

from __future__ import annotations

import re
from enum import Flag, auto
from itertools import takewhile

from .machine_code import Function, Instruction, Module
from .polling import OVERWRITES, polling_loops, registers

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


class Effect(Flag):
    NONE = 0
    WAITS = auto()
    STARTS = auto()  # a thread or a task, which may outlive the call
    ASKS = auto()  # which thread this is, or for that thread's own memory


def _is_result_used(code: list[Instruction], position: int) -> bool:
    """An exchange whose old value nobody reads is only a sequentially consistent store."""
    result = set(registers(code[position].operands[0]))
    for step in code[position + 1 :]:
        overwrites = step.mnemonic.startswith(OVERWRITES)
        *sources, target = step.operands or [""]
        if not overwrites or "(" in target:
            sources.append(target)
        is_cleared = "xor" in step.mnemonic and len(set(step.operands)) == 1
        if result & set(registers(" ".join(sources))):
            return not is_cleared
        if step.is_call or step.is_jump or result & set(registers(target)):
            return False
        if step.mnemonic.startswith("ret"):
            return result == {"a"}
    return False


def _is_acquiring(code: list[Instruction], position: int) -> bool:
    """A fence, or an atomic update whose result is used for more than a sum of real numbers."""
    step = code[position]
    if step.mnemonic in ("mfence", "pause"):
        return True
    if step.mnemonic.startswith("xchg"):
        return any("(" in operand for operand in step.operands) and _is_result_used(code, position)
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


def _uses_of_global(code: list[Instruction], position: int) -> tuple[bool, bool, bool]:
    """Whether the instruction loads a global, stores to it, and is followed by a branch before any
    call. Code that isn't optimised takes its address first, and uses that in what follows."""
    step = code[position]
    if not any("%rip" in operand for operand in step.operands) or step.is_call or step.is_jump:
        return False, False, False
    run = list(takewhile(lambda other: not (other.is_call or other.is_jump), code[position:]))
    decides = any(other.is_branch for other in code[position + len(run) :][:1])
    users, place = (run[1:], r"\(%r[a-d]x\)") if step.mnemonic == "lea" else ([step], r".*%rip.*")
    loads = stores = False
    for user in users:
        *sources, target = user.operands or [""]
        compares = user.mnemonic.startswith(("cmp", "test"))
        is_target = re.fullmatch(place, target) is not None
        is_source = any(re.fullmatch(place, source) for source in sources)
        loads |= (compares and is_target) or (is_source and "mm" not in target)
        stores |= is_target and not compares
    return loads, stores, decides


def tests_global(code: list[Instruction], position: int) -> bool:
    loads, _, decides = _uses_of_global(code, position)
    return loads and decides


def sets_global(code: list[Instruction], position: int) -> bool:
    return _uses_of_global(code, position)[1]


def _effect_of_import(module: Module, name: str) -> Effect:
    if STARTS_BESIDE.fullmatch(name):
        return Effect.STARTS
    if ASKS_FOR_THREAD.fullmatch(name):
        return Effect.ASKS
    is_known = name in module.versioned_imports or KNOWN_IMPORT.match(name)
    if RECEIVES.fullmatch(name) or not (is_known or KNOWN_FUNCTION.match(name)):
        return Effect.WAITS  # another library of the program's may do anything
    return Effect.NONE


class Summary:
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
