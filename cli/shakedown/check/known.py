"""Findings between two pieces of a framework's own work, which its user can't repair."""

from __future__ import annotations

from .finding import Finding


def owner_of_both_sides(finding: Finding) -> str:
    """No line of the user's leads to either, or both are inside a kernel that has none."""
    if finding.earlier is None:
        return ""
    calls = (finding.call, finding.earlier)
    is_inside = bool(finding.call.thread)
    if any(call.users_inside if is_inside else call.is_users for call in calls):
        return ""
    return finding.call.framework if finding.call.framework == finding.earlier.framework else ""
