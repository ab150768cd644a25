"""Reads the core dumps of NVIDIA's driver, which are ELF files laid out as in cudacoredump.h.

cuda-gdb 13.0 crashes on a dump whose faulting warp has ended, as after a kernel's last store.
"""

from __future__ import annotations

import mmap
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .elf import Elf
from .logs import KernelPlace

CUDA_SECTIONS = 0x80000000
IMAGE, LOADED_IMAGE, CALLERS, PROCESSORS, BLOCKS, WARPS, LANES = (
    CUDA_SECTIONS + number for number in (6, 7, 8, 11, 13, 14, 15)
)
INSTRUCTION_BYTES = 16

# Newer drivers make entries longer, so only their starts are read.
PROCESSOR = struct.Struct("<8xIIQ")  # the exception, whether its pc is known, and that pc
BLOCK = struct.Struct("<Q")  # the grid
WARP = struct.Struct("<Q16xI")  # an exception's pc, and whether that is known
LANE = struct.Struct("<Q24xII")  # the pc, the exception, and the depth of calls
CALLER = struct.Struct("<8xQ")  # a return address

Stack = tuple[int, ...]  # addresses of instructions, the innermost first


@dataclass
class Dump:
    exception: int = 0  # CUDBGException_t
    fault: Stack = ()
    warps: list[Counter[Stack]] = field(default_factory=list)  # each one's threads
    grids: set[int] = field(default_factory=set)
    functions: list[tuple[range, str, Path]] = field(default_factory=list)

    def place_of(self, address: int) -> KernelPlace | None:
        for addresses, name, module in self.functions:
            if address in addresses:
                return KernelPlace(module, name, address - addresses.start)
        return None


def _save_code(elf: Elf, dump: Dump, stem: Path) -> None:
    """A module as it was loaded has the addresses, but older versions of nvdisasm refuse it."""
    originals = {(each.link, each.info): each for _, each in elf.of_type(IMAGE)}
    for number, section in elf.of_type(LOADED_IMAGE):
        module = stem.with_name(f"{stem.name}.{number}.cubin")
        module.write_bytes(elf.bytes_of(originals.get((section.link, section.info), section)))
        image = Elf(elf.bytes_of(section))
        for code in image.sections:
            name = image.name_of(code)
            if name.startswith(".text.") and code.address:
                addresses = range(code.address, code.address + code.size)
                dump.functions.append((addresses, name.removeprefix(".text."), module))


def _read_threads(elf: Elf, dump: Dump) -> None:
    callers: dict[tuple[int, int], Stack] = defaultdict(tuple)
    for _, section in elf.of_type(CALLERS):
        if section.size:
            returns = elf.entries(section, CALLER)
            callers[section.link, section.info] = tuple(
                address - INSTRUCTION_BYTES for (address,) in returns
            )
    for number, section in elf.of_type(LANES):
        threads = Counter[Stack]()
        for lane, (pc, exception, depth) in enumerate(elf.entries(section, LANE)):
            stack = (pc, *callers[number, lane]) if depth else (pc,)
            threads[stack] += 1
            if exception and not dump.exception:
                warps = elf.entries(elf.sections[section.link], WARP)
                error_pc, is_known = warps[section.info]
                dump.exception = exception
                dump.fault = (error_pc, *stack[1:]) if is_known else stack
        dump.warps.append(threads)


def read(path: Path) -> Dump | None:
    """Saves the kernels' code beside the dump. None if the driver has not finished it."""
    dump = Dump()
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            elf = Elf(data)
            _save_code(elf, dump, path)
            _read_threads(elf, dump)
            for _, section in elf.of_type(BLOCKS):
                dump.grids.update(grid for (grid,) in elf.entries(section, BLOCK))
            for _, section in elf.of_type(PROCESSORS):
                for exception, is_known, pc in elf.entries(section, PROCESSOR):
                    if exception and not dump.fault:  # one without the pc may come first
                        dump.exception, dump.fault = exception, (pc,) if is_known else ()
    except (struct.error, ValueError, IndexError):
        return None
    return dump
