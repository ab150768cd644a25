"""record_dumps.py BUILD FOLDER: makes the core dumps that test_recorded_symptoms.py reads."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD, FOLDER = map(Path, sys.argv[1:])
sys.argv[0] = str(BUILD / "bin/shakedown")  # by which the command finds its library
sys.path.insert(0, sys.argv[0])

from shakedown.check import core_dump, elf  # noqa: E402
from shakedown.runs import post_mortem  # noqa: E402

PROGRAMS = {
    "kernel_asserts": "cuda_static",
    "kernel_strays_late": "cuda_static",
    "kernel_waits_for_a_flag": "cuda_static",
    "region_crashes": "symptoms",
}


def without_drivers_code(dump):
    """The driver's own modules, which have no lines, are not ours to pass on."""
    file, result = elf.Elf(dump), bytearray(dump)
    headers = elf.HEADER.unpack_from(dump)[0]
    for number, section in enumerate(file.sections):
        is_code = section.type in (core_dump.IMAGE, core_dump.LOADED_IMAGE)
        if is_code and b".debug_line" not in file.bytes_of(section):
            result[section.offset : section.offset + section.size] = bytes(section.size)
            place = headers + number * elf.SECTION.size
            elf.SECTION.pack_into(result, place, *section._replace(type=0))
    return result


def dump_of(scenario, program):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [BUILD / "libexec" / program, scenario, "faulty"]
        with subprocess.Popen(command, env={**os.environ, **post_mortem.variables(folder)}) as run:
            try:
                run.wait(timeout=5)
            except subprocess.TimeoutExpired:
                post_mortem.take(folder, [run.pid])
        return (folder / f"{run.pid}.core").read_bytes()


for scenario, program in PROGRAMS.items():
    target = FOLDER / "logs" / f"{scenario}.dump"
    target.mkdir(parents=True, exist_ok=True)
    (target / "1.core").write_bytes(without_drivers_code(dump_of(scenario, program)))
