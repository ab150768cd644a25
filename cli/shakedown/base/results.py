"""The stored format: JSON Lines, one run a line. docs/hunting.md describes the keys."""

from __future__ import annotations

import functools
import json
import operator
import os
import re
import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict, cast, get_args, get_origin, get_type_hints

from .errors import BadUsage

FORMAT_VERSION = 1
LONGEST_LINE = 1 << 20


class GpuRecord(TypedDict):
    model: str
    uuid: str


class FrameRecord(TypedDict):
    function: str
    file: str
    line: int  # 0 without debug information
    source: str  # the line, without the blanks around it
    column: int  # where that starts


class SideRecord(TypedDict):
    words: str
    stack: list[FrameRecord]


class FindingRecord(TypedDict):
    kind: str
    certain: bool
    title: str
    sides: list[SideRecord]  # one or two, the earlier first; a hang has more
    buffers: list[SideRecord]  # at most one
    repair: str
    count: int
    ranks: list[int]


class CheckRecord(TypedDict):
    offloaded: bool
    obstacles: list[str]
    findings: list[FindingRecord]


class _EveryRecord(TypedDict):
    format_version: int
    id: str
    series: str
    number: int
    test: str
    verdict: str
    accepted: bool
    excuse: str
    reason: str
    seed: str
    settings: dict[str, str]
    contention: int
    started: str
    seconds: float
    node: str
    gpus: list[GpuRecord]
    architecture: str
    compiler: str
    libraries: dict[str, str]
    replay: str
    output: str


class Record(_EveryRecord, total=False):
    build: str
    check: CheckRecord
    post_mortem: list[FindingRecord]


TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_EveryRecord.__annotations__, (str,)),
    **dict.fromkeys(("format_version", "number", "contention"), (int,)),
    **dict.fromkeys(("settings", "libraries"), (dict,)),
    "accepted": (bool,),
    "seconds": (float, int),
    "gpus": (list,),
}


# A million lines are checked much faster by one comparison each than by one for each key.
_values = operator.itemgetter(*TYPES)
_USUAL_TYPES = [types[0] for types in TYPES.values()]


class Writer:
    """Appends to a file of its own, since appends from many nodes to one file can be lost."""

    def __init__(self, folder: Path, suffix: str = ".jsonl") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK | os.X_OK):
            raise BadUsage(f"the folder {folder} can't be written to")
        self.token = secrets.token_hex(6)
        node = re.sub(r"[^\w.-]", "_", socket.gethostname())
        self.path = folder / f"{node}-{time.strftime('%Y%m%d-%H%M%S')}-{self.token}{suffix}"
        self.count = 0

    def next_id(self) -> str:
        self.count += 1
        return f"{self.token}-{self.count}"

    def append(self, record: Record) -> None:
        # Closing is what sends a line to a network file system.
        with self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps(record, separators=(",", ":")) + "\n")


_hints = functools.cache(get_type_hints)


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is list:
        return type(value) is list and all(_fits(item, *get_args(kind)) for item in value)
    if issubclass(kind, dict):
        fields = _hints(kind).items()
        return type(value) is dict and all(_fits(value.get(key), hint) for key, hint in fields)
    return type(value) is kind


def _flaw(value: Any) -> str:
    if type(value) is not dict or "format_version" not in value or "verdict" not in value:
        return "not a record of a run"
    if value["format_version"] != FORMAT_VERSION:
        return f"format version {value['format_version']!r}, which this release can't read"
    if not value.keys() >= TYPES.keys() or list(map(type, _values(value))) != _USUAL_TYPES:
        for key, types in TYPES.items():
            if type(value.get(key)) not in types:
                return f"'{key}' is missing or of the wrong type"
    for gpu in value["gpus"]:
        if type(gpu) is not dict or not type(gpu.get("model")) is type(gpu.get("uuid")) is str:
            return "an entry of 'gpus' lacks its model or UUID"
    for setting in value["settings"].values():
        if type(setting) is not str:
            return "a value in 'settings' is not text"
    if type(value.get("build", "")) is not str:
        return "'build' is not text"
    if "check" in value and not _fits(value["check"], CheckRecord):
        return "a key in 'check' is missing or of the wrong type"
    if "post_mortem" in value and not _fits(value["post_mortem"], list[FindingRecord]):
        return "a key in 'post_mortem' is missing or of the wrong type"
    return ""


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while line := file.readline(LONGEST_LINE):
            yield line
            while len(line) == LONGEST_LINE and not line.endswith("\n"):
                line = file.readline(LONGEST_LINE)


def _read_file(path: Path, miss: Callable[[str], None]) -> Iterator[Record]:
    is_empty = True
    for number, line in enumerate(_lines(path), start=1):
        if line.isspace():
            continue
        is_empty = False
        try:
            value = json.loads(line)
            flaw = _flaw(value)
        except (ValueError, RecursionError):
            flaw = "torn, or not one line of JSON in UTF-8"
        if flaw:
            miss(f"{path}:{number}: {flaw}")
        else:
            yield cast(Record, value)
    if is_empty:  # a file is made only with its first run
        miss(f"{path}: empty")


def _files_under(folder: Path, visited: set[Path], miss: Callable[[str], None]) -> Iterator[Path]:
    """Links are followed, but not round in a ring."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        miss(f"{folder}: {error.strerror}")
        return
    for entry in entries:
        if not os.access(entry, os.F_OK):
            if entry.is_symlink():  # anything else was another hunt's scratch
                miss(f"{entry}: this link leads to nothing that can be read")
        elif entry.is_dir():
            yield from _files_under(entry, visited, miss)
        elif entry.suffix == ".jsonl":
            yield entry


def files_in(places: Iterable[Path], miss: Callable[[str], None]) -> list[Path]:
    """A folder or a link that can't be read goes to `miss`."""
    files: dict[Path, Path] = {}
    visited: set[Path] = set()
    for place in places:
        if not place.exists():
            raise BadUsage(f"{place} does not exist")
        for file in _files_under(place, visited, miss) if place.is_dir() else [place]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def read(files: Iterable[Path], miss: Callable[[str], None]) -> Iterator[Record]:
    """Each run once, even if its file was copied. What can't be read goes to `miss`."""
    seen: set[str] = set()
    for path in files:
        try:
            for record in _read_file(path, miss):
                if record["id"] not in seen:
                    seen.add(record["id"])
                    yield record
        except OSError as error:
            miss(f"{path}: {error.strerror}")
