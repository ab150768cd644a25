"""Finds NVIDIA's Sanitizer API and nvdisasm, whose licences keep them out of our packages."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FILE = "libsanitizer-public.so"
REMEDY = (
    f"It is compute-sanitizer/{FILE} in the CUDA toolkit, and in NVIDIA's wheel "
    "nvidia-cuda-sanitizer-api. Set CUDA_HOME to the toolkit, or SHAKEDOWN_SANITIZER to the file."
)
UPGRADE = (
    "Run `pip install --target DIR 'nvidia-cuda-sanitizer-api>=13.5'`, and set SHAKEDOWN_SANITIZER "
    f"to DIR/nvidia/cu13/compute-sanitizer/{FILE}."
)
DISASSEMBLER_REMEDY = (
    "It is in the CUDA toolkit, and in NVIDIA's wheel nvidia-cuda-nvdisasm. Put it on the PATH."
)
# The library doesn't tell its version. This routine of its device code came with 13.5.
SIGN_OF_RECENT = b"SanitizerDeviceResizeSharedMemory"


class Libraries(NamedTuple):
    recent: Path | None  # 13.5 or later, which can patch kernels on demand
    older: Path | None  # serves where there is none, or where that one refuses the driver

    def for_checker(self) -> str:
        return f"{self.recent or ''}:{self.older or ''}"


def _wheels() -> list[Path]:
    return [Path(folder, "nvidia/cu13") for folder in sys.path]


def _toolkits() -> Iterator[Path]:
    for name in ("CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"):
        if os.environ.get(name):
            yield Path(os.environ[name])
    for program in filter(None, map(shutil.which, ("compute-sanitizer", "nvcc"))):
        yield Path(program).resolve().parent.parent
    yield from (Path("/usr/local/cuda"), Path("/usr/lib/nvidia-cuda-toolkit"))


def _candidates(home: Path | None) -> Iterator[Path]:
    downloaded = [home / "sanitizer-api"] if home else []  # by ci/bootstrap
    for toolkit in (*_toolkits(), *downloaded, *_wheels()):
        yield from (toolkit / folder / FILE for folder in ("compute-sanitizer", "lib"))
    for folder in filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        yield Path(folder, FILE)


def _is_recent(file: Path) -> bool:
    try:
        return SIGN_OF_RECENT in file.read_bytes()
    except OSError:
        return False


def libraries(home: Path | None) -> Libraries:
    """The first of each kind."""
    if chosen := os.environ.get("SHAKEDOWN_SANITIZER"):
        files = [Path(chosen)]
    else:
        files = [file for file in _candidates(home) if file.is_file()]
    first = {_is_recent(file): file.absolute() for file in reversed(list(dict.fromkeys(files)))}
    return Libraries(recent=first.get(True), older=first.get(False))


def disassembler(home: Path | None) -> Path | None:
    """Those of wheels come first, as an old one can't read a newer compiler's code."""
    downloaded = [home / "sanitizer-api"] if home else []
    newest = [str(wheel / "bin") for wheel in (*downloaded, *_wheels())]
    folders = [*newest, *os.get_exec_path(), *(str(kit / "bin") for kit in _toolkits())]
    found = shutil.which("nvdisasm", path=os.pathsep.join(folders))
    return Path(found) if found else None
