"""The summary that hunt and report print."""

from __future__ import annotations

from ..base import verdicts
from ..base.text import counted, plain, some
from . import chance, patterns
from .tally import Platform, State, Tally


def headline(tally: Tally) -> str:
    scope = (
        f"{counted(tally.runs, 'run')} of {counted(len(tally.tests), 'test')} "
        f"on {counted(len(tally.nodes), 'node')}"
    )
    if tally.problems:
        return f"Unexpected results in {counted(len(tally.problems), 'test')}, from {scope}."
    if not tally.ran:
        return f"Nothing was tested: {scope}."
    if tally.gaps():
        return f"NOT CHECKED IN FULL: {scope}."
    return f"Nothing unexpected in {scope}."


def caution(tally: Tally) -> str:
    """What the least-tried passing test has shown."""
    cells = [cell for row in tally.tests.values() for cell in row.values()]
    runs = min((cell.count.runs for cell in cells if cell.state is State.PASSES), default=0)
    if runs == 0:
        return ""
    return f"0 failures in {counted(runs, 'run')} only means a rate {chance.describe(0, runs)}."


def checker_summary(tally: Tally) -> list[str]:
    lines = []
    idle = sorted(test for test, offloaded in tally.offloaded.items() if not offloaded)
    if idle:
        lines.append(f"No offloading was seen in {some(idle, 'test')}.")
    if tally.checked_runs:
        findings = tally.findings.certain_first()
        certain = sum(merged.certain for merged in findings)
        found = counted(certain, "finding") if certain else "no certain finding"
        possible = f", {len(findings) - certain:,} possible" if len(findings) > certain else ""
        lines.append(f"The checker saw {counted(tally.checked_runs, 'run')}: {found}{possible}.")
    return lines


def _is_listed(state: State) -> bool:
    return state.is_problem or state is State.PLANTED_FLAKY


def _test_lines(tally: Tally, test: str) -> list[str]:
    lines = [test]
    for platform, cell in tally.cells(test):
        if not _is_listed(cell.state):
            continue
        lines.append(f"  {cell.state.value} on {platform}: {cell.summary()}")
        lines += [f"    {merged.brief}" for merged in cell.findings]
        example = cell.logs()[0]
        if example["verdict"] == verdicts.FINDING:  # the finding has the replay line
            continue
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
    lines = [f"{merged.as_text()}\n" for merged in tally.findings.certain_first()]
    for test in tally.worst_first():
        if _is_listed(tally.worst(test)):
            lines += _test_lines(tally, test)
    lines += [*tally.gaps(), *checker_summary(tally)]
    lines += [_platform_line(tally, platform) for platform in tally.platforms()]
    lines.append(f"{headline(tally)} {caution(tally)}".strip())
    return plain("\n".join(lines))
