"""Runs a program with the checker's library preloaded, and reports."""

from __future__ import annotations

import contextlib
import os
import random
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..base import scratch
from ..base.errors import CannotRun
from ..base.home import home
from ..node import sanitizer_api
from . import logs, outcome, outputs, report, suppressions, traces
from .logs import Process
from .outcome import Outcome
from .relay import Relay
from .stacks import Stacks
from .suppressions import Suppression


@dataclass
class Request:
    command: list[str]
    hang_seconds: float
    order_only: bool = False
    thorough: bool = False
    observe_libraries: bool = False
    shake: bool = False
    suppressions: list[Path] = field(default_factory=list)
    json: Path | None = None
    trace: Path | None = None
    events: Path | None = None


def _prepended(name: str, entry: str) -> str:
    return ":".join(filter(None, (entry, os.environ.get(name))))


def _preloading() -> dict[str, str]:
    root = home()
    library = root / "libexec/libshakedown_check.so" if root else None
    if library is None or not library.is_file():
        raise CannotRun("the checker's library is not built; run `ci/bootstrap build`")
    settings = {
        "LD_PRELOAD": _prepended("LD_PRELOAD", str(library)),
        # A shared AddressSanitizer refuses to come second, though the checker defines no malloc.
        "ASAN_OPTIONS": _prepended("ASAN_OPTIONS", "verify_asan_link_order=0"),
        "CUDA_INJECTION64_PATH": str(library),
        "SHAKEDOWN_CHECK_PROBES": str(library.parent / "probes"),
        "SHAKEDOWN_CHECK_SANITIZER": sanitizer_api.libraries(root).for_checker(),
    }
    if " " in str(library):  # the loader splits LD_PRELOAD at spaces
        settings["LD_PRELOAD"] = _prepended("LD_PRELOAD", library.name)
        settings["LD_LIBRARY_PATH"] = _prepended("LD_LIBRARY_PATH", str(library.parent))
    return settings


def variables(request: Request, folder: Path) -> dict[str, str]:
    """What loads the library, and makes it write its logs to `folder`."""
    environment = _preloading()
    environment["SHAKEDOWN_CHECK_FOLDER"] = str(folder)
    environment["SHAKEDOWN_CHECK_HANG"] = str(request.hang_seconds)
    switches = {
        "ORDER_ONLY": request.order_only,
        "THOROUGH": request.thorough,
        "OBSERVE_LIBRARIES": request.observe_libraries,
        "TRACE": request.trace,
        "EVENTS": request.events,
    }
    for name, wanted in switches.items():
        environment[f"SHAKEDOWN_CHECK_{name}"] = "1" if wanted else ""
    return environment


def _environment(request: Request, folder: Path) -> dict[str, str]:
    environment = {**os.environ, **variables(request, folder)}
    # Shakedown's own programs would otherwise shake by default.
    environment["SHAKEDOWN_SHAKE"] = (
        "1" if request.shake else os.environ.get("SHAKEDOWN_SHAKE", "0")
    )
    if environment["SHAKEDOWN_SHAKE"] == "1":
        environment["SHAKEDOWN_SEED"] = os.environ.get("SHAKEDOWN_SEED") or str(
            random.getrandbits(32)
        )
        print(
            f"shakedown check: shaken, with SHAKEDOWN_SEED={environment['SHAKEDOWN_SEED']}",
            file=sys.stderr,
        )
    return environment


@contextlib.contextmanager
def log_folder() -> Iterator[Path]:
    # Ranks on other nodes write there too, and the working folder is the likeliest to be shared.
    parent = Path.cwd() if os.access(".", os.W_OK) else None
    with scratch.folder(parent) as folder:
        (folder / logs.WHOLE).touch()
        yield folder


def read_logs(
    folder: Path, program_status: int, silenced: list[Suppression]
) -> tuple[Outcome, list[Process], Stacks]:
    processes = logs.read(folder)
    stacks = Stacks(site for process in processes for site in process.sites.values())
    result = outcome.collect(processes, stacks, program_status, (folder / logs.WHOLE).exists())
    suppressions.apply(silenced, result)
    return result, processes, stacks


def check(request: Request) -> int:
    silenced = [entry for path in request.suppressions for entry in suppressions.read(path)]
    json_path, trace_path = outputs.own_path(request.json), outputs.own_path(request.trace)
    files = {"--trace": trace_path, "--json": json_path}
    outputs.refuse_clashes(files, request.suppressions, request.command)
    if request.events:
        request.events.mkdir(parents=True, exist_ok=True)

    relay = Relay()
    with log_folder() as folder:
        status = relay.run(request.command, _environment(request, folder))
        result, processes, stacks = read_logs(folder, status, silenced)
        for events in folder.glob("*.*") if request.events else []:
            shutil.move(events, str(request.events))

    # The terminal may have gone, or the disk may be full, and neither must cost the other's copy.
    try:
        if json_path:
            json_path.write_text(report.as_json(result))
        if trace_path:
            traces.write(trace_path, processes, stacks)
    finally:
        print(report.as_text(result, any(process.rank for process in processes)), file=sys.stderr)
    return result.status
