"""Turns addresses into functions and source lines, with binutils' addr2line."""

from __future__ import annotations

import itertools
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import data_flow, frameworks
from .disassembly import Disassembler
from .kernel_code import Function, Instruction, Modules
from .logs import KernelPlace, Site

HOST_CODE = "host code"  # the routine of a site that is a load or a store
NEARBY = range(0, 48, 3)
# What the compilers call a region's code, around the name of its function.
REGION_FUNCTION = re.compile(r"__omp_offloading_\w+?_\w+?_(\w+)_l\d+.*|(.+?)\$_omp_fn\$.*")
SCRIPT_FRAME = re.compile(r'  File "(.*)", line (\d+) in (.*)')
# What the names of OpenMP's runtime stand for.
CONSTRUCTS = {
    r"__kmpc_omp_target_task_alloc": "a nowait construct",
    r"__tgt_target_data_begin.*": "a map",
    r"__tgt_target_data_end.*": "the end of a map",
    r"__tgt_target_data_update.*": "a target update",
    r"__tgt_target.*": "a target region",
    r"GOMP_target_(data.*|enter_exit_data)": "a map",
    r"GOMP_target_end_data": "the end of a map",
    r"GOMP_target_update.*": "a target update",
    r"GOMP_target.*": "a target region",
    r"GOACC_parallel.*": "an OpenACC region",
    r"GOACC_data_start": "an OpenACC data region",
    r"GOACC_data_end": "the end of an OpenACC data region",
    r"GOACC_enter_data": "an OpenACC enter data",
    r"GOACC_exit_data": "an OpenACC exit data",
    r"GOACC_update": "an OpenACC update",
    r"GOACC_wait": "an OpenACC wait",
    r"__kmpc_omp_(taskwait.*|wait_deps)": "a wait for tasks",
    r"__kmpc_(cancel_)?barrier": "an OpenMP barrier",
    r"__kmpc_fork_call": "a parallel region",
}


@dataclass(frozen=True)
class Frame:
    function: str
    file: str  # the module and an offset, without debug information
    line: int | None

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    @property
    def owner(self) -> str:
        if "__device_stub__" in self.function:
            return frameworks.SYSTEM
        # Some lines are given to nvcc's own temporary file.
        has_no_file = self.line is None or self.file.endswith(".cudafe1.cpp")
        by_name = frameworks.of_function(self.function) if has_no_file else ""
        return by_name or frameworks.of_file(self.file)


@dataclass(frozen=True)
class Call:
    operation: str
    stack: tuple[Frame, ...]  # from the user's innermost frame outwards
    kernel: str = ""
    inside: tuple[Frame, ...] = ()  # the kernel, where the instruction is known
    thread: str = ""  # of the kernel, for a fault among its own
    through: tuple[Frame, ...] = ()  # others' frames, between the operation and the stack
    inside_through: tuple[Frame, ...] = ()  # others' frames in the kernel
    framework: str = field(default="", compare=False)  # that the user's line calls
    label: str = field(default="", compare=False)  # the program's name for the kernel
    ranges: tuple[str, ...] = field(default=(), compare=False)  # the outermost first

    @property
    def is_users(self) -> bool:
        return any(not frame.owner for frame in self.inside + self.stack)

    @property
    def users_inside(self) -> tuple[Frame, ...]:
        """A framework's kernel has no line that says more than the user's call of it."""
        is_users = any(not frame.owner for frame in self.inside)
        return self.inside if is_users or not self.is_users else ()

    @property
    def frames(self) -> tuple[Frame, ...]:
        """Those that are worth showing."""
        own = tuple(frame for frame in self.stack if not frame.owner)
        return self.users_inside + (own or self.stack)

    @property
    def all_frames(self) -> tuple[Frame, ...]:
        return self.inside_through + self.inside + self.through + self.stack


def _short(file: str) -> str:
    """Others' files keep the folders that tell whose they are."""
    if frameworks.of_file(file):
        return file
    path = Path(file)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _frame(function: str, place: str, fallback: str) -> Frame:
    match = re.fullmatch(r"(.+):([1-9]\d*)( \(discriminator \d+\))?", place)
    if match is None:
        return Frame(function, fallback, None)
    return Frame(function, _short(match[1]), int(match[2]))


def _look_up(module: str, offsets: list[int]) -> dict[int, list[Frame]]:
    """An address has several frames where functions were inlined."""
    found: dict[int, list[Frame]] = {}
    command = ["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", module]
    output = ""
    if shutil.which(command[0]):
        wanted = "\n".join(map(hex, offsets))
        done = subprocess.run(
            command, input=wanted, capture_output=True, text=True, errors="replace"
        )
        output = done.stdout
    for block in re.split(r"^0x", output, flags=re.MULTILINE)[1:]:
        address, *lines = block.splitlines()
        fallback = f"{Path(module).name}+{int(address, 16):#x}"
        pairs = zip(lines[::2], lines[1::2])
        found[int(address, 16)] = [_frame(name, place, fallback) for name, place in pairs]
    for offset in offsets:
        found.setdefault(offset, [Frame("??", f"{Path(module).name}+{offset:#x}", None)])
    return found


def _look_up_lines(module: str, offsets: list[int], touches: set[int]) -> dict[int, list[Frame]]:
    """An optimiser may leave a load with no line. The instructions after it then tell."""
    nearby = {touch + distance for touch in touches for distance in NEARBY}
    found = _look_up(module, sorted({*offsets, *nearby}))
    for touch in touches:
        candidates = (found[touch + distance] for distance in NEARBY)
        found[touch] = next((frames for frames in candidates if frames[0].line), found[touch])
    return found


def _operation(routine: str) -> str:
    for pattern, words in CONSTRUCTS.items():
        if re.fullmatch(pattern, routine):
            return words
    return re.sub(r"^P(?=MPI_)|(_32|_64|_array)?_h_$|(_v\d+)?(_pt[sd][sz])?$", "", routine)


def _with_construct(stack: list[Frame], construct: str) -> list[Frame]:
    """Frames inside the construct's own function come from the line table's mistakes."""
    match = re.fullmatch(r";(.+);([^;]*);([1-9]\d*);\d+;;", construct)
    if match is None:
        return stack
    file, function, line = match.groups()
    own = next((i for i, frame in enumerate(stack) if frame.function == function), 0)
    return [Frame(function, _short(file), int(line)), *stack[own + 1 :]]


def _demangled(names: set[str]) -> dict[str, str]:
    mangled = sorted(name for name in names if name.startswith("_Z"))
    if not mangled or not shutil.which("c++filt"):
        return {}
    done = subprocess.run(["c++filt"], input="\n".join(mangled), capture_output=True, text=True)
    return dict(zip(mangled, done.stdout.splitlines()))


def _leads_into_cuda(frame: Frame, kernel: str) -> bool:
    """A kernel's name on the host is a function that only launches it."""
    is_runtimes = frame.line is None and frameworks.CUDA_FUNCTION.fullmatch(frame.function)
    return bool(is_runtimes) or frame.function == kernel


def _first_own(stack: list[Frame], kernel: str) -> int:
    """The user's code may be an installed package too."""
    stubs = [i for i, frame in enumerate(stack) if _leads_into_cuda(frame, kernel)]
    outside = list(enumerate(stack))[max(stubs, default=-1) + 1 :]
    for owner in (frameworks.OWN, frameworks.PACKAGE):
        for i, frame in outside:
            if frame.owner == owner:
                return i
    return 0


def _script_frames(lines: list[str]) -> list[Frame]:
    matches = filter(None, map(SCRIPT_FRAME.fullmatch, lines))
    return [Frame(match[3], _short(match[1]), int(match[2])) for match in matches]


def _source_function(name: str) -> str:
    match = REGION_FUNCTION.fullmatch(name)
    return match[1] or match[2] if match else name


def _with_own_line(code: Function, access: Instruction, place: KernelPlace) -> Instruction:
    """An access that Clang has moved out of a loop has the line of the region's directive."""
    match = re.fullmatch(r"__omp_offloading_\w+_l(\d+)", place.function)
    if match is None:
        return access
    candidates = itertools.chain([access], data_flow.relatives(code, access))
    return next((c for c in candidates if c.lines and c.lines[0][1] != int(match[1])), access)


class Stacks:
    def __init__(self, sites: Iterable[Site], disassembler: Disassembler | None = None) -> None:
        offsets = defaultdict(set)
        touches = defaultdict(set)
        kernels = set()
        for site in sites:
            kernels.add(site.kernel)
            for module, offset in [] if _script_frames(site.script) else site.addresses:
                offsets[module].add(offset)
            for module, offset in site.addresses[:1] if site.routine == HOST_CODE else []:
                touches[module].add(offset)
        self.frames = {
            module: _look_up_lines(module, list(offsets[module]), touches[module])
            for module in offsets
        }
        self.kernels = _demangled(kernels)
        self.modules = Modules(disassembler or Disassembler())
        self.calls: dict[int, tuple[Site, Call]] = {}  # each keeps its site, and so its id
        self.files = {
            module: {frame.file for frames in found.values() for frame in frames}
            for module, found in self.frames.items()
        }

    def modules_built_from(self, file: str) -> list[Path]:
        return [Path(module) for module, files in self.files.items() if file in files]

    def _native_frames(self, site: Site) -> list[Frame]:
        stack: list[Frame] = []
        for module, offset in site.addresses:
            for frame in self.frames[module][offset]:
                if frame.function != "_start" and (not stack or frame.place != stack[-1].place):
                    stack.append(frame)
                if frame.function.startswith(".omp_task_entry"):
                    return stack  # what follows is whoever happened to run the task
        return stack

    def code_at(self, place: KernelPlace) -> Function:
        return self.modules.function(place.module, place.function)

    def kernel_frames(self, place: KernelPlace) -> list[Frame]:
        """nvdisasm doesn't name the functions that were inlined."""
        name = _source_function(place.function)
        if name not in self.kernels:
            self.kernels[name] = _demangled({name}).get(name, name)
        name = self.kernels[name]
        code = self.code_at(place)
        instruction = code.instructions.get(place.offset)
        if instruction is None or not instruction.lines:
            return [Frame(name, f"{place.function}+{place.offset:#x}", None)]
        *inlined, (file, line) = _with_own_line(code, instruction, place).lines
        frames = [Frame("an inlined function", _short(file), line) for file, line in inlined]
        frames.append(Frame(name, _short(file), line))
        return frames

    @staticmethod
    def own_frames(frames: list[Frame]) -> tuple[Frame, ...]:
        """Of a kernel's, those that are not a runtime's or a header's, if there are any."""
        return tuple([frame for frame in frames if frame.line and not frame.owner] or frames)

    def call(self, site: Site) -> Call:
        if id(site) not in self.calls:
            self.calls[id(site)] = (site, self._call(site))
        return self.calls[id(site)][1]

    def _call(self, site: Site) -> Call:
        kernel = self.kernels.get(site.kernel, site.kernel)
        stack = _script_frames(site.script) or self._native_frames(site)
        first = _first_own(stack, kernel)
        in_kernel = self.kernel_frames(site.instruction) if site.instruction else []
        inside = self.own_frames(in_kernel)
        called = stack[:first] if any(not frame.owner for frame in stack) else stack
        return Call(
            _operation(site.routine),
            tuple(_with_construct(stack[first:], site.construct)),
            kernel,
            inside,
            through=tuple(stack[:first]),
            inside_through=tuple(frame for frame in in_kernel if frame not in inside),
            framework=frameworks.first_named([frame.owner for frame in reversed(called)]),
            label=site.label,
            ranges=tuple(site.ranges),
        )
