"""Files that silence known findings: a kind and a pattern on each line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..base.errors import BadUsage
from ..base.names import without_arguments
from .finding import Finding
from .outcome import Outcome
from .wording import KINDS

MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class Suppression:
    kind: str
    pattern: str
    place: str  # its file and line

    def silences(self, finding: Finding) -> bool:
        names: list[str] = []
        for call in filter(None, (finding.call, finding.earlier)):
            names += filter(None, (call.operation, call.kernel, call.kernel.partition("(")[0]))
            names += filter(None, (call.label, *call.ranges, without_arguments(call.kernel)))
            for frame in call.all_frames:
                names += [frame.function, without_arguments(frame.function)]
                names += [frame.file, frame.place]
        return self.kind in ("*", finding.kind) and any(map(self._matches, names))

    def _matches(self, name: str) -> bool:
        return fnmatchcase(name, self.pattern) or fnmatchcase(name, f"*/{self.pattern}")


def read(path: Path) -> list[Suppression]:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadUsage(f"{path}: a suppression file may have at most 1 MB")
    if b"\0" in data:
        raise BadUsage(f"{path}: this is not UTF-8 text; was it saved as UTF-16?")

    suppressions = []
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        words = line.partition("#")[0].strip().split(maxsplit=1)
        if not words:
            continue
        if len(words) == 1:
            raise BadUsage(
                f"{path}:{number}: expected a kind and a pattern, as: unwritten main.c:12"
            )
        if words[0] != "*" and words[0] not in KINDS:
            raise BadUsage(f"{path}:{number}: '{words[0]}' is none of: *, {', '.join(KINDS)}")
        suppressions.append(Suppression(words[0], words[1], f"{path}:{number}"))
    return suppressions


def apply(suppressions: list[Suppression], outcome: Outcome) -> None:
    found = outcome.findings
    outcome.findings = [
        finding for finding in found if not any(entry.silences(finding) for entry in suppressions)
    ]
    outcome.suppressed = len(found) - len(outcome.findings)
    outcome.unused_suppressions = [
        f"{entry.place}: {entry.kind} {entry.pattern}"
        for entry in suppressions
        if not any(map(entry.silences, found))
    ]


def line_for(finding: Finding) -> str:
    """Silences the finding's kind at its innermost line, whatever the file's name holds."""
    stack = finding.call.stack
    frame = next((frame for frame in stack if frame.line is not None), stack[0])
    return f"{finding.kind} {re.sub(r'[][#*?]', '?', frame.place)}"
