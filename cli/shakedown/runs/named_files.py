"""The programs and scripts that a target runs, and a stamp that changes when they are rebuilt."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import Path

from ..node import programs
from .targets import Kind, Target

SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".pl", ".jl", ".cmake")
LONGEST_SCRIPT = 1 << 20
NOT_THE_BUILDS = ("CMakeFiles", "Testing", "triage", ".git")
PATH_LIKE = re.compile(r"[\w.+/-]+")


def _is_code(file: Path) -> bool:
    """Other files may be the run's output, which changes without a rebuild."""
    if not os.access(file, os.R_OK) or not file.is_file():
        return False
    is_library = re.search(r"\.so(\.\d+)*$", file.name) is not None
    return is_library or file.suffix in SCRIPT_SUFFIXES or os.access(file, os.X_OK)


def _is_binary(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _code_among(words: Iterable[str], folders: Iterable[Path]) -> set[Path]:
    candidates = {folder / word for folder in folders for word in set(words)}
    return {file.resolve() for file in candidates if _is_code(file)}


@functools.cache
def _named(command: tuple[str, ...], folder: Path) -> frozenset[Path]:
    """What the command names, also within a word as for `sh -c`, and what its scripts name."""
    words = [*command, *(word.partition("=")[2] for word in command)]
    words += PATH_LIKE.findall(" ".join(command))
    on_path = [shutil.which(word) or "" for word in words if "/" not in word]
    files = _code_among([*words, *on_path], [folder])
    for script in [file for file in files if not _is_binary(file)]:
        with script.open(errors="replace") as stream:
            words = PATH_LIKE.findall(stream.read(LONGEST_SCRIPT))
        # What is left of $(dirname "$0")/program starts with a slash.
        files |= _code_among([*words, *(f".{word}" for word in words)], [folder, script.parent])
    return frozenset(files)


@functools.cache
def _holds(file: Path, text: str) -> bool:
    return _is_code(file) and text.encode() in file.read_bytes()


def mention(target: Target, text: str) -> bool:
    in_command = any(text in word for word in target.command)
    return in_command or any(_holds(file, text) for file in _named(target.command, target.folder))


@functools.cache
def _libraries(program: Path, search_path: str | None) -> list[Path]:
    listing = programs.ldd(program, search_path).output
    return [Path(file).resolve() for file in re.findall(r"=> (/.*) \(0x", listing)]


@functools.cache
def _binaries_in(build: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(build):
        subfolders[:] = [name for name in subfolders if name not in NOT_THE_BUILDS]
        files = (Path(folder, name) for name in names)
        found += [file for file in files if _is_code(file) and _is_binary(file)]
    return found


def _all_code(target: Target) -> Iterator[Path]:
    named = _named(target.command, target.folder)
    binaries = [file for file in named if _is_binary(file)]
    yield from named
    for binary in binaries:
        yield from _libraries(binary, target.variables.get("LD_LIBRARY_PATH"))
    # A wrapper may start any of the build's programs.
    build = target.build
    if build and target.kind is Kind.OWN:
        yield from _binaries_in(build / "bin") + _binaries_in(build / "libexec")
    elif build and not any(build in file.parents for file in binaries):
        yield from _binaries_in(build)


@functools.cache
def _size_and_time(file: Path) -> tuple[int, float]:
    status = file.stat()
    return status.st_size, status.st_mtime


def build_stamp(target: Target) -> str:
    """The time of the newest file, and a hash of all sizes and times and the test's properties."""
    facts = sorted((str(file), *_size_and_time(file)) for file in set(_all_code(target)))
    properties = target.test.properties if target.test else {}
    digest = hashlib.sha256(json.dumps([facts, properties]).encode()).hexdigest()[:8]
    newest = datetime.fromtimestamp(max((time for *_, time in facts), default=0), timezone.utc)
    return f"{newest.isoformat(timespec='milliseconds')} {digest}"
