"""The checker's findings as SARIF 2.1.0, with all that GitHub's code scanning requires."""

from __future__ import annotations

import gzip
import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..base import source_lines
from ..base.results import FindingRecord, FrameRecord, SideRecord
from ..base.text import counted, plain
from ..check.wording import KINDS
from .merged_findings import Merged, is_users, own_frame
from .tally import Tally

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
SOURCE_ROOT = "%SRCROOT%"

# GitHub's limits. It keeps no more results or locations than these, and refuses a larger file.
MOST_RESULTS = 5000
MOST_RELATED_LOCATIONS = 99
MOST_GZIPPED_BYTES = 7_000_000  # under 10 MB also in the base 64 of an upload
LONGEST_NAME = 255
LONGEST_DESCRIPTION = 512  # 1,024 once its braces are doubled

# GitHub refuses the whole file if one result has no location.
NOWHERE = FrameRecord(function="", file="unknown-location", line=0, source="", column=1)

Json = dict[str, Any]
Place = tuple[str, FrameRecord]  # what happens, and where


def _message(text: str) -> Json:
    """Single braces would be placeholders."""
    return {"text": plain(text).replace("{", "{{").replace("}", "}}")}


def _has_line(file: Path, frame: FrameRecord) -> bool:
    if not frame["source"]:
        return False
    return frame["source"] in (source_lines.read(file, frame["line"]) or "")


def _uri(frame: FrameRecord) -> str:
    """Relative to the current folder, also if the run was made in a checkout elsewhere."""
    file = Path(plain(frame["file"]))
    if not file.is_absolute():
        return quote(str(file))
    if file.is_relative_to(Path.cwd()):
        return quote(str(file.relative_to(Path.cwd())))
    for start in range(1, len(file.parts)):
        if _has_line(ending := Path(*file.parts[start:]), frame):
            return quote(str(ending))
    return file.as_uri()


def _region(frame: FrameRecord) -> Json:
    """GitHub requires all four bounds, so a frame without a line gets the start of its file."""
    line, column = max(frame["line"], 1), max(frame["column"], 1)
    region: Json = {
        "startLine": line,
        "startColumn": column,
        "endLine": line,
        "endColumn": column + max(len(frame["source"]), 1),
    }
    if frame["source"]:
        region["snippet"] = {"text": plain(frame["source"])}
    return region


def _location(words: str, frame: FrameRecord) -> Json:
    uri = _uri(frame)
    base = {} if uri.startswith("file:") else {"uriBaseId": SOURCE_ROOT}
    physical = {"artifactLocation": {"uri": uri, **base}, "region": _region(frame)}
    return {"physicalLocation": physical, "message": _message(words)}


def _places(sides: list[SideRecord]) -> list[Place]:
    places = []
    for side in sides:
        frame = own_frame(side)
        if frame and frame["file"]:
            places.append((side["words"], frame))
    return places


def _alert_and_others(finding: FindingRecord) -> tuple[Place, list[tuple[str, Place]]]:
    """Where the alert goes, and the other places with their roles."""
    sides, buffers = _places(finding["sides"]), _places(finding["buffers"])
    # The alert goes on the later side, unless only the earlier is in the user's code.
    if finding["kind"] == "hang":  # what holds the rest up comes first there
        sides.reverse()
    sides.sort(key=lambda place: is_users(place[1]))
    alert = (sides or buffers or [("no stack was recorded", NOWHERE)]).pop()
    others = [("The other side", place) for place in sides]
    others += [("The buffer's origin", place) for place in buffers]
    return alert, others[-MOST_RELATED_LOCATIONS:]


def _rule(merged: Merged) -> Json:
    kind = merged.example["kind"]
    title, repair = merged.example["title"], merged.example["repair"]
    if kind in KINDS:  # a rule's words must not change with the finding
        title = KINDS[kind].title.format(number="N")
        repair = KINDS[kind].repair.format(name="the array")
    description = f"In a run of the program, {title}."
    return {
        "id": kind,
        "name": kind.title().replace("-", "")[:LONGEST_NAME],
        "shortDescription": _message(title[:LONGEST_DESCRIPTION]),
        "fullDescription": _message(description[:LONGEST_DESCRIPTION]),
        "help": _message(repair or description),  # it may not be empty
        "properties": {"tags": ["correctness"]},
    }


def _fingerprint(merged: Merged) -> str:
    """It has no line numbers, so that an alert stays the same while the code around it moves."""
    frames = filter(None, map(own_frame, merged.example["sides"]))
    lines = sorted((Path(frame["file"]).name, frame["source"]) for frame in frames)
    return hashlib.sha256(json.dumps([merged.example["kind"], lines]).encode()).hexdigest()[:16]


def _result(merged: Merged, fingerprint: str) -> Json:
    finding = merged.example
    (words, frame), others = _alert_and_others(finding)
    related, links = [], []
    for number, (role, place) in enumerate(others, start=1):
        related.append({"id": number, **_location(*place)})
        links.append(f"[{role}]({number}).")
    deeds = ", ".join(side["words"] for side in finding["sides"])
    sentences = [f"{finding['title']}: {deeds}.", finding["repair"], f"{merged.extent}.", *links]
    if frame["line"] <= 0:
        sentences.append("Its source line is not known.")
    return {
        "ruleId": finding["kind"],
        "level": "error" if merged.certain else "warning",
        "message": _message(" ".join(sentences)),
        "locations": [_location(words, frame)],
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"replay": plain(merged.replay), "tests": sorted(map(plain, merged.runs))},
    }


def _document(findings: list[Merged], gaps: list[str]) -> str:
    alike: Counter[str] = Counter()
    results = []
    for merged in findings:
        fingerprint = _fingerprint(merged)
        alike[fingerprint] += 1
        results.append(_result(merged, f"{fingerprint}:{alike[fingerprint]}"))

    rules = {merged.example["kind"]: _rule(merged) for merged in findings}
    # GitHub takes no findings from a run that failed, and in SARIF an "error" here means that too.
    invocation = {
        "executionSuccessful": True,
        "toolExecutionNotifications": [
            {"level": "warning", "message": _message(gap)} for gap in gaps
        ],
    }
    run = {
        "tool": {"driver": {"name": "Shakedown", "rules": list(rules.values())}},
        "invocations": [invocation],
        "originalUriBaseIds": {SOURCE_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def render(tally: Tally) -> str:
    findings = tally.findings.certain_first()
    gaps = tally.gaps()
    if not tally.checked_runs and not findings:
        gaps.append("No run was checked. Use shakedown hunt --check.")

    kept = min(len(findings), MOST_RESULTS)
    while True:
        notes = list(gaps)
        if kept < len(findings):
            left_out = counted(len(findings) - kept, "finding")
            notes.append(f"Left out, for GitHub's limits: {left_out}. The other reports have all.")
        document = _document(findings[:kept], notes)
        if kept == 0 or len(gzip.compress(document.encode())) <= MOST_GZIPPED_BYTES:
            return document
        kept //= 2
