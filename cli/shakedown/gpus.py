"""This node's GPUs, as nvidia-smi lists them."""

from __future__ import annotations

import os
from dataclasses import dataclass

from . import processes

FIELDS = (
    "index",
    "name",
    "uuid",
    "compute_cap",
    "driver_version",
    "ecc.mode.current",
    "ecc.errors.uncorrected.volatile.total",
    "compute_mode",
)


@dataclass(frozen=True)
class Gpu:
    index: str
    model: str
    uuid: str
    architecture: str
    driver: str
    ecc: str = "unknown"
    uncorrected_errors: int = 0
    compute_mode: str = "unknown"


def installed() -> list[Gpu]:
    listing = processes.output_of(
        "nvidia-smi", "--query-gpu=" + ",".join(FIELDS), "--format=csv,noheader"
    )
    gpus = []
    for line in listing.splitlines():
        values = [value.strip() for value in line.split(",")]
        if len(values) != len(FIELDS):
            continue
        index, model, uuid, capability, driver, ecc, errors, mode = values
        gpus.append(
            Gpu(
                index=index,
                model=model,
                uuid=uuid,
                architecture="sm_" + capability.replace(".", ""),
                driver=driver,
                ecc="none" if "N/A" in ecc else ecc.lower(),
                uncorrected_errors=int(errors) if errors.isdigit() else 0,
                compute_mode=mode,
            )
        )
    return gpus


def _named(name: str, gpus: list[Gpu]) -> Gpu | None:
    for gpu in gpus:
        if name == gpu.index or (name.startswith("GPU-") and gpu.uuid.startswith(name)):
            return gpu
    if name.startswith("MIG-") and gpus:
        return Gpu(name, gpus[0].model + " (MIG)", name, gpus[0].architecture, gpus[0].driver)
    return None


def visible() -> list[Gpu]:
    """Those that CUDA_VISIBLE_DEVICES lets through. As for CUDA, a bad entry ends the list."""
    gpus = installed()
    names = os.environ.get("CUDA_VISIBLE_DEVICES")
    if names is None:
        return gpus
    chosen = []
    for name in names.split(","):
        gpu = _named(name.strip(), gpus)
        if gpu is None:
            break
        chosen.append(gpu)
    return chosen
