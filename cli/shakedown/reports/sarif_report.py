"""The checker's findings as SARIF 2.1.0, with all that GitHub's code scanning requires."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..base import source_lines
from ..base.results import FrameRecord, SideRecord
from ..base.text import plain
from ..check.wording import KINDS
from .merged_findings import Merged, is_users, own_frame
from .tally import Tally

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
SOURCE_ROOT = "%SRCROOT%"

Json = dict[str, Any]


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
    region: Json = {"startLine": frame["line"], "endLine": frame["line"]}
    if frame["source"]:
        region["startColumn"] = frame["column"]
        region["endColumn"] = frame["column"] + len(frame["source"])
        region["snippet"] = {"text": plain(frame["source"])}
    return region


def _location(side: SideRecord, frame: FrameRecord) -> Json:
    uri = _uri(frame)
    base = {} if uri.startswith("file:") else {"uriBaseId": SOURCE_ROOT}
    physical: Json = {"artifactLocation": {"uri": uri, **base}}
    if frame["line"] > 0:
        physical["region"] = _region(frame)
    return {"physicalLocation": physical, "message": _message(side["words"])}


def _rule(merged: Merged) -> Json:
    kind = merged.example["kind"]
    title, repair = merged.example["title"], merged.example["repair"]
    if kind in KINDS:  # a rule's words must not change with the finding
        title = KINDS[kind].title.format(number="N")
        repair = KINDS[kind].repair.format(name="the array")
    return {
        "id": kind,
        "name": kind.title().replace("-", ""),
        "shortDescription": _message(title),
        "fullDescription": _message(f"In a run of the program, {title}."),
        "help": _message(repair),
        "properties": {"tags": ["correctness"]},
    }


def _fingerprint(merged: Merged) -> str:
    """It has no line numbers, so that an alert stays the same while the code around it moves."""
    frames = filter(None, map(own_frame, merged.example["sides"]))
    lines = sorted((Path(frame["file"]).name, frame["source"]) for frame in frames)
    return hashlib.sha256(json.dumps([merged.example["kind"], lines]).encode()).hexdigest()[:16]


def _result(merged: Merged, fingerprint: str) -> Json:
    finding = merged.example
    sides = [(side, frame) for side in finding["sides"] if (frame := own_frame(side))]
    buffers = [(side, frame) for side in finding["buffers"] if (frame := own_frame(side))]
    # The alert goes on the later side, unless only the earlier is in the user's code.
    if finding["kind"] == "hang":  # what holds the rest up comes first there
        sides.reverse()
    sides.sort(key=lambda pair: is_users(pair[1]))
    related = [_location(*pair) for pair in [*sides[:-1], *buffers]]
    roles = ["The other side"] * len(sides[:-1]) + ["The buffer's origin"] * len(buffers)
    links = [f"[{role}]({number})." for number, role in enumerate(roles, start=1)]
    deeds = ", ".join(side["words"] for side in finding["sides"])
    sentences = [f"{finding['title']}: {deeds}.", finding["repair"], f"{merged.extent}.", *links]
    return {
        "ruleId": finding["kind"],
        "level": "error" if merged.certain else "warning",
        "message": _message(" ".join(sentences)),
        "locations": [_location(*pair) for pair in sides[-1:]],
        "relatedLocations": [{"id": number, **each} for number, each in enumerate(related, 1)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"replay": plain(merged.replay), "tests": sorted(map(plain, merged.runs))},
    }


def render(tally: Tally) -> str:
    findings = tally.findings.certain_first()
    alike: Counter[str] = Counter()
    results = []
    for merged in findings:
        fingerprint = _fingerprint(merged)
        alike[fingerprint] += 1
        results.append(_result(merged, f"{fingerprint}:{alike[fingerprint]}"))

    gaps = tally.gaps()
    if not tally.checked_runs and not findings:
        gaps.append("No run was checked. Use shakedown hunt --check.")
    rules = {merged.example["kind"]: _rule(merged) for merged in findings}
    invocation = {
        "executionSuccessful": not gaps,
        "toolExecutionNotifications": [
            {"level": "error", "message": _message(gap)} for gap in gaps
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
