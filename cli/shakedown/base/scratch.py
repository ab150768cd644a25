"""Temporary folders. One that a killed command leaves is removed by the next on the same node.

The name tells whose a folder is. A lock wouldn't do, as many shared file systems keep locks to
each node, so that another node's folder would look abandoned.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import re
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import process_tree

PREFIX = ".shakedown-"


@functools.cache
def _node() -> str:
    """The same for two commands only if each can see the other's process."""
    boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    namespace = Path("/proc/self/ns/pid").readlink()
    return hashlib.sha256(f"{socket.gethostname()} {boot} {namespace}".encode()).hexdigest()[:12]


def _is_abandoned(path: Path) -> bool:
    owner = re.fullmatch(rf"{re.escape(PREFIX)}{_node()}-(\d+)-\w{{8}}", path.name)
    if owner is None or path.lstat().st_uid != os.geteuid():
        return False
    return not process_tree.is_running(int(owner[1]))


@functools.cache  # once is enough for a hunt's many runs
def _remove_abandoned() -> None:
    for parent in (Path(), Path(tempfile.gettempdir())):
        for path in parent.glob(f"{PREFIX}*"):
            with contextlib.suppress(OSError):  # another command may be removing it too
                if _is_abandoned(path):
                    shutil.rmtree(path)


@contextlib.contextmanager
def folder(parent: Path | None = None) -> Iterator[Path]:
    """`parent` is the working folder, or None for the system's temporary one."""
    _remove_abandoned()
    pid = Path("/proc/self").readlink()
    with tempfile.TemporaryDirectory(prefix=f"{PREFIX}{_node()}-{pid}-", dir=parent) as name:
        yield Path(name)
