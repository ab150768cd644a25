"""Finds this node's processes, and ends them."""

from __future__ import annotations

import contextlib
import os
import signal
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

ZOMBIE = b"Z"


def _state_and_parent(pid: int) -> tuple[bytes, int]:
    after_name = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2]
    state, parent = after_name.split()[:2]
    return state, int(parent)


def is_running(pid: int) -> bool:
    try:
        state, _ = _state_and_parent(pid)
    except (FileNotFoundError, ProcessLookupError):
        return False
    return state != ZOMBIE


def parent_of(pid: int) -> int:
    """0 for one that has ended."""
    try:
        return _state_and_parent(pid)[1]
    except (FileNotFoundError, ProcessLookupError):
        return 0


def descendants(root: int) -> list[int]:
    children: dict[int, list[int]] = defaultdict(list)
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            _, parent = _state_and_parent(int(entry.name))
            children[parent].append(int(entry.name))
    found = list(children[root])
    for pid in found:
        found += children[pid]
    return found


def kill(pids: Iterable[int], number: int = signal.SIGKILL) -> bool:
    """Whether there was any that this process may kill."""
    killed = False
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)
            killed = True
    return killed
