"""Prints the measured and the predicted times of pwmini runs, from their JSON files."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "miniapp/bench"))

from benchmark.model import NETWORK_RATE, NVLINK_RATE, Costs, on_own_gpus
from benchmark.programs import Json


def read_costs(benchmark: str) -> tuple[Costs, str]:
    """With a line that says where they are from. A bad file must not cost the measured times."""
    unfitted = "The prediction is a model that counts only the links' time"
    if not benchmark:
        return Costs(0, 0, 0), f"{unfitted}; set SHAKEDOWN_BENCHMARK for MPI's own costs."
    try:
        costs = Costs(**json.loads(Path(benchmark).read_bytes())["costs"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        return Costs(0, 0, 0), f"{unfitted}, as {benchmark} gives no costs: {error!r}"
    return costs, f"The prediction is a model, with the costs fitted in {benchmark}."


def prediction(alone: Json, run: Json, costs: Costs, gpus_per_node: int) -> str:
    """The model starts from a run on one rank, and knows only of one pool."""
    platform = run["platform"]
    if alone["platform"]["ranks"] > 1 or platform["pools"] > 1:
        return "-"
    rate = NVLINK_RATE if platform["ranks"] <= gpus_per_node else NETWORK_RATE
    return f"{on_own_gpus(alone, costs, platform['ranks'], rate).total:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpus-per-node", type=int, default=4)
    parser.add_argument("--benchmark", default="", help="pwmini-benchmark's benchmark.json")
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    runs = [json.loads(path.read_text()) for path in arguments.files if path.is_file()]
    runs.sort(key=lambda run: run["platform"]["ranks"])
    costs, origin = read_costs(arguments.benchmark)

    print("ranks   seconds    in MPI  speed-up  efficiency  predicted seconds  verdict")
    for run in runs:
        ranks, timers = run["platform"]["ranks"], run["timers"]
        predicted = prediction(runs[0], run, costs, arguments.gpus_per_node)
        speed_up = runs[0]["timers"]["total"] / timers["total"]
        print(
            f"{ranks:5} {timers['total']:9.2f} {timers['mpi']:9.2f} {speed_up:9.2f}"
            f" {speed_up * runs[0]['platform']['ranks'] / ranks:11.0%}"
            f" {predicted:>18}  {run['verdict']}"
        )
    print(origin)


main()
