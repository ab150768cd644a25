"""What the tests of crashes, hangs, NaN, traces and transfers share."""

import re
import unittest

from checking import HERE, ON_GPU, ROOT

on_gpu = unittest.skipUnless(ON_GPU, "this needs a GPU")
on_host = unittest.skipIf(ON_GPU, "the host device shows this as well")
with_nvcc = unittest.skipUnless(
    ON_GPU and (ROOT / "libexec/cuda_static").exists(), "this needs a GPU and nvcc"
)


def _file_of(scenario):
    files = (HERE / "symptoms.c", HERE / "symptoms.cu")
    return next(file for file in files if f"SCENARIO({scenario})" in file.read_text())


def command(scenario, form="faulty"):
    return "symptoms" if _file_of(scenario).suffix == ".c" else "cuda_static", scenario, form


def marked(scenario):
    """The last marked line before the scenario's end, as file:line."""
    file = _file_of(scenario)
    source = file.read_text()
    end = re.search(rf"SCENARIO\({scenario}\).*?^}}", source, re.MULTILINE | re.DOTALL).end()
    line = source[: source.rindex("// here\n", 0, end)].count("\n") + 1
    return f"{file.name}:{line}"


def place(frames):
    return f"{frames[0]['file'].rpartition('/')[2]}:{frames[0]['line']}"
