"""Findings between two pieces of a framework's own work, which its user can't repair."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from .finding import Finding
from .outcome import Outcome


@dataclass(frozen=True)
class Known:
    """It goes by the earlier side, which must be work that the framework does for itself."""

    kind: str
    file: str  # of the innermost frame; these three are patterns
    function: str
    kernel: str
    reason: str

    def covers(self, finding: Finding) -> bool:
        call = finding.earlier
        if finding.kind != self.kind or call is None or not call.through:
            return False
        names = (call.through[0].file, call.through[0].function, call.kernel)
        return all(map(fnmatchcase, names, (self.file, self.function, self.kernel)))


SHIPPED = (
    Known(
        "streams-unordered",
        "*/torch/cuda/graphs.py",
        "capture_begin",
        "*FillFunctor<long>*",
        "This is PyTorch's own doing. As a capture begins, it sets its random generator's state on "
        "the capturing stream, and nothing makes the first replay wait for that. "
        "torch.cuda.synchronize() after the capture orders the two.",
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
