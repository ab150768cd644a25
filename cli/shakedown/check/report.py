"""The outcome of a check, as text and as JSON."""

from __future__ import annotations

import json
import re
from dataclasses import asdict

from ..base.names import shortened
from ..base.text import counted, plain, wrapped
from . import coverage, host_threads, known, suppressions
from .explanation import Explanation
from .finding import Buffer, Finding
from .host_threads import Hang
from .outcome import Outcome
from .stacks import Call, Frame
from .waste import Waste

FORMAT_VERSION = 1
MOST_FRAMES = 4
MOST_RANGES = 3
MOST_UNUSED_SHOWN = 10
NEVER_CHECKED = "races between the host's own loads and stores"
MANGLED_BEFORE_OFFSET = re.compile(r"^_Z\w+(?=\+0x)")
NO_LINES_INSIDE = (
    "For lines inside a kernel, build with Clang's -g or nvcc's -lineinfo, and have NVIDIA's "
    "nvdisasm on the path."
)


def _frame_lines(frames: tuple[Frame, ...], most: int = MOST_FRAMES) -> list[str]:
    return [
        f"      {MANGLED_BEFORE_OFFSET.sub('', frame.place)} in {shortened(frame.function)}"
        for frame in frames[:most]
    ]


def stack_lines(call: Call) -> list[str]:
    inside = _frame_lines(call.users_inside, MOST_FRAMES - 1)
    outside = _frame_lines(
        call.frames[len(call.users_inside) :], MOST_FRAMES + 1 - max(len(inside), 1)
    )
    return [*inside, *(["    launched at"] if inside and outside else []), *outside]


def _actor(call: Call) -> str:
    # Kokkos labels a kernel with its functor's type, unless the program has named it.
    label = shortened(call.label) if call.label.endswith(">") else call.label
    name = f'"{label}"' if label else shortened(call.kernel)
    if call.thread:
        return f"{call.thread} of {name}" if call.label else call.thread
    if not call.kernel:
        return f"{call.operation} of {name}" if call.label else call.operation
    is_launch = re.match(r"cu(da)?(Launch|GraphAdd)", call.operation)
    return f"the kernel {name}" if is_launch else f"{call.operation} (kernel {name})"


def _setting(call: Call) -> str:
    parts = [f"through {call.framework}"] if call.framework else []
    if call.ranges:
        parts.append("in " + " > ".join(f'"{name}"' for name in call.ranges[-MOST_RANGES:]))
    return "".join(f", {part}" for part in parts)


def _deed(call: Call, verb: str, operand: str, subject: str) -> str:
    action = f" {verb} {subject}".rstrip() if verb else ""
    role = f", as its {operand}" if operand else ""
    return f"{_actor(call)}{action}{role}{_setting(call)}"


def deeds(finding: Finding) -> list[tuple[str, Call]]:
    """What each side does, in words. The earlier one, if there is one, comes first."""
    memory, it = "shared memory" if finding.in_shared_memory else "the memory", "it"
    if finding.kind in ("divergent-barrier", "first-nan"):
        memory = it = ""
    if finding.address is not None:
        it = f"address {finding.address:#x}"
        memory = "the buffer" if finding.earlier else it
    if finding.earlier is None:
        return [(_deed(finding.call, finding.does, finding.operand, memory), finding.call)]
    first = _deed(finding.earlier, finding.did, finding.earlier_operand, memory)
    second = _deed(finding.call, finding.does, finding.operand, it)
    return [(first, finding.earlier), (f"and {second}", finding.call)]


def buffer_words(finding: Finding, buffer: Buffer) -> str:
    name = f"{buffer.name}, " if buffer.name else ""
    start = finding.bytes.start if finding.bytes else 0
    which = "The buffer is"
    if finding.address is not None and not 0 <= start < buffer.size:
        gap = f"{-start:,} bytes above" if start < 0 else f"{start - buffer.size:,} bytes below"
        which = f"The nearest buffer, {gap} it, is"
    return f"{which} {name}{buffer.size:,} bytes, from {buffer.origin.operation}"


def _by_lines(findings: list[Finding]) -> list[list[Finding]]:
    """One missing wait in a subroutine gives a finding for each pair of its callers."""
    groups: dict[object, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: not finding.certain):
        lines = tuple(
            (call.operation, call.users_inside[:1], call.stack[:1]) for _, call in deeds(finding)
        )
        groups.setdefault((finding.kind, finding.certain, lines), []).append(finding)
    return list(groups.values())


def _finding(finding: Finding, others: int, with_ranks: bool) -> list[str]:
    notes = [finding.kind]
    if finding.count > 1:
        notes.append(f"{finding.count:,} times")
    if with_ranks:
        notes.append("rank " + " ".join(map(str, finding.ranks)))
    label = "FINDING" if finding.certain else "possible"
    lines = [f"{label}: {finding.title} [{', '.join(notes)}]"]

    for words, call in deeds(finding):
        shares_launch = call.thread and call is finding.earlier and call.users_inside
        lines += [f"  {words}"]
        lines += _frame_lines(call.inside, MOST_FRAMES - 1) if shares_launch else stack_lines(call)
    if buffer := finding.buffer:
        lines += [f"  {buffer_words(finding, buffer)}", *stack_lines(buffer.origin)[:2]]
    shared = finding.bytes if finding.address is None and finding.element is None else None
    if shared and finding.kind.startswith(("stale-", "unwritten", "kernel-")):
        lines += [f"  This was seen at its byte {shared.start:,}"]
    elif shared:
        verb = "meet" if finding.certain else "may meet"
        lines += [f"  They {verb} within its bytes {shared.start:,} to {shared.end - 1:,}"]
    if owner := known.owner_of_both_sides(finding):
        lines += [f"  Both sides are {owner}'s own code."]
    if others:
        lines += [f"  Other callers give {counted(others, 'more finding')} here, as --json lists"]
    lines += wrapped(f"Repair: {finding.repair}")
    if finding.kind.startswith("stale-") and finding.call.stack:
        lines.append("  If the old values are meant, put this line in a file for --suppress:")
        lines.append(f"      {suppressions.line_for(finding)}")
    return [*lines, ""]


def _hang(hang: Hang) -> list[str]:
    lines = [f"HANG: rank {hang.rank} makes no progress"]
    for call in hang.calls:
        lines += [f"  It is in {call.operation}", *stack_lines(call)]
    for call in hang.elsewhere:
        lines += [f"  Its last call was {call.operation}, and it is now at", *stack_lines(call)]
    for call in hang.running:
        lines += [f"  The GPU may still be running {_actor(call)}", *stack_lines(call)[:2]]
    for stream, call in hang.pending:
        lines += [f"  Stream {stream} has {_actor(call)} pending", *stack_lines(call)[:2]]
    if not hang.pending:
        lines.append("  No work is pending on its streams")
    return [*lines, ""]


def explanation_lines(explanation: Explanation) -> list[str]:
    lines = [f"{explanation.kind.upper()}: {explanation.title}"]
    for words, call in explanation.sides:
        lines += [f"  {words}", *stack_lines(call)]
    return [*lines, *wrapped(f"Repair: {explanation.repair}"), ""]


def _wasted(wastes: list[Waste]) -> list[str]:
    lines = []
    for call in dict.fromkeys(waste.call for waste in wastes):
        lines += [f"WASTE: in {call.operation}", *stack_lines(call)[:2]]
        for waste in (each for each in wastes if each.call == call):
            lines.append(f"  {waste.words}: {waste.bytes:,} bytes, {waste.seconds:.3f} s")
            lines += [f"  {line}" for line in wrapped(waste.advice)]
        lines.append("")
    return lines


def _known(findings: list[Finding]) -> list[str]:
    lines = []
    for finding in {finding.repair: finding for finding in findings}.values():
        lines += [f"known: {finding.title} [{finding.kind}]", *stack_lines(finding.call)[:1]]
        lines += [*wrapped(finding.repair), ""]
    return lines


def _unused(entries: list[str]) -> list[str]:
    lines = [f"This suppression matched nothing: {entry}" for entry in entries]
    if rest := lines[MOST_UNUSED_SHOWN:]:
        return [*lines[:MOST_UNUSED_SHOWN], f"Nor did {len(rest):,} more, which --json lists."]
    return lines


def _summary(outcome: Outcome) -> str:
    certain = sum(finding.certain for finding in outcome.findings)
    possible = len(outcome.findings) - certain
    parts = [counted(certain, "finding") if certain else "no certain finding"]
    if outcome.hangs:
        parts.insert(0, "a hang")
    if possible:
        parts.append(f"{possible:,} possible")
    if outcome.transfers:
        parts.append(f"waste in {counted(len({each.call for each in outcome.transfers}), 'line')}")
    if outcome.known:
        parts.append(f"{len(outcome.known):,} known of frameworks")
    if outcome.suppressed:
        parts.append(f"{outcome.suppressed:,} suppressed")
    if not any(outcome.checked.values()):
        parts.append("but there was nothing to check")
    text = ", ".join(parts)
    return f"NOT CHECKED IN FULL: {text}" if outcome.status == 3 else text


def as_text(outcome: Outcome, several_ranks: bool) -> str:
    lines = [""]
    for first, *others in _by_lines(outcome.findings):
        lines += _finding(first, len(others), several_ranks)
    for hang in outcome.hangs:
        lines += _hang(hang)
    if outcome.hangs:
        lines += [*wrapped(host_threads.repair_of(outcome.hangs), first_indent=""), ""]
    for crash in outcome.crashes:
        explanation = host_threads.explain_crash(crash)
        explanation.title += f", on rank {crash.rank}" if several_ranks else ""
        lines += explanation_lines(explanation)
    lines += _wasted(outcome.transfers)
    lines += _known(outcome.known)

    frames = [frame for finding in outcome.findings for frame in finding.call.stack[:1]]
    if any(frame.line is None for frame in frames):
        lines.append("For source lines, build with -g and have binutils' addr2line on the path.")
    if any(
        frame.line is None for finding in outcome.findings for frame in finding.call.users_inside
    ):
        lines += wrapped(NO_LINES_INSIDE, first_indent="")
    lines += _unused(outcome.unused_suppressions)
    lines.append(f"Checked: {coverage.in_words(outcome.checked)}")
    for note in [*outcome.unchecked, NEVER_CHECKED]:
        lines += wrapped(f"Not checked: {note}", first_indent="")
    lines += [*outcome.limits, *outcome.obstacles, f"shakedown check: {_summary(outcome)}"]
    return plain("\n".join(lines))


def as_json(outcome: Outcome) -> str:
    document = {"format_version": FORMAT_VERSION, "status": outcome.status, **asdict(outcome)}
    return json.dumps(document, indent=1) + "\n"
