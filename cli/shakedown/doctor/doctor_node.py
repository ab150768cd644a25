"""The doctor's checks of the node: its GPUs, its environment, and the compiler on its PATH."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from ..base import processes
from ..node import gpus
from ..node.gpus import Gpu
from ..node.programs import Program
from .findings import Finding, Level

READS_ABI_8 = (21, 1, 2)  # the first Clang whose runtime loads CUDA 13's cubins
ABI_REMEDY = (
    "Programs link, and then run on the CPU (llvm-project#159088). Make device code with CUDA 12's"
    " tools, by --cuda-path or SHAKEDOWN_CUDA_TOOLS; CUDA 13's libraries can stay."
)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", text))


def _describe(gpu: Gpu) -> Iterator[Finding]:
    topic = f"GPU {gpu.index}"
    yield Finding(Level.FINE, topic, f"{gpu.model}, {gpu.architecture}, ECC {gpu.ecc}, {gpu.uuid}")
    if gpu.uncorrected_errors:
        fact = f"{gpu.uncorrected_errors} uncorrected memory errors"
        yield Finding(Level.WARNING, topic, fact, "Tell the node's administrator.")
    if gpu.compute_mode.lower().startswith(("exclusive", "prohibited")):
        remedy = "Processes can't share it: use one rank for each GPU, and one test at a time."
        yield Finding(Level.WARNING, topic, f"compute mode {gpu.compute_mode}", remedy)


def check_gpus(visible: list[Gpu]) -> Iterator[Finding]:
    if visible:
        newest = re.search(r"CUDA Version: ([\d.]+)", processes.output_of("nvidia-smi"))
        cuda = f", for CUDA up to {newest[1]}" if newest else ""
        yield Finding(Level.FINE, "driver", visible[0].driver + cuda)
        for gpu in visible:
            yield from _describe(gpu)
    elif gpus.installed():
        fact = (
            f"CUDA_VISIBLE_DEVICES is '{os.environ['CUDA_VISIBLE_DEVICES']}', which hides them all"
        )
        yield Finding(Level.WARNING, "GPUs", fact, "Unset it, or ask Slurm for a GPU with --gres.")
    elif shutil.which("nvidia-smi"):
        said = processes.run(["nvidia-smi"]).output.strip().partition("\n")[0]
        remedy = "In a Slurm job, ask for a GPU with --gres. Otherwise the driver needs attention."
        yield Finding(Level.WARNING, "GPUs", f"nvidia-smi lists none: {said}", remedy)
    else:
        yield Finding(Level.NOTE, "GPUs", "none: there is no nvidia-smi, and so no driver")


def check_environment() -> Iterator[Finding]:
    if os.environ.get("OMP_TARGET_OFFLOAD", "").lower() == "disabled":
        fact = "OMP_TARGET_OFFLOAD keeps every region on the CPU"
        yield Finding(Level.FAILURE, "environment", fact, "Unset it.")
    if os.environ.get("CUDA_LAUNCH_BLOCKING") == "1":
        fact = "CUDA_LAUNCH_BLOCKING=1 hides missing waits"
        yield Finding(Level.WARNING, "environment", fact, "Unset it before you hunt.")


def check_device_code(name: str, program: Program) -> Iterator[Finding]:
    is_clang = program.compiler.startswith("Clang")
    if is_clang and program.cubin_abi > 7 and _numbers(program.compiler) < READS_ABI_8:
        fact = f"{name} has CUDA 13's device code, which {program.compiler} can't load"
        yield Finding(Level.FAILURE, "device code", fact, ABI_REMEDY)


def _check_openmp_files(clang: str, wanted: list[Gpu]) -> Iterator[Finding]:
    resources = Path(processes.output_of(clang, "-print-resource-dir"))
    libraries = resources.parent.parent
    runtimes = [file.name for file in libraries.glob("**/libomptarget*")]
    if not runtimes or not (resources / "include/omp.h").is_file():
        remedy = "Debian installs one libomp-N-dev at a time; ci/matrix unpacks the others."
        yield Finding(Level.WARNING, "your clang", "has no omp.h or no libomptarget", remedy)
    elif not any("nvptx" in name or "devicertl" in name for name in runtimes):
        remedy = "It can offload to the host device only. Debian's Clang 19 has one."
        yield Finding(Level.WARNING, "your clang", "has no runtime for NVIDIA GPUs", remedy)
    known = re.findall(r"sm_\d+", " ".join(runtimes))
    for architecture in sorted({gpu.architecture for gpu in wanted}):
        if known and _numbers(architecture) > max(map(_numbers, known)):
            remedy = "Use a newer Clang. Shakedown's build can retarget Clang 14's code."
            yield Finding(Level.WARNING, "your clang", f"knows no {architecture}", remedy)


def check_compiler(visible: list[Gpu]) -> Iterator[Finding]:
    """The tools with which the user would build a program of their own here."""
    clang = shutil.which(os.environ.get("CC", "clang"))
    banner = processes.output_of(clang, "--version") if clang else ""
    version = re.search(r"clang version ([\d.]+)", banner)
    if clang is None or version is None:
        yield Finding(Level.NOTE, "your clang", "none, as $CC or on the PATH; running needs none")
        return
    yield Finding(Level.FINE, "your clang", f"{version[1]}, {clang}")
    yield from _check_openmp_files(clang, visible)

    release = re.search(r"release ([\d.]+)", processes.output_of("ptxas", "--version"))
    if release is None:
        return
    fact = f"CUDA {release[1]}, {shutil.which('ptxas')}"
    if _numbers(release[1]) >= (13,) and _numbers(version[1]) < READS_ABI_8:
        fact += f", whose code Clang {version[1]} can't load"
        yield Finding(Level.WARNING, "your ptxas", fact, ABI_REMEDY)
    else:
        yield Finding(Level.FINE, "your ptxas", fact)
