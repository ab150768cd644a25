"""shakedown diff: says where two traces part."""

from __future__ import annotations

from pathlib import Path

from ..base.errors import BadUsage
from ..base.text import counted, plain, wrapped
from . import exact, plot, reading, tolerance
from .parting import Parting
from .reading import Step, Trace

HIDDEN = "Tracing waits for each operation and zeroes new memory, which hides this fault: {}"
OLDER = "Traces of version 1 have no CUDA kernels."
MIXED = (
    "The traces are of versions 1 and 2, whose checksums can't be compared. Trace both runs with "
    "one release."
)


def _first_nans(traces: list[Trace]) -> list[Parting]:
    firsts = ((trace, min(trace.first_nans.values(), default=None)) for trace in traces)
    return [Parting(f"The first NaN in {trace.path}", step) for trace, step in firsts if step]


def _gaps(traces: list[Trace], left_out: list[Step]) -> list[str]:
    lines = [f"{trace.path} ends before its run did." for trace in traces if trace.is_cut_short]
    if left_out:
        heading = f"Not compared in full: {counted(len(left_out), 'operation')}. The first"
        lines += Parting(heading, min(left_out)).lines()
    return lines


def _exactly(own: Trace, other: Trace) -> tuple[list[str], int]:
    traces = [own, other]
    is_mixed = own.version != other.version
    partings = [] if is_mixed else list(filter(None, [exact.parting(own, other)]))
    for one, two in () if partings or is_mixed else ((own, other), (other, own)):
        if step := exact.first_unmatched(one, two):
            partings.append(Parting(f"The first operation that only {one.path} has", step))
    lines = [line for parting in partings for line in parting.lines()]
    gaps = [MIXED] if is_mixed else [] if partings else _gaps(traces, own.partial or other.partial)
    hidden = [] if partings else own.findings or other.findings
    if not partings and not is_mixed:
        agree = "What was seen of the runs agrees" if gaps or hidden else "The traces agree"
        lines.append(f"{agree}, in {counted(sum(own.lengths.values()), 'operation')}.")
        lines += [OLDER] if own.version == 1 else []
    for cause in hidden:
        lines += wrapped(HIDDEN.format(cause["words"]), first_indent="")
        lines += [f"      {frame}" for frame in cause["stack"]]
    nans = _first_nans(traces)
    lines += [*gaps, *(line for parting in nans for line in parting.lines())]
    return lines, 1 if partings or nans or hidden else 3 if gaps else 0


def _within(own: Trace, other: Trace, comparison: tolerance.Comparison) -> tuple[list[str], int]:
    if comparison.parting:
        return comparison.parting.lines(), 1
    gaps = _gaps([own, other], comparison.left_out)
    if comparison.only_second:
        gaps.append(
            f"Not compared: {counted(comparison.only_second, 'operation')} of {other.path}."
        )
    if not comparison.points:
        return ["No operation could be compared.", *gaps], 3
    agree = "What was seen of the runs agrees" if gaps else "The traces agree"
    largest = max(point.difference.error for point in comparison.points)
    count = counted(len(comparison.points), "operation")
    return [f"{agree} to a relative error of {largest:.2g}, in {count}.", *gaps], 3 if gaps else 0


def diff(paths: list[Path], allowed: float | None, page: Path | None) -> int:
    if page and page.exists() and any(path.exists() and page.samefile(path) for path in paths):
        raise BadUsage(f"{page}: --html would overwrite a trace")
    needs_values = allowed is not None or page is not None
    own, other = (reading.read(path, needs_values) for path in paths)
    comparison = (
        tolerance.compare(own, other, allowed or 0, to_the_end=bool(page)) if needs_values else None
    )
    if comparison is None or allowed is None:
        lines, status = _exactly(own, other)
    else:
        lines, status = _within(own, other, comparison)
    print(plain("\n".join(lines)))
    if page and comparison:
        page.write_text(plot.render(list(map(str, paths)), comparison, lines), encoding="utf-8")
    return status
