"""This node's GPUs, as the script list-gpus describes them."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from importlib import resources

from ..base import processes

COLUMNS = 8


@dataclass(frozen=True)
class Gpu:
    index: str  # nvidia-smi's, which need not be CUDA's
    model: str
    uuid: str
    architecture: str
    driver: str
    ecc: str = "unknown"
    uncorrected_errors: int = 0
    compute_mode: str = "unknown"


def _source(name: str) -> str:
    """In the zip application, a script is no file that could be run."""
    return resources.files(__package__).joinpath(name).read_text()


def _gpu(values: list[str]) -> Gpu:
    index, model, uuid, capability, driver, ecc, errors, mode = values
    return Gpu(
        index=index,
        model=model,
        uuid=uuid,
        architecture="sm_" + capability.replace(".", ""),
        driver=driver,
        ecc="none" if "N/A" in ecc else ecc.lower(),
        uncorrected_errors=int(errors) if errors.isdigit() else 0,
        compute_mode=mode,
    )


def _listed(names: str | None) -> list[Gpu]:
    setting = "-uCUDA_VISIBLE_DEVICES" if names is None else f"CUDA_VISIBLE_DEVICES={names}"
    listing = processes.output_of("env", setting, "bash", "-c", _source("list-gpus"))
    rows = [[value.strip() for value in line.split(",")] for line in listing.splitlines()]
    return [_gpu(row) for row in rows if len(row) == COLUMNS]


def installed() -> list[Gpu]:
    return _listed(None)


def _names_from_driver(cards: list[Gpu]) -> str:
    uuids = processes.output_of(sys.executable, "-I", "-c", _source("cuda_devices.py")).split()
    whole = {card.uuid for card in cards}
    return ",".join(f"GPU-{uuid}" if f"GPU-{uuid}" in whole else f"MIG-{uuid}" for uuid in uuids)


def visible() -> list[Gpu]:
    """Those that CUDA_VISIBLE_DEVICES lets through.

    nvidia-smi numbers cards by their place on the bus. CUDA by default puts the fastest first and
    promises nothing of the rest, so only its driver can say which card a number means.
    """
    cards = installed()
    names = os.environ.get("CUDA_VISIBLE_DEVICES")
    if names is None or not cards:
        return cards
    if len(cards) > 1 and any(name.strip().isdigit() for name in names.split(",")):
        names = _names_from_driver(cards)
    return _listed(names)
