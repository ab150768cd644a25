"""Runs a command under compute-sanitizer, and tells "clean" from "never looked"."""

from __future__ import annotations

import re
import shutil

from ..base.errors import CannotRun

TOOLS = ("memcheck", "initcheck", "racecheck", "synccheck")

# Shaking's fills and guards, and the runtime's recycled blocks, would all blind it.
SETTINGS = {"SHAKEDOWN_SHAKE": "0", "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD": "0"}

NOT_ATTACHED = re.compile(
    r"CUDA initialized before the Sanitizer|terminated before first instrumented API call"
    r"|Device not supported|Unable to find injection library|No attachable process found"
)
SUMMARY = re.compile(r"^=+ (?:ERROR|RACECHECK) SUMMARY: (\d+) ", re.MULTILINE)


def prefix(tool: str) -> list[str]:
    if not shutil.which("compute-sanitizer"):
        raise CannotRun("compute-sanitizer is not on the PATH")
    return ["compute-sanitizer", "--tool", tool, "--target-processes", "all", "--print-limit", "5"]


def finding(output: str) -> str:
    """The tool's first complaint; nothing if it looked and found none."""
    if refusal := NOT_ATTACHED.search(output):
        raise CannotRun(f'compute-sanitizer checked nothing: "{refusal[0]}"')
    counts = SUMMARY.findall(output)
    if not counts:
        raise CannotRun("compute-sanitizer gave no summary")
    if all(count == "0" for count in counts):
        return ""
    complaints = re.findall(r"^=+ (?!COMPUTE-SANITIZER)(\S.*)", output, re.MULTILINE)
    return str(complaints[0])
