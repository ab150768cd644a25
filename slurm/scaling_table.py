"""Prints the measured and the predicted times of pwmini runs, from their JSON files."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "miniapp/bench"))

from benchmark.model import H100_COSTS, NETWORK_RATE, NVLINK_RATE, on_own_gpus
from benchmark.programs import Json


def prediction(alone: Json, run: Json, gpus_per_node: int) -> str:
    """The model starts from a run on one rank, and knows only of one pool."""
    platform = run["platform"]
    if alone["platform"]["ranks"] > 1 or platform["pools"] > 1:
        return "-"
    rate = NVLINK_RATE if platform["ranks"] <= gpus_per_node else NETWORK_RATE
    costs = H100_COSTS[platform.get("transport", "staged")]
    return f"{on_own_gpus(alone, costs, platform['ranks'], rate).total:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpus-per-node", type=int, default=4)
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    runs = [json.loads(path.read_text()) for path in arguments.files if path.is_file()]
    runs.sort(key=lambda run: run["platform"]["ranks"])

    print("ranks   seconds    in MPI  speed-up  efficiency  predicted seconds  verdict")
    for run in runs:
        ranks, timers = run["platform"]["ranks"], run["timers"]
        speed_up = runs[0]["timers"]["total"] / timers["total"]
        print(
            f"{ranks:5} {timers['total']:9.2f} {timers['mpi']:9.2f} {speed_up:9.2f}"
            f" {speed_up * runs[0]['platform']['ranks'] / ranks:11.0%}"
            f" {prediction(runs[0], run, arguments.gpus_per_node):>18}  {run['verdict']}"
        )


main()
