"""Tells the user's frames from those of frameworks, libraries and the system."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from ..base.names import without_arguments

OWN = ""
# These two have no name worth telling.
SYSTEM = "the system"
PACKAGE = "a Python package"

HEADER = r"\.(h|hpp|inl|cuh)$"
CUDA_HEADERS = re.compile(r".*/(cuda[^/]*(/[\d.]+)?|cu1\d|targets/[^/]+)/include/", re.IGNORECASE)
CUDA_FUNCTION = re.compile(r"_*(libcudart|cuda|cu(blas|fft|solver|sparse|rand))[A-Z_r].*")
PACKAGES = r"/(site|dist)-packages/"
# By the source file, or by the module of a frame that has no line. The first match counts.
FILES = {
    "Kokkos": r"(^|/)Kokkos\w*_\w+\.[ch]pp$|/desul/|/__p\d+_bits/|^libkokkos\w*\.so",
    "RAJA": rf"/(RAJA|camp)/.*{HEADER}|^libRAJA\.so",
    "Thrust": r"/thrust/.*\.(h|inl)$",
    "CUB": r"/cub/.*\.cuh$",
    "PyTorch": rf"{PACKAGES}(torch|triton)/|/torchinductor_[^/]*/|^<eval_with_key>|^lib(torch|c10)",
    "CuPy": rf"{PACKAGES}cupy\w*/|^<hook for CuPy>",
    "JAX": rf"{PACKAGES}jax\w*/|^(libjax|xla_cuda)",
    PACKAGE: PACKAGES,
    SYSTEM: r"/cuda_runtime\.h$|/crt/\w+\.h$"
    r"|\.cudafe1\.stub\.c$|nvcc_internal_extended_lambda"
    r"|^/usr/(include|lib)/|/include/c\+\+/|/lib/clang/|/src-nvptx/"
    r"|/lib(64)?/python3[.\d]*/|^<frozen |^lib(stdc\+\+|c\+\+|gfortran|python3)[.\d]|^python3",
}
# By the function, for code that was linked in with no lines.
FUNCTIONS = {
    "Kokkos": r"(Kokkos|desul)::.*",
    "RAJA": r"RAJA::.*",
    "Thrust": r"thrust::.*",
    "CUB": r"cub::.*",
    "PyTorch": r"(at|c10|torch)::.*",
    SYSTEM: rf"(std|__gnu_cxx|cuda)::.*|{CUDA_FUNCTION.pattern}",
}


def _is_cudas_header(file: str) -> bool:
    """A project may have a folder with such a name too."""
    match = CUDA_HEADERS.match(file)
    return bool(match and (Path(match[0], "cuda.h").exists() or not Path(file).exists()))


@cache
def of_file(file: str) -> str:
    owners = (name for name, files in FILES.items() if re.search(files, file))
    return next(owners, SYSTEM if _is_cudas_header(file) else OWN)


@cache
def of_function(function: str) -> str:
    name = without_arguments(function)
    return next((owner for owner, names in FUNCTIONS.items() if re.fullmatch(names, name)), OWN)


def first_named(owners: list[str]) -> str:
    return next((owner for owner in owners if owner not in (OWN, SYSTEM, PACKAGE)), "")
