"""Finds the library of NVIDIA's Sanitizer API, whose licence keeps it out of our packages."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

FILE = "libsanitizer-public.so"
REMEDY = (
    f"It is compute-sanitizer/{FILE} in the CUDA toolkit, and in NVIDIA's wheel "
    "nvidia-cuda-sanitizer-api. Set CUDA_HOME to the toolkit, or SHAKEDOWN_SANITIZER to the file."
)


def _toolkits() -> Iterator[Path]:
    for name in ("CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"):
        if os.environ.get(name):
            yield Path(os.environ[name])
    for program in filter(None, map(shutil.which, ("compute-sanitizer", "nvcc"))):
        yield Path(program).resolve().parent.parent
    yield from (Path("/usr/local/cuda"), Path("/usr/lib/nvidia-cuda-toolkit"))


def _candidates(home: Path | None) -> Iterator[Path]:
    for toolkit in _toolkits():
        yield from (toolkit / folder / FILE for folder in ("compute-sanitizer", "lib"))
    for folder in filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        yield Path(folder, FILE)
    if home:  # the copy that ci/bootstrap has downloaded
        yield home / "sanitizer-api/lib" / FILE


def library(home: Path | None) -> Path | None:
    if chosen := os.environ.get("SHAKEDOWN_SANITIZER"):
        return Path(chosen).absolute()
    return next((file.absolute() for file in _candidates(home) if file.is_file()), None)
