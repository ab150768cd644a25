"""The report, in Markdown."""

from __future__ import annotations

from benchmark.markdown import table
from benchmark.model import Costs
from benchmark.results import CaseResult, Split
from benchmark.scaling import several_gpus, sharing

# Each kind of kernel, and the ceiling that it is held against.
CEILING_OF = {"streaming": "copy", "part": "copy", "reduction": "dot", "product": "dgemm"}


def show_rate(ceiling: str, rate: float) -> str:
    return f"{rate / 1e12:.3g} TFLOP/s" if ceiling == "dgemm" else f"{rate / 1e9:.0f} GB/s"


def solves(cases: list[CaseResult]) -> str:
    rows = [
        [
            case.name,
            str(case.solved["steps"]),
            f"{case.solved['process_seconds']:.1f}",
            f"{case.solved['device_bytes'] / 1e9:.2f}",
            f"{sum(phase.operations for phase in case.phases()) / 1e12:.3g}",
        ]
        for case in cases
    ]
    return table("Whole solves", "Case | Steps | Process (s) | Buffers (GB) | TFLOP", rows)


def local_steps(cases: list[CaseResult]) -> str:
    rows = []
    for case in cases:
        ours = 1e6 / case.rate("step", "complex")
        real = 1e6 / case.rate("step", "real")
        peer = 1e6 * case.peer.seconds_per_band
        rows.append(
            [
                "x".join(map(str, case.solved["system"]["grid"])),
                f"{peer:.1f} (batch {case.peer.batch})",
                f"{ours:.1f}",
                f"{peer / ours:.2f}",
                f"{real:.1f}",
                f"{ours / real:.2f}",
                f"{case.peer.difference:.0e}",
            ]
        )
    header = (
        f"Grid | {cases[0].peer.name} | Complex | Gain | Real | Gain over complex"
        " | Difference from the peer"
    )
    return table("The local-potential step, in microseconds a band", header, rows)


def kernels(case: CaseResult) -> str:
    rows = []
    for timing in case.timings:
        if timing.kind == "ceiling":
            rows.append([timing.kind, timing.name, show_rate(timing.name, timing.rate), ""])
        elif timing.kind == "latency":
            rows.append([timing.kind, timing.name, f"{1e6 * timing.seconds:.0f} µs", ""])
        elif timing.kind in CEILING_OF:
            ceiling = CEILING_OF[timing.kind]
            share = f"{timing.rate / case.rate('ceiling', ceiling):.0%} of {ceiling}"
            rows.append([timing.kind, timing.name, show_rate(ceiling, timing.rate), share])
    rows.sort(key=lambda row: row[0] != "ceiling")
    return table(f"Kernels, at the size of {case.name}", "Kind | Name | Rate | Share", rows)


def roofline(case: CaseResult) -> str:
    rows = [
        [
            phase.name,
            f"{phase.seconds:.2f}",
            f"{phase.operations / phase.seconds / 1e12:.3g}",
            f"{phase.moved / phase.seconds / 1e9:.0f}",
            f"{phase.share:.0%} of {phase.limit}",
        ]
        for phase in case.phases()
    ]
    listed = {row[0] for row in rows} | {"total"}
    for name, seconds in case.solved["timers"].items():
        if name not in listed:
            rows.append([name, f"{seconds:.2f}", "", "", ""])
    return table(f"Phases of {case.name}", "Phase | Seconds | TFLOP/s | GB/s | Share", rows)


def splitting(split: Split) -> str:
    rows = [
        [
            str(ranks),
            f"{result['device_bytes'] / 1e9:.2f}",
            f"{result['device_bytes'] / split.alone['device_bytes']:.0%}",
            *(
                f"{result['traffic'][kind] / 1e9:.3g}"
                for kind in ("transposed", "summed", "broadcast")
            ),
        ]
        for ranks, result in ((1, split.alone), (split.ranks, split.shared))
    ]
    header = "Ranks | Buffers (GB) | Share | Transposed (GB) | Summed (GB) | Broadcast (GB)"
    return table(f"One rank's share in the first step of {split.case}", header, rows)


def report(cases: list[CaseResult], split: Split, costs: Costs) -> str:
    largest = cases[-1]
    platform = largest.solved["platform"]
    heading = f"# {platform['device']}\n\n{platform['compiler']}, {platform['libraries']}\n"
    parts = [heading, solves(cases), local_steps(cases), kernels(largest), roofline(largest)]
    parts += [splitting(split), sharing(cases, costs), several_gpus(largest, costs)]
    return "\n".join(parts)
