"""Tells a race in the state of LLVM's device runtime from one in a team's variables.

Both are in shared memory, where a module keeps no names, and the runtime's code is inlined. It
races as it first allocates a state for each thread: for a task, or a schedule that is not static.
"""

from __future__ import annotations

import re
from pathlib import Path

from ..base import source_lines
from .logs import Party
from .stacks import Stacks

DOUBT = "This may be a race within LLVM's runtime, and not the program's."
DIRECTIVE = re.compile(r"\s*#\s*pragma\s+omp\b")


def _is_a_statement(store: Party, stacks: Stacks) -> bool:
    frame = stacks.call(store.site).inside[0]
    text = source_lines.read(Path(frame.file), frame.line) if frame.line else None
    return bool(text and not DIRECTIVE.match(text))


def may_be_runtimes(store: Party, stacks: Stacks) -> bool:
    """For a race in shared memory."""
    place = store.site.instruction
    if place is None or not store.site.kernel.startswith("__omp_offloading_"):
        return False
    code = stacks.code_at(place).instructions.values()
    may_allocate = not code or any("`(malloc)" in each.operands for each in code)
    return may_allocate and not _is_a_statement(store, stacks)
