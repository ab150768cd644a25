"""The doctor's checks that run a build's programs."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..base import processes
from ..base.errors import CannotRun
from ..base.processes import Finished
from ..node import sanitizer, sanitizer_api
from .findings import Finding, Level

SECONDS = 20
RANKS = "2"
UNSHAKEN = {"SHAKEDOWN_SHAKE": "0", "SHAKEDOWN_SEED": "0"}
LIBRARY_REMEDY = "Load the modules that it was built with, or set LD_LIBRARY_PATH."


def _facts(output: str) -> dict[str, str]:
    return dict(re.findall(r"^probe (\w+): (.*)$", output, re.MULTILINE))


def _complaint(finished: Finished) -> str:
    if finished.timed_out:
        return f"no answer in {SECONDS} s"
    lines = re.findall(r"^(?!probe ranks).*[a-z].*", finished.output, re.MULTILINE)
    lines.append(f"exit status {finished.status}")
    own = [line for line in lines if "probe: " in line]
    return re.sub(r"^.*probe: | \(rank \d+, .*\)$", "", (own or lines)[0])


def check_offloading(root: Path) -> Iterator[Finding]:
    finished = processes.run([str(root / "libexec/probe")], SECONDS, UNSHAKEN)
    facts = _facts(finished.output)
    if "device" not in facts:
        remedy = LIBRARY_REMEDY if "shared libraries" in finished.output else ""
        yield Finding(Level.FAILURE, "offloading", _complaint(finished), remedy)
        return
    yield Finding(Level.FINE, "offloading", f"a region ran on: {facts['device']}")
    yield Finding(Level.FINE, "libraries", facts["libraries"])
    yield Finding(Level.FINE, "stream", facts["stream"])
    if finished.status != 0:
        yield Finding(Level.WARNING, "exit", f"the program ended with status {finished.status}")


def check_interop(root: Path) -> Iterator[Finding]:
    case = root / "libexec/cases/interop.use_waits"
    if not case.is_file():
        return
    finished = processes.run([str(case)], SECONDS, {**UNSHAKEN, "SHAKEDOWN_REPEAT": "1"})
    if finished.status == 0:
        yield Finding(Level.FINE, "interop", "`interop use` waits for the stream")
    else:
        fact = "`interop use` can't be relied on to wait for a stream (llvm-project#62627)"
        yield Finding(Level.NOTE, "interop", fact, "In your code, call cudaStreamSynchronize.")


def _check_launcher(topic: str, name: str, command: list[str], remedy: str) -> Finding:
    finished = processes.run([*command, "--ranks-only"], SECONDS, UNSHAKEN)
    counts = re.findall(r"^probe ranks: (\d+)$", finished.output, re.MULTILINE)
    if counts == [RANKS]:
        return Finding(Level.FINE, topic, f"{name} starts {RANKS} ranks as one job")
    if len(counts) > 1:
        return Finding(Level.WARNING, topic, f"{name} starts separate one-rank jobs", remedy)
    return Finding(Level.WARNING, topic, f"{name} failed: {_complaint(finished)}", remedy)


def check_checker(root: Path | None, trial: list[str]) -> Iterator[Finding]:
    """`trial` checks a program on the GPU, and is empty where none can run."""
    on_gpu = bool(trial)
    found = sanitizer_api.libraries(root)
    library = found.recent or found.older
    if library is None or not library.is_file():
        fact = "NVIDIA's Sanitizer API is missing, so `shakedown check` can't check CUDA programs"
        yield Finding(
            Level.WARNING if on_gpu else Level.NOTE, "checker", fact, sanitizer_api.REMEDY
        )
        return
    if found.recent is None:
        fact = "NVIDIA's Sanitizer API is older than 13.5, so checked kernels run slower"
        yield Finding(Level.NOTE, "checker", fact, sanitizer_api.UPGRADE)
    if on_gpu and sanitizer_api.disassembler(root) is None:
        fact = "NVIDIA's nvdisasm is missing, so findings and core dumps get no line in a kernel"
        yield Finding(Level.NOTE, "checker", fact, sanitizer_api.DISASSEMBLER_REMEDY)
    if not on_gpu:
        yield Finding(Level.FINE, "checker", f"NVIDIA's Sanitizer API is there: {library}")
        return
    finished = processes.run([sys.executable, *trial], SECONDS, UNSHAKEN)
    used_older = "older than 13.5" in " ".join(finished.output.split())
    if finished.status == 0 and found.recent and used_older:
        fact = f"{found.recent} refuses this driver, so the slower {found.older} serves"
        yield Finding(Level.NOTE, "checker", fact, "A newer driver may help.")
    elif finished.status == 0:
        yield Finding(Level.FINE, "checker", f"attaches, through {library}")
    else:
        reason = " ".join(finished.output.strip().splitlines()[-2:])
        yield Finding(Level.WARNING, "checker", f"fails with {library}: {reason}")


def check_launchers(root: Path) -> Iterator[Finding]:
    probe = str(root / "libexec/probe")
    launch = root / "libexec/launch"
    built_with = re.search(r"^exec '(/[^']*)'", launch.read_text(), re.MULTILINE)
    own = built_with[1] if built_with else str(launch.resolve())
    remedy = "Configure with the launcher of the MPI that is linked, as MPIEXEC_EXECUTABLE."
    yield _check_launcher("MPI", own, [str(launch), RANKS, probe], remedy)

    on_path = shutil.which("mpiexec")
    if on_path and Path(on_path).resolve() != Path(own).resolve():
        remedy = f"It may belong to another MPI. Use {own}."
        yield _check_launcher("your mpiexec", on_path, [on_path, "-n", RANKS, probe], remedy)
    if "SLURM_JOB_ID" in os.environ and shutil.which("srun"):
        srun = ["srun", "--overlap", "--overcommit", "--nodes=1", "-n", RANKS, probe]
        yield _check_launcher("your srun", "plain srun", srun, "Use srun --mpi=pmi2 with MPICH.")


def check_sanitizer(root: Path) -> Iterator[Finding]:
    try:
        command = [*sanitizer.prefix("memcheck"), str(root / "libexec/probe")]
        finished = processes.run(command, SECONDS, {**UNSHAKEN, **sanitizer.SETTINGS})
        complaint = sanitizer.finding(finished.output)
    except CannotRun as obstacle:
        remedy = ""
        if "before the Sanitizer" in str(obstacle):
            remedy = "Clang 16's runtime starts CUDA too early. Build with Clang 19 to use it."
        yield Finding(Level.WARNING, "sanitizer", str(obstacle), remedy)
        return
    if complaint:
        yield Finding(
            Level.WARNING, "sanitizer", f"attaches, and objects to the runtime: {complaint}"
        )
    else:
        yield Finding(Level.FINE, "sanitizer", "compute-sanitizer attaches")
