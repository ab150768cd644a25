"""Puts findings and explanations into the stored form, with their source lines."""

from __future__ import annotations

from pathlib import Path

from ..base import source_lines
from ..base.names import shortened
from ..base.results import FindingRecord, FrameRecord, SideRecord
from ..check import report
from ..check.explanation import Explanation
from ..check.finding import Finding
from ..check.stacks import Call, Frame, Stacks

LONGEST_TEXT = 200
MOST_EXPLANATIONS = 8
MOST_SIDES = 24
MOST_FRAMES = 16


def _frame(frame: Frame, stacks: Stacks) -> FrameRecord:
    file, source = frame.file, ""
    binaries = stacks.modules_built_from(file)
    if frame.line and (line := source_lines.read(Path(file), frame.line, binaries)) is not None:
        file, source = str(Path(file).resolve()), line
    return FrameRecord(
        function=shortened(frame.function),
        file=file,
        line=frame.line or 0,
        source=source.strip()[:LONGEST_TEXT],
        column=1 + len(source) - len(source.lstrip()),
    )


def _side(words: str, call: Call, stacks: Stacks) -> SideRecord:
    frames = call.frames[:MOST_FRAMES]
    return SideRecord(words=words, stack=[_frame(frame, stacks) for frame in frames])


def of_finding(finding: Finding, stacks: Stacks) -> FindingRecord:
    buffer = finding.buffer
    return FindingRecord(
        kind=finding.kind,
        certain=finding.certain,
        title=finding.title,
        sides=[_side(words, call, stacks) for words, call in report.deeds(finding)],
        buffers=[_side(report.buffer_words(finding, buffer), buffer.origin, stacks)]
        if buffer
        else [],
        repair=finding.repair,
        count=finding.count,
        ranks=finding.ranks,
    )


def of_explanations(explanations: list[Explanation], stacks: Stacks) -> list[FindingRecord]:
    return [
        FindingRecord(
            kind=each.kind,
            certain=each.certain,
            title=each.title,
            sides=[_side(words, call, stacks) for words, call in each.sides[:MOST_SIDES]],
            buffers=[],
            repair=each.repair,
            count=1,
            ranks=each.ranks,
        )
        for each in explanations[:MOST_EXPLANATIONS]
    ]
