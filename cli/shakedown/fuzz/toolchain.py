"""The compiler under test, and what it can't build at all."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

from ..base import processes, scratch, shell
from ..base.errors import BadUsage, CannotRun
from ..base.home import home
from ..base.processes import Finished
from ..node import programs

LIBRARY_HEADERS = ("<mpi.h>", "<cuda_runtime_api.h>")
PROBE_SECONDS = 120


@dataclass(frozen=True)
class Probe:
    name: str
    rule: str  # the features that need it
    top: str
    body: str


PROBES = (
    Probe(
        "CUDA's libraries",
        "call|transfer|streamwait|eventwait|devicewait|array.storage=pinned",
        "#include <cuda_runtime_api.h>\n#include <cublas_v2.h>\n#include <cufft.h>",
        "cudaFree(0); cublasDestroy(0); cufftDestroy(0);",
    ),
    Probe("MPI", "message", "#include <mpi.h>", "MPI_Finalize();"),
    Probe(
        "interop",
        "script.interop",
        "#include <omp.h>",
        "omp_interop_t object;\n#pragma omp interop init(targetsync: object)",
    ),
    Probe("present", "*.present", "int x;", "#pragma omp target update to(present: x)"),
    Probe(
        "mappers",
        "array.storage=mapper",
        "struct s { int x; };\n#pragma omp declare mapper(struct s v) map(v.x)",
        "",
    ),
)


@dataclass(frozen=True)
class Toolchain:
    compiler: list[str]
    libraries: list[str]  # the flags for CUDA's libraries and MPI

    def command(self, source: str, text: str, output: str) -> list[str]:
        uses_libraries = any(header in text for header in LIBRARY_HEADERS)
        return [*self.compiler, source, "-o", output, *(self.libraries if uses_libraries else [])]


@dataclass(frozen=True)
class Abilities:
    compiler: str  # its name in results
    version: str  # as it gives it
    on_host: bool
    lacks: dict[str, str]  # name: steering rule


def _words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise BadUsage(f"{option}: {error}") from error


def choose(compiler: str | None, libraries: str | None) -> Toolchain:
    """The build's own, but for what the user names."""
    root = home()
    lines = (root / "share/fuzz/toolchain.txt").read_text().splitlines() if root else ["", ""]
    own_compiler, own_libraries = ([*filter(None, line.split(";"))] for line in lines)
    chosen = Toolchain(
        own_compiler if compiler is None else _words("--compiler", compiler),
        own_libraries if libraries is None else _words("--libraries", libraries),
    )
    if not chosen.compiler:
        raise BadUsage("name a compiler and its offloading flags with --compiler")
    return chosen


def _try(toolchain: Toolchain, top: str, body: str, output: Path) -> Finished:
    text = f"{top}\nint main(void) {{\n{body}\nreturn 0;\n}}\n"
    source = output.with_suffix(".c")
    source.write_text(text)
    command = toolchain.command(str(source), text, str(output))
    return processes.run([*command, "-Werror=unknown-pragmas"], PROBE_SECONDS)


def examine(toolchain: Toolchain) -> Abilities:
    with scratch.folder() as folder:
        output = folder / "probe"
        plain = _try(toolchain, "", "#pragma omp target\n{}", output)
        if plain.status != 0:
            raise CannotRun(
                f"{shell.join(toolchain.compiler)} can't build an empty target region. Name "
                f"another with --compiler, or use --build-only elsewhere.\n{plain.output}"
            )
        made = programs.inspect(output) or programs.Program()
        failed = [
            probe for probe in PROBES if _try(toolchain, probe.top, probe.body, output).status
        ]
    version = processes.output_of(*toolchain.compiler, "--version").partition("\n")[0]
    lacks = {probe.name: probe.rule for probe in failed}
    return Abilities(made.compiler, version, made.offloads_to_host_only, lacks)
