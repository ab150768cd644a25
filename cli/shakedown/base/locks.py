"""Keeps two commands from working in one folder at once."""

from __future__ import annotations

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from .errors import CannotRun


@contextlib.contextmanager
def holding(folder: Path, wait: bool = False) -> Iterator[None]:
    """Makes the folder. The lock ends with the process, so a killed command leaves it free."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotRun(
                f"{folder} is in use by another command. Wait for it, or name another folder."
            ) from None
        yield
