"""The runtime settings that a hunt records, and those that it can vary."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from ..base.errors import BadUsage
from .targets import Kind, Target

WORTH_VARYING = {
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD": ("0", "1073741824"),
    "LIBOMP_USE_HIDDEN_HELPER_TASK": ("0",),
    "LIBOMP_NUM_HIDDEN_HELPER_THREADS": ("1", "16"),
    "OMP_NUM_TEAMS": ("1", "1024"),
    "OMP_TEAMS_THREAD_LIMIT": ("32", "1024"),
    "CUDA_LAUNCH_BLOCKING": ("1",),
    "CUDA_MODULE_LOADING": ("EAGER",),
}

RECORDED = re.compile(
    r"(OMP|KMP|LIBOMP|LIBOMPTARGET)_\w+"
    r"|SHAKEDOWN_(SHAKE|REPEAT|STRICT|WATCHDOG|TIME_LIMIT|KNOWN_ISSUES)"
    r"|CUDA_(LAUNCH_BLOCKING|MODULE_LOADING|DEVICE_MAX_CONNECTIONS)"
    r"|CUBLAS_WORKSPACE_CONFIG|NVIDIA_TF32_OVERRIDE|UCX_TLS"
)


def inherited(target: Target, shaken_if_own: bool = True) -> dict[str, str]:
    settings = {"SHAKEDOWN_SHAKE": str(int(shaken_if_own))} if target.kind is Kind.OWN else {}
    for name, value in sorted(os.environ.items()):
        if value and RECORDED.fullmatch(name):
            settings[name] = value
    return settings


def variants(requests: Sequence[str]) -> list[dict[str, str]]:
    """No change, and then one change at a time. A request is all, NAME, or NAME=A,B."""
    changes: list[dict[str, str]] = [{}]
    for request in requests:
        name, equals, values = request.partition("=")
        if request == "all":
            wanted = WORTH_VARYING
        elif equals and re.fullmatch(r"[A-Za-z_]\w*", name):
            wanted = {name: tuple(value.strip() for value in values.split(","))}
        elif request in WORTH_VARYING:
            wanted = {name: WORTH_VARYING[name]}
        else:
            known = ", ".join(WORTH_VARYING)
            raise BadUsage(f"--vary takes NAME=A,B, or one of {known}; not '{request}'")
        if name in ("SHAKEDOWN_SEED", "CUDA_VISIBLE_DEVICES"):
            raise BadUsage(f"{name} is chosen for each run, so it can't be varied")
        for variable, choices in wanted.items():
            changes += [{variable: choice} for choice in choices]
    return changes
