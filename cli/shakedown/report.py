"""shakedown report: merges results from any number of hunts."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from . import html_report, junit_report, markdown_report, results, terminal_report
from .errors import BadUsage
from .tally import Tally
from .text import plain

FORMATS: dict[str, Callable[[Tally], str]] = {
    "html": html_report.render,
    "junit": junit_report.render,
    "markdown": markdown_report.render,
}


def report(places: list[Path], outputs: dict[str, Path]) -> int:
    inputs = {file.resolve() for file in results.files_in(places)}
    for path in outputs.values():
        if path.resolve() in inputs or path.suffix == ".jsonl":
            raise BadUsage(f"writing the report to {path} would mix it up with the results")
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise BadUsage("each form of the report needs a file of its own")

    tally = Tally()
    for record in results.read(places, tally.complain):
        tally.add(record)
    if tally.runs == 0:
        named = ", ".join(map(str, places))
        lines = [f"no runs were found in {named}", *terminal_report.unread_lines(tally)]
        raise BadUsage(plain("\n".join(lines)))

    for form, path in outputs.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FORMATS[form](tally), encoding="utf-8")
    print(terminal_report.render(tally))
    return tally.status
