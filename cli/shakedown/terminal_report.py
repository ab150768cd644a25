"""The summary that hunt and report print."""

from __future__ import annotations

from . import chance, patterns
from .tally import Platform, State, Tally
from .text import counted, plain

LISTED = State.PLANTED_FLAKY.order


def headline(tally: Tally) -> str:
    scope = (
        f"{counted(tally.runs, 'run')} of {counted(len(tally.tests), 'test')} "
        f"on {counted(len(tally.nodes), 'node')}"
    )
    if tally.status == 3:
        return f"Nothing was tested: {scope}."
    if tally.problems:
        return f"Unexpected results in {counted(len(tally.problems), 'test')}, from {scope}."
    return f"Nothing unexpected in {scope}."


def caution(tally: Tally) -> str:
    """What the least-tried passing test has shown."""
    cells = [cell for row in tally.tests.values() for cell in row.values()]
    runs = min((cell.count.runs for cell in cells if cell.state is State.PASSES), default=0)
    if runs == 0:
        return ""
    return f"0 failures in {counted(runs, 'run')} only means a rate {chance.describe(0, runs)}."


def unread_lines(tally: Tally) -> list[str]:
    more = tally.unread - len(tally.complaints)
    return tally.complaints + ([f"{counted(more, 'more line')}"] if more else [])


def _test_lines(tally: Tally, test: str) -> list[str]:
    lines = [test]
    for platform, cell in tally.cells(test):
        if cell.state.order > LISTED:
            continue
        lines.append(f"  {cell.state.value} on {platform}: {cell.summary()}")
        example = cell.logs()[0]
        if not example["accepted"] and example["reason"] not in ("", example["verdict"]):
            lines.append(f"    {example['reason']}")
        lines.append(f"    {example['replay']}")
    lines += [f"  {note}" for note in patterns.notes(tally.tests[test])]
    return [*lines, ""]


def _platform_line(tally: Tally, platform: Platform) -> str:
    states = tally.states(platform)
    parts = [f"{state.value} {states[state]}" for state in State if states[state]]
    return f"{platform}: {', '.join(parts)}"


def render(tally: Tally) -> str:
    lines = []
    for test in tally.worst_first():
        if tally.worst(test).order <= LISTED:
            lines += _test_lines(tally, test)
    lines += [f"Not read: {line}" for line in unread_lines(tally)]
    lines += [_platform_line(tally, platform) for platform in tally.platforms()]
    lines.append(f"{headline(tally)} {caution(tally)}".strip())
    return plain("\n".join(lines))
