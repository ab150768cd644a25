"""Reads the lines of the user's sources that findings point at."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, int, int]


def _stamp(file: Path) -> Stamp:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


@functools.lru_cache(maxsize=1024)
def _lines_of(file: Path, _version: frozenset[Stamp]) -> list[str]:
    return file.read_text(encoding="utf-8-sig", errors="replace").split("\n")


def read(file: Path, number: int, binaries: Iterable[Path] = ()) -> str | None:
    """None if the file can't be read, and empty past its end.

    Line numbers come from the `binaries` that were built from the file. So its text is kept until
    one of them changes, even if it is edited meanwhile.
    """
    if not os.access(file, os.R_OK) or not file.is_file():
        return None
    witnesses = [binary for binary in binaries if binary.is_file()] or [file]
    lines = _lines_of(file.resolve(), frozenset(map(_stamp, witnesses)))
    return "".join(lines[number - 1 : number])
