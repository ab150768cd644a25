"""The roofline plot."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from benchmark.results import CaseResult


def draw_roofline(case: CaseResult, path: Path) -> None:
    copy = case.rate("ceiling", "copy")
    dgemm = case.rate("ceiling", "dgemm")
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()

    intensities = [0.5, dgemm / copy, 1000]
    roof = [min(dgemm, copy * intensity) / 1e12 for intensity in intensities]
    label = f"copy, {copy / 1e9:.0f} GB/s, and DGEMM, {dgemm / 1e12:.3g} TFLOP/s"
    axes.loglog(intensities, roof, color="0.3", label=label)
    for phase, marker in zip(case.phases(), "osD^v"):
        axes.loglog(
            phase.operations / phase.moved,
            phase.operations / phase.seconds / 1e12,
            marker,
            markersize=8,
            label=f"{phase.name}: {phase.seconds:.2f} s, {phase.share:.0%} of {phase.limit}",
        )

    axes.set_title(f"pwmini, {case.name}, on {case.solved['platform']['device']}")
    axes.set_xlabel("operations for each byte of device memory")
    axes.set_ylabel("TFLOP/s")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("{x:g}")
    axes.grid(color="0.9")
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
