"""Arms a plain run so that it leaves word of where it crashed or hung, at no cost until then.

The driver dumps a kernel's state, and the checker's library logs the host's stacks. It checks
nothing meanwhile, as there is no dump while the Sanitizer API is attached.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import time
from dataclasses import dataclass, field
from pathlib import Path

from ..base import process_tree
from ..check import core_dump, host_threads, kernel_threads, launch, logs
from ..check.explanation import Explanation
from ..check.logs import Process
from ..check.stacks import Stacks

ARMING = "CUDA_ENABLE_COREDUMP_ON_EXCEPTION"
# With skip_abort, the driver may swallow the crash, and the program then passes.
LEFT_OUT = ("global_memory", "shared_memory", "local_memory", "constbank_memory")
MOST_DUMPS = 8
STACK_SECONDS = 0.5
DUMP_SECONDS = 60
POLL_SECONDS = 0.05
# glibc has a function for it only from 2.30 on.
SYS_TGKILL = {"x86_64": 234, "ppc64le": 250}.get(os.uname().machine, 131)


@dataclass
class PostMortem:
    explanations: list[Explanation] = field(default_factory=list)
    stacks: Stacks = field(default_factory=lambda: Stacks([]))
    waiting_grids: frozenset[tuple[int, int]] = frozenset()  # by rank; all their threads only wait


def variables(folder: Path) -> dict[str, str]:
    armed = launch.variables_for_stacks(folder)
    if armed and ARMING not in os.environ:
        escaped = str(folder).replace("%", "%%")
        armed[ARMING] = "1"
        armed["CUDA_COREDUMP_FILE"] = f"{escaped}/%p.core"
        armed["CUDA_COREDUMP_GENERATION_FLAGS"] = ",".join(f"skip_{part}" for part in LEFT_OUT)
        armed["CUDA_COREDUMP_PIPE"] = f"{escaped}/%p.pipe"
        with contextlib.suppress(OSError):  # CUDA doesn't start where it can't make its pipe
            os.mkfifo(folder / "trial")
            armed["CUDA_ENABLE_USER_TRIGGERED_COREDUMP"] = "1"
    return armed


def _ask_for_stacks(pid: int) -> None:
    """The signal would end a process that doesn't have the library."""
    with contextlib.suppress(OSError):
        if launch.LIBRARY.encode() in Path(f"/proc/{pid}/maps").read_bytes():
            for thread in Path(f"/proc/{pid}/task").iterdir():
                ctypes.CDLL(None).syscall(SYS_TGKILL, pid, int(thread.name), signal.SIGRTMAX)


def _triggers_dump(pipe: Path) -> bool:
    try:
        descriptor = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    with contextlib.suppress(OSError), os.fdopen(descriptor, "wb") as file:
        file.write(b"1")
    return True


def take(folder: Path, pids: list[int]) -> None:
    """For a run that has reached its limit. It can't go on afterwards."""
    pipes = {pid: pipe for pid in pids if (pipe := folder / f"{pid}.pipe").exists()}
    # A launcher has nothing to tell, and would end the other ranks as soon as one has dumped.
    launchers = {process_tree.parent_of(pid) for pid in pids} & set(pids) - set(pipes)
    for pid in pids:
        if pid not in launchers or _uses_runtime(pid):
            _ask_for_stacks(pid)
    time.sleep(STACK_SECONDS)
    if pipes:
        process_tree.kill(launchers, signal.SIGSTOP)
    dumping = [pid for pid in list(pipes)[:MOST_DUMPS] if _triggers_dump(pipes[pid])]
    deadline = time.monotonic() + DUMP_SECONDS
    while any(map(process_tree.is_running, dumping)) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


def _uses_runtime(pid: int) -> bool:
    """Shells and launchers have one thread or no OpenMP, and a rank may well have a child."""
    with contextlib.suppress(OSError):
        maps = Path(f"/proc/{pid}/maps").read_bytes()
        return any(name in maps for name in (b"/libmpi", b"/libomp", b"/libgomp"))
    return False


def _pid_of(process: Process) -> str:
    return process.log.stem.rpartition(".")[2]


def read(folder: Path, has_hung: bool) -> PostMortem:
    processes = logs.read(folder)
    stacks = Stacks(site for process in processes for site in process.sites.values())
    ranks = {_pid_of(process): process.rank for process in processes}
    paths = sorted(folder.glob("*.core"))
    dumps = [
        (ranks.get(p.stem, 0), dump) for p in paths[:MOST_DUMPS] if (dump := core_dump.read(p))
    ]
    found = [kernel_threads.crash(dump, stacks, rank) for rank, dump in dumps if dump.exception]
    # The driver aborts the process that it has dumped.
    others = [each for each in processes if _pid_of(each) not in {path.stem for path in paths}]
    if not has_hung:
        found += map(host_threads.explain_crash, host_threads.crashes(others, stacks))
    if not has_hung or found:
        return PostMortem(found, stacks)

    hang = host_threads.explain_hang(host_threads.hangs(processes, stacks))
    waiting: set[tuple[int, int]] = set()
    for rank, dump in reversed(dumps):
        if groups := kernel_threads.groups(dump, stacks):
            owner = f"Rank {rank}'s GPU" if len(hang.ranks) > 1 else "The GPU"
            hang.sides[:0] = [(f"{owner} has {group.side[0]}", group.call) for group in groups]
            hang.repair = kernel_threads.repair_of_hang(groups)
            waiting |= {(rank, grid) for grid in dump.grids if kernel_threads.only_wait(groups)}
    return PostMortem([hang] if hang.sides else [], stacks, frozenset(waiting))
