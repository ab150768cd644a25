"""Chooses the files that a check writes, and sees that they replace nothing of value."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..base.errors import BadUsage

# A launcher's names for the rank and for their number.
LAUNCHERS = {
    "PMI_RANK": "PMI_SIZE",
    "OMPI_COMM_WORLD_RANK": "OMPI_COMM_WORLD_SIZE",
    "SLURM_PROCID": "SLURM_STEP_NUM_TASKS",
}
PROGRAM_STARTS = (b"\x7fELF", b"#!")


def own_path(path: Path | None) -> Path | None:
    """Where each rank runs its own `shakedown check`, each needs its own file."""
    if path is None:
        return None
    for rank, size in LAUNCHERS.items():
        if rank in os.environ and os.environ.get(size, "1") != "1":
            path = path.with_name(f"{path.stem}.rank{os.environ[rank]}{path.suffix}")
            break
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadUsage(f"{path} can't be written")
    return path


def _is_same_file(output: Path, name: str | Path) -> bool:
    """Any word of a command may come here, so this uses only functions that take any text."""
    if os.access(name, os.F_OK) and output.exists():
        return output.is_file() and output.samefile(name)  # a device or a pipe can be shared
    return os.path.realpath(output) == os.path.realpath(name)


def _is_program(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4).startswith(PROGRAM_STARTS)


def _files_named_by(command: Sequence[str]) -> Iterator[str]:
    yield shutil.which(command[0]) or command[0]
    for word in command[1:]:
        yield from (word, word.partition("=")[2])


def refuse_clashes(
    outputs: dict[str, Path | None], suppressions: Sequence[Path], command: Sequence[str]
) -> None:
    """`outputs` has each option's file."""
    taken: list[tuple[str | Path, str]] = [(path, "a suppression file") for path in suppressions]
    taken += [(name, "a file that the command names") for name in _files_named_by(command)]
    for option, path in outputs.items():
        if path is None:
            continue
        # A wrapper script may run a program that the command doesn't name.
        if _is_program(path):
            raise BadUsage(f"{path}: {option} would overwrite a program")
        for name, role in taken:
            if _is_same_file(path, name):
                raise BadUsage(f"{path}: {option} would overwrite {role}")
        taken.append((path, f"the file of {option}"))
