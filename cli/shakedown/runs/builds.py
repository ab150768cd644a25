"""Reads a CMake build folder, and makes variants of it."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from ..base import locks, processes
from ..base.errors import CannotRun

BUILD_SECONDS = 3600
ENTRY = re.compile(r"^([^#/:\n][^:\n]*):(\w+)=(.*)$", re.MULTILINE)


def cache(build: Path) -> dict[str, tuple[str, str]]:
    """Each entry's type and value; nothing for a bundle or an installation."""
    file = build / "CMakeCache.txt"
    text = file.read_text(errors="replace") if file.is_file() else ""
    return {name: (kind, value) for name, kind, value in ENTRY.findall(text)}


def is_optimised(build: Path) -> bool:
    """By the flags in its cache. Where there is none, as in a bundle, it is taken to be."""
    entries = {name: value for name, (_, value) in cache(build).items()}
    build_type = entries.get("CMAKE_BUILD_TYPE", "").upper()
    if build_type != "DEBUG":  # with no type, the project's own files may choose one
        return True
    names = re.compile(r"CMAKE_\w+_FLAGS(_DEBUG)?")
    flags = " ".join(value for name, value in entries.items() if names.fullmatch(name))
    return re.search(r"-O(?!0)", flags) is not None


def _cmake(*arguments: str) -> None:
    finished = processes.run(["cmake", *arguments], BUILD_SECONDS)
    if finished.status != 0:
        last_lines = "\n".join(finished.output.strip().splitlines()[-8:])
        print(last_lines, file=sys.stderr)
        raise CannotRun("its build failed")


def configure_variant(build: Path, name: str, changes: dict[str, str]) -> Path:
    """A subfolder that is configured alike, but for `changes`."""
    entries = cache(build)
    _, source = entries.get("CMAKE_HOME_DIRECTORY", ("", ""))
    if not source or not Path(source).is_dir():
        raise CannotRun(f"there is no source to build from; name a build with --{name}-dir")

    options = [
        f"-D{key}:{kind}={value}"
        for key, (kind, value) in entries.items()
        if kind not in ("INTERNAL", "STATIC") and key not in changes
    ]
    options += [f"-D{key}={value}" for key, value in changes.items()]
    folder = build / "triage" / name
    with locks.holding(folder, wait=True):
        _cmake("-S", source, "-B", str(folder), "-G", entries["CMAKE_GENERATOR"][1], *options)
    return folder


def make(folder: Path, *goals: str) -> None:
    print(f"Building in {folder}...", file=sys.stderr, flush=True)
    cores = str(len(os.sched_getaffinity(0)))
    targets = ["--target", *goals] if goals else []
    with locks.holding(folder, wait=True):
        _cmake("--build", str(folder), "--parallel", cores, *targets)
