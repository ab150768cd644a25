"""Runs a program with the checker's library preloaded, and reports."""

from __future__ import annotations

import os
import random
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import sanitizer_api
from ..errors import BadUsage, CannotRun
from ..home import home
from . import logs, outcome, report, suppressions, traces
from .stacks import Stacks

# A launcher's names for the rank and for their number.
LAUNCHERS = {
    "PMI_RANK": "PMI_SIZE",
    "OMPI_COMM_WORLD_RANK": "OMPI_COMM_WORLD_SIZE",
    "SLURM_PROCID": "SLURM_STEP_NUM_TASKS",
}


@dataclass
class Request:
    command: list[str]
    order_only: bool
    observe_libraries: bool
    shake: bool
    hang_seconds: float
    suppressions: list[Path]
    json: Path | None
    trace: Path | None
    events: Path | None


def _own_path(path: Path | None) -> Path | None:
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


def _prepended(name: str, entry: str) -> str:
    return ":".join(filter(None, (entry, os.environ.get(name))))


def _preloading() -> dict[str, str]:
    root = home()
    library = root / "libexec/libshakedown_check.so" if root else None
    if library is None or not library.is_file():
        raise CannotRun("the checker's library is not built; run `ci/bootstrap build`")
    settings = {
        "LD_PRELOAD": _prepended("LD_PRELOAD", str(library)),
        "CUDA_INJECTION64_PATH": str(library),
        "SHAKEDOWN_CHECK_PROBES": str(library.parent / "probes"),
        "SHAKEDOWN_CHECK_SANITIZER": str(sanitizer_api.library(root) or ""),
    }
    if " " in str(library):  # the loader splits LD_PRELOAD at spaces
        settings["LD_PRELOAD"] = _prepended("LD_PRELOAD", library.name)
        settings["LD_LIBRARY_PATH"] = _prepended("LD_LIBRARY_PATH", str(library.parent))
    return settings


def _environment(request: Request, folder: Path) -> dict[str, str]:
    environment = {**os.environ, **_preloading()}
    environment["SHAKEDOWN_CHECK_FOLDER"] = str(folder)
    environment["SHAKEDOWN_CHECK_HANG"] = str(request.hang_seconds)
    switches = {
        "ORDER_ONLY": request.order_only,
        "OBSERVE_LIBRARIES": request.observe_libraries,
        "TRACE": request.trace,
        "EVENTS": request.events,
    }
    for name, wanted in switches.items():
        environment[f"SHAKEDOWN_CHECK_{name}"] = "1" if wanted else ""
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


def _run(command: list[str], environment: dict[str, str]) -> int:
    """If this is told to stop, the program is, and what was found so far is still reported."""
    # A launcher hands its ranks open files.
    with subprocess.Popen(command, env=environment, close_fds=False) as program:
        stops = (signal.SIGINT, signal.SIGTERM)
        before = [
            signal.signal(stop, lambda number, _: program.send_signal(number)) for stop in stops
        ]
        status = program.wait()
    for stop, handler in zip(stops, before):
        signal.signal(stop, handler)
    return status


def check(request: Request) -> int:
    silenced = [entry for path in request.suppressions for entry in suppressions.read(path)]
    json_path, trace_path = _own_path(request.json), _own_path(request.trace)
    if request.events:
        request.events.mkdir(parents=True, exist_ok=True)

    # Ranks on other nodes write there too, and the working folder is the likeliest to be shared.
    parent = Path.cwd() if os.access(".", os.W_OK) else None
    with TemporaryDirectory(prefix=".shakedown-check-", dir=parent) as name:
        Path(name, logs.WHOLE).touch()
        status = _run(request.command, _environment(request, Path(name)))
        processes = logs.read(Path(name))
        whole = Path(name, logs.WHOLE).exists()
        for events in Path(name).glob("*.events"):
            shutil.move(events, request.events or name)

    stacks = Stacks(site for process in processes for site in process.sites.values())
    result = outcome.collect(processes, stacks, status, whole)
    kept = [f for f in result.findings if not any(entry.silences(f) for entry in silenced)]
    result.suppressed = len(result.findings) - len(kept)
    result.findings = kept

    print(report.as_text(result, any(process.rank for process in processes)), file=sys.stderr)
    if json_path:
        json_path.write_text(report.as_json(result))
    if trace_path:
        trace_path.write_text(traces.as_json(processes, stacks))
    return result.status
