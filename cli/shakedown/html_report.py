"""The report as one page, with no scripts and nothing to fetch."""

from __future__ import annotations

import html
import itertools
from importlib import resources

from . import chance, patterns, terminal_report
from .results import Record
from .tally import Cell, Platform, State, Tally
from .text import plain

LOOKS = {
    State.ALWAYS: "failing",
    State.FLAKY: "failing",
    State.FAILED_ONCE: "failing",
    State.UNEXPECTED_PASS: "odd",
    State.PLANTED_FLAKY: "planted",
    State.KNOWN: "known",
    State.NOT_SHOWN: "idle",
    State.SKIPPED: "idle",
    State.CAUGHT: "passing",
    State.PASSES: "passing",
}

Anchors = dict[tuple[str, Platform], str]


def _text(value: object) -> str:
    return html.escape(plain(str(value)))


def _list(items: list[str], look: str) -> str:
    entries = "".join(f"<li>{_text(item)}</li>" for item in items)
    return f'<ul class="{look}">{entries}</ul>' if items else ""


def _heading_rows(tally: Tally) -> str:
    platforms = tally.platforms()
    groups = []
    for architecture, members in itertools.groupby(platforms, lambda p: p.architecture):
        group = list(members)
        models = ", ".join(sorted(tally.models[architecture]))
        groups.append(
            f'<th colspan="{len(group)}">{_text(architecture)}<small>{_text(models)}</small></th>'
        )
    compilers = "".join(f"<th>{_text(platform.compiler)}</th>" for platform in platforms)
    return f'<tr><th rowspan="2">Test</th>{"".join(groups)}</tr><tr>{compilers}</tr>'


def _grid_cell(cell: Cell | None, anchor: str | None) -> str:
    if cell is None:
        return "<td></td>"
    count = cell.count
    content = cell.state.value
    if count.runs:
        content += f"<small>{count}, {chance.describe(count.failures, count.runs)}</small>"
    if anchor:
        content = f'<a href="#{anchor}">{content}</a>'
    rate = count.failures / max(count.runs, 1)
    return (
        f'<td class="{LOOKS[cell.state]}" style="--rate:{rate:.3f}" '
        f'title="{_text(cell.reason)}">{content}</td>'
    )


def _grid_row(tally: Tally, test: str, platforms: list[Platform], anchors: Anchors) -> str:
    row = tally.tests[test]
    notes = patterns.notes(row)
    if not tally.worst(test).is_problem:
        notes = [note for note in notes if note.startswith("Confined")]
    cells = [_grid_cell(row.get(p), anchors.get((test, p))) for p in platforms]
    return f'<tr><th scope="row">{_text(test)}{_list(notes, "notes")}</th>{"".join(cells)}</tr>'


def _log(run: Record) -> str:
    cards = [f"{gpu['model']} ({gpu['uuid']})" for gpu in run["gpus"]]
    facts = [run["started"], run["node"], *cards, f"seed {run['seed']}", f"{run['seconds']} s"]
    if run["contention"] > 1:
        facts.append(f"one of {run['contention']} copies at once")
    libraries = ", ".join(f"{name} {version}" for name, version in run["libraries"].items())
    return (
        f"<h3>{_text(run['reason'] or run['verdict'])}</h3>"
        f"<p>{_text(' · '.join(facts))}<br>{_text(libraries)}</p>"
        f'<pre class="replay">{_text(run["replay"])}</pre><pre>{_text(run["output"])}</pre>'
    )


def _details(test: str, platform: Platform, cell: Cell, anchor: str) -> str:
    return (
        f'<section id="{anchor}"><div><a class="close" href="#closed">Close</a>'
        f"<h2>{_text(test)} on {_text(platform)}</h2>"
        f"<p><b>{cell.state.value}</b>: {_text(cell.summary())}</p>"
        f"{''.join(map(_log, cell.logs()))}</div></section>"
    )


def render(tally: Tally) -> str:
    tests = tally.worst_first()
    anchors: Anchors = {}
    sections = []
    for test in tests:
        for platform, cell in tally.cells(test):
            if cell.examples:
                anchor = anchors[test, platform] = f"log{len(anchors)}"
                sections.append(_details(test, platform, cell, anchor))
    style = resources.files(__package__).joinpath("report.css").read_text()
    unread = [f"Not read: {line}" for line in terminal_report.unread_lines(tally)]
    platforms = tally.platforms()
    rows = "\n".join(_grid_row(tally, test, platforms, anchors) for test in tests)
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shakedown report</title>
<style>{style}</style>
<h1>Shakedown report</h1>
<p><b>{terminal_report.headline(tally)}</b> {terminal_report.caution(tally)}</p>
<p>A cell counts the runs that failed, and bounds the true rate; each bound is exact, at 95%.
The darker it is, the more often it fails. Click one for its log and replay command.</p>
{_list(unread, "unread")}
<table><thead>{_heading_rows(tally)}</thead><tbody>
{rows}
</tbody></table>
{"".join(sections)}
</html>
"""
