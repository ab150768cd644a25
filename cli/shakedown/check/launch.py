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
from ..base.home import checker_folder, home
from ..node import sanitizer_api
from . import known, logs, nan_findings, outcome, outputs, report, suppressions, traces
from .disassembly import Disassembler
from .logs import Process
from .outcome import Outcome
from .relay import Relay
from .stacks import Stacks
from .suppressions import Suppression

LIBRARY = "libshakedown_check.so"


@dataclass
class Request:
    command: list[str]
    hang_seconds: float
    order_only: bool = False
    thorough: bool = False
    observe_libraries: bool = False
    shake: bool = False
    first_nan: bool = False
    transfers: bool = False
    suppressions: list[Path] = field(default_factory=list)
    json: Path | None = None
    trace: Path | None = None
    values_of_call: int = 0
    events: Path | None = None


def _prepended(name: str, entry: str) -> str:
    return ":".join(filter(None, (entry, os.environ.get(name))))


def _library() -> Path | None:
    return library if (library := checker_folder() / LIBRARY).is_file() else None


def _preloading(library: Path, folder: Path) -> dict[str, str]:
    settings = {
        "LD_PRELOAD": _prepended("LD_PRELOAD", str(library)),
        # A shared AddressSanitizer refuses to come second, though the checker defines no malloc.
        "ASAN_OPTIONS": _prepended("ASAN_OPTIONS", "verify_asan_link_order=0"),
        "SHAKEDOWN_CHECK_FOLDER": str(folder),
    }
    if " " in str(library):  # the loader splits LD_PRELOAD at spaces
        settings["LD_PRELOAD"] = _prepended("LD_PRELOAD", library.name)
        settings["LD_LIBRARY_PATH"] = _prepended("LD_LIBRARY_PATH", str(library.parent))
    return settings


def variables_for_stacks(folder: Path) -> dict[str, str]:
    """What has the library log a crash's or a hang's stacks, and do nothing else."""
    library = _library()
    return {**_preloading(library, folder), "SHAKEDOWN_CHECK_STACKS_ONLY": "1"} if library else {}


def variables(request: Request, folder: Path) -> dict[str, str]:
    """What loads the library, and makes it write its logs to `folder`."""
    library = _library()
    if library is None:
        raise CannotRun("the checker's library is not built; run `ci/bootstrap build`")
    environment = _preloading(library, folder)
    environment["CUDA_INJECTION64_PATH"] = str(library)
    environment["SHAKEDOWN_CHECK_PROBES"] = str(library.parent / "probes")
    environment["SHAKEDOWN_CHECK_SANITIZER"] = sanitizer_api.libraries(home()).for_checker()
    environment["SHAKEDOWN_CHECK_HANG"] = str(request.hang_seconds)
    environment["SHAKEDOWN_CHECK_VALUES_OF_CALL"] = str(request.values_of_call)
    switches = {
        "STACKS_ONLY": False,
        "FIRST_NAN": request.first_nan,
        "TRANSFERS": request.transfers,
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
    folder: Path,
    program_status: int,
    silenced: list[Suppression],
    disassembler: Disassembler | None = None,
) -> tuple[Outcome, list[Process], Stacks]:
    processes = logs.read(folder)
    stacks = Stacks(
        (site for process in processes for site in process.sites.values()), disassembler
    )
    result = outcome.collect(processes, stacks, program_status, (folder / logs.WHOLE).exists())
    for process in processes:
        for finding in nan_findings.in_order(process, stacks):
            result.findings.append(finding)
            if finding.certain and not any(entry.silences(finding) for entry in silenced):
                break
    suppressions.apply(silenced, result)
    known.set_aside(result)
    return result, processes, stacks


def check(request: Request) -> int:
    silenced = [entry for path in request.suppressions for entry in suppressions.read(path)]
    json_path, trace_path = outputs.own_path(request.json), outputs.own_path(request.trace)
    files = {"--trace": trace_path, "--json": json_path}
    outputs.refuse_clashes(files, request.suppressions, request.command)
    if request.events:
        request.events.mkdir(parents=True, exist_ok=True)

    relay = Relay()
    disassembler = Disassembler()
    with log_folder() as folder, contextlib.ExitStack() as meanwhile:
        if request.first_nan:  # even a clean run needs the code, to tell integers from NaN
            meanwhile.enter_context(disassembler.reading_ahead(folder))
        status = relay.run(request.command, _environment(request, folder))
        result, processes, stacks = read_logs(folder, status, silenced, disassembler)
        if status == 0:  # a program may well crash a child on purpose
            result.crashes.clear()
        # The terminal may have gone, or the disk may be full. Neither must cost the other's copy.
        try:
            if json_path:
                json_path.write_text(report.as_json(result))
            if trace_path:
                traces.write(trace_path, processes, stacks, result)
        finally:
            print(report.as_text(result, any(each.rank for each in processes)), file=sys.stderr)
        for events in folder.glob("*.*") if request.events else []:
            shutil.move(events, str(request.events))
    return result.status
