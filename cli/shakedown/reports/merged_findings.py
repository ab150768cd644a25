"""Merges the checker's findings across tests, ranks and repeats, and words them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..base.results import FindingRecord, FrameRecord, SideRecord
from ..base.text import counted, some, wrapped

MOST_FRAMES = 5
NOT_THE_USERS = ("/usr/include/", "/usr/lib/", "/include/c++/")

# Checkouts on different machines differ in their folders, so a line is known by less than its path.
Line = tuple[str, int, str]


def is_users(frame: FrameRecord) -> bool:
    return frame["line"] > 0 and not any(part in frame["file"] for part in NOT_THE_USERS)


def own_frame(side: SideRecord) -> FrameRecord | None:
    """The innermost line that the user could change, or else the innermost frame."""
    return next(iter([*filter(is_users, side["stack"]), *side["stack"]]), None)


def _line(side: SideRecord) -> Line:
    frame = own_frame(side)
    if frame is None:
        return side["words"], 0, ""
    return PurePath(frame["file"]).name, frame["line"], frame["source"]


def place(frame: FrameRecord) -> str:
    file = PurePath(frame["file"])
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    return f"{shown}:{frame['line']}" if frame["line"] > 0 else str(shown)


@dataclass(eq=False)
class Merged:
    example: FindingRecord
    replay: str
    runs: Counter[str] = field(default_factory=Counter)  # by test
    ranks: set[int] = field(default_factory=set)
    count: int = 0

    @property
    def certain(self) -> bool:
        return self.example["certain"]

    @property
    def heading(self) -> str:
        label = "FINDING" if self.certain else "possible"
        return f"{label}: {self.example['title']} [{self.example['kind']}]"

    @property
    def sides(self) -> list[SideRecord]:
        return [*self.example["sides"], *self.example["buffers"]]

    @property
    def places(self) -> list[str]:
        return [place(frame) for side in self.example["sides"] if (frame := own_frame(side))]

    @property
    def brief(self) -> str:
        doubt = "" if self.certain else "possible "
        return f"{doubt}{self.example['kind']} at {' and '.join(self.places[:2])}"

    @property
    def extent(self) -> str:
        names = some(sorted(self.runs), "test")
        ranks = ", on rank " + " ".join(map(str, sorted(self.ranks))) if any(self.ranks) else ""
        runs = counted(sum(self.runs.values()), "run")
        return f"Seen {counted(self.count, 'time')} in {runs} of {names}{ranks}"

    def as_text(self) -> str:
        lines = [self.heading]
        for side in self.sides:
            lines.append(f"  {side['words']}")
            for frame in side["stack"][:MOST_FRAMES]:
                lines.append(f"      {place(frame)} in {frame['function']}")
                if frame is own_frame(side) and frame["source"]:
                    lines.append(f"        | {frame['source']}")
        lines += wrapped(f"Repair: {self.example['repair']}")
        frames = filter(None, map(own_frame, self.example["sides"]))
        if any(frame["line"] == 0 for frame in frames):
            lines.append("  For source lines, build with -g, and have addr2line on the path.")
        lines.append(f"  {self.extent}")
        if self.replay:
            lines.append(f"  Replay: {self.replay}")
        return "\n".join(lines)


class Findings:
    def __init__(self) -> None:
        self._merged: dict[tuple[str, frozenset[Line]], Merged] = {}

    def add(self, test: str, replay: str, findings: list[FindingRecord]) -> list[Merged]:
        """Takes the findings of one run."""
        met = {}
        for finding in findings:
            # Which side of a race came first may change from run to run.
            key = (finding["kind"], frozenset(map(_line, finding["sides"])))
            merged = met[key] = self._merged.setdefault(key, Merged(finding, replay))
            if finding["certain"] and not merged.certain:
                merged.example, merged.replay = finding, replay
            merged.ranks.update(finding["ranks"])
            merged.count += finding["count"]
        for merged in met.values():
            merged.runs[test] += 1
        return list(met.values())

    def certain_first(self) -> list[Merged]:
        return sorted(self._merged.values(), key=lambda merged: (not merged.certain, merged.places))
