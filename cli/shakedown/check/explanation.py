"""Where a run crashed, hung or parted from another. Unlike a finding, it may have many sides."""

from __future__ import annotations

from dataclasses import dataclass, field

from .stacks import Call

Side = tuple[str, Call]  # what happens there, in words


@dataclass
class Explanation:
    kind: str
    title: str
    sides: list[Side]
    repair: str
    ranks: list[int] = field(default_factory=list)
    certain: bool = True
