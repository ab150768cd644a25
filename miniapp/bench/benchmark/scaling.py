"""The report's tables on several ranks: measured on one GPU, and modelled on several."""

from __future__ import annotations

from benchmark.fit import fit_costs
from benchmark.markdown import table
from benchmark.model import NETWORK_RATE, NVLINK_RATE, Costs, on_one_gpu, on_own_gpus
from benchmark.results import CaseResult


def cases_to_fit(cases: list[CaseResult]) -> list[CaseResult]:
    """The last is kept back, to check the fit."""
    return cases[:-1] or cases


def fitted_costs(cases: list[CaseResult]) -> Costs:
    return fit_costs([(case.solved, run) for case in cases_to_fit(cases) for run in case.shared])


def sharing(cases: list[CaseResult], costs: Costs) -> str:
    rows = []
    for case in cases:
        for run in case.shared:
            ranks, measured = run["platform"]["ranks"], run["timers"]["total"]
            predicted = on_one_gpu(case.solved, costs, ranks).total
            rows.append(
                [
                    case.name,
                    str(ranks),
                    f"{run['process_seconds']:.1f}",
                    f"{run['process_seconds'] / case.solved['process_seconds']:.2f}",
                    f"{measured:.2f}",
                    f"{predicted:.2f}",
                    f"{predicted / measured - 1:+.0%}",
                    "yes" if case in cases_to_fit(cases) else "no",
                ]
            )
    header = (
        "Case | Ranks | Process (s) | Times one rank's | Solve (s) | Model (s) | Error | In the fit"
    )
    transport = cases[-1].shared[0]["platform"]["transport"]
    summary = (
        f"Fitted for each rank: {costs.start:.3f} s to start, {1e6 * costs.call:.0f} µs a call,"
        f" and {1e12 * costs.byte:.1f} ms a GB. Taking turns on the device adds"
        f" {1e6 * costs.turn:.0f} µs a call.\n"
    )
    return (
        table(f"Ranks that share the device, {transport} transport", header, rows) + f"\n{summary}"
    )


def several_gpus(case: CaseResult, costs: Costs) -> str:
    alone = case.solved["timers"]["total"]
    rows = []
    for gpus in (1, 2, 4, 8, 16):
        fast, slow = (on_own_gpus(case.solved, costs, gpus, r) for r in (NVLINK_RATE, NETWORK_RATE))
        parts = (fast.unsplit, fast.split, fast.start + fast.calls)
        totals = [f"{time.total:.2f} ({alone / time.total:.2f}x)" for time in (fast, slow)]
        rows.append([str(gpus), *(f"{seconds:.2f}" for seconds in parts), *totals])
    header = "GPUs | Not split | Split | Start and calls | Total on NVLink | Total at 200 Gb/s"
    return table(f"A model, not a measurement: seconds for {case.name}", header, rows)
