"""Findings between two pieces of a framework's own work, which its user can't repair."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .finding import Finding
from .outcome import Outcome
from .stacks import Call


@dataclass(frozen=True)
class Known:
    covers: Callable[[Finding], bool]
    reason: str


def _is_state_of_generator(finding: Finding) -> bool:
    call = finding.earlier
    if finding.kind != "streams-unordered" or call is None or not call.through:
        return False
    caller = call.through[0]
    is_capture = (
        caller.file.endswith("/torch/cuda/graphs.py") and caller.function == "capture_begin"
    )
    return is_capture and "FillFunctor<long>" in call.kernel


def _is_in_reduction_of_kokkos(call: Call) -> bool:
    """Without lines: outside a TeamPolicy, a user's code has no shared memory."""
    frames = call.inside_through + call.inside
    if any(frame.line for frame in frames):
        return any(frame.file.endswith("/Kokkos_Cuda_ReduceScan.hpp") for frame in frames)
    return "Kokkos::Impl::ParallelReduce<" in call.kernel and "TeamPolicy" not in call.kernel


def _is_idle_lane_of_kokkos(finding: Finding) -> bool:
    is_race = finding.kind == "kernel-race" and finding.in_shared_memory
    calls = [finding.call, *filter(None, [finding.earlier])]
    return (
        is_race and "of its warp" in finding.title and all(map(_is_in_reduction_of_kokkos, calls))
    )


SHIPPED = (
    Known(
        _is_state_of_generator,
        "This is PyTorch's own doing. As a capture begins, it sets its random generator's state on "
        "the capturing stream, and nothing makes the first replay wait for that. "
        "torch.cuda.synchronize() after the capture orders the two.",
    ),
    Known(
        _is_idle_lane_of_kokkos,
        "This is Kokkos's own doing, and harmless. In the last step of a block's reduction, the "
        "lanes that take no part copy the result with no sync, and nothing uses their copies.",
    ),
)


def set_aside(outcome: Outcome) -> None:
    """They are listed, with their reasons, and fail no run."""
    for entry in SHIPPED:
        covered = list(filter(entry.covers, outcome.findings))
        outcome.known += [replace(finding, repair=entry.reason) for finding in covered]
        outcome.findings = [finding for finding in outcome.findings if finding not in covered]


def owner_of_both_sides(finding: Finding) -> str:
    """No line of the user's leads to either, or both are inside a kernel that has none."""
    if finding.earlier is None:
        return ""
    calls = (finding.call, finding.earlier)
    is_inside = bool(finding.call.thread)
    if any(call.users_inside if is_inside else call.is_users for call in calls):
        return ""
    return finding.call.framework if finding.call.framework == finding.earlier.framework else ""
