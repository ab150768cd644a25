"""Takes all measurements, one program at a time, and saves them."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark import programs
from benchmark.peer import measure_peer
from benchmark.plot import draw_roofline
from benchmark.results import CaseResult, Split
from benchmark.scaling import fitted_costs
from benchmark.tables import report

FORMAT_VERSION = 1
SPLIT_RANKS = 4
SHARING_RANKS = (2, 4)
SOLVE_REPEATS = 3
# Each side rounds in some 40 stages of butterflies.
LARGEST_DIFFERENCE = 1e-13


def median_solve(name: str, ranks: int, folder: Path) -> programs.Json:
    """One slow start can add half to a small solve, and the fit would take that for a cost."""
    runs = [programs.solve(name, ranks, folder) for _ in range(SOLVE_REPEATS)]
    runs.sort(key=lambda run: run["timers"]["total"])
    return runs[SOLVE_REPEATS // 2]


def measure_case(name: str, folder: Path) -> CaseResult:
    print(f"Measuring {name}...", file=sys.stderr)
    solved = median_solve(name, 1, folder)
    shared = [median_solve(name, ranks, folder) for ranks in SHARING_RANKS]
    timings = programs.time_kernels(name, folder)
    peer = measure_peer(folder, on_gpu=solved["platform"]["backend"] == "cuda")
    if not peer.difference <= LARGEST_DIFFERENCE:
        raise programs.Failure(1, f"{name}: pwmini and the peer differ by {peer.difference:.1e}")
    return CaseResult(name, solved, timings, peer, shared)


def measure_split(name: str, folder: Path) -> Split:
    print(f"Splitting {name} over {SPLIT_RANKS} ranks...", file=sys.stderr)
    alone = programs.first_step(name, 1, folder)
    return Split(name, SPLIT_RANKS, alone, programs.first_step(name, SPLIT_RANKS, folder))


def run_benchmark(names: list[str], split_name: str, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        split = measure_split(split_name, Path(scratch))
        cases = [measure_case(name, Path(scratch)) for name in names]

    costs = fitted_costs(cases)
    text = report(cases, split, costs)
    print(text, end="")
    document = {
        "format_version": FORMAT_VERSION,
        "cases": [asdict(case) for case in cases],
        "split": asdict(split),
        "costs": asdict(costs),
    }
    (output / "benchmark.json").write_text(json.dumps(document, indent=1))
    (output / "benchmark.md").write_text(text, encoding="utf-8")
    draw_roofline(cases[-1], output / "roofline.png")
