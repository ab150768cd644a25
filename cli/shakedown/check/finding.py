"""A finding, as the report and its JSON have it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from .stacks import Call

REGION_KERNEL = re.compile(r"^__omp_offloading_|[$.]_omp_fn[$.]")
LANES = 32


@dataclass
class Buffer:
    name: str
    size: int
    origin: Call


@dataclass
class Bytes:
    """Offsets in the buffer, between which lies all that both operations touch."""

    start: int
    end: int


@dataclass
class Finding:
    kind: str
    certain: bool
    title: str
    call: Call
    does: str
    earlier: Call | None
    did: str
    buffer: Buffer | None
    repair: str
    operand: str  # as the library's manual names it
    earlier_operand: str
    bytes: Bytes | None
    in_shared_memory: bool = False
    count: int = 0
    ranks: list[int] = field(default_factory=list)
    address: int | None = None  # on which a kernel has crashed
    launch: int = 0  # these two are of a first NaN
    element: int | None = None


def with_thread(call: Call, block_and_thread: tuple[int, int]) -> Call:
    block, thread = block_and_thread
    if "$_omp_fn$" in call.kernel:  # GCC's threads are warps
        thread //= LANES
    group = "team" if REGION_KERNEL.search(call.kernel) else "block"
    return replace(call, thread=f"thread {thread:,} of {group} {block:,}")
