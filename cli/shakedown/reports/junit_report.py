"""The report as JUnit XML: a suite for each platform, and a case for each test."""

from __future__ import annotations

from xml.etree import ElementTree

from ..base.text import plain
from . import patterns
from .tally import Cell, Platform, State, Tally

SHOWN_AS_SKIPPED = (State.KNOWN, State.NOT_SHOWN, State.SKIPPED)


def _element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    texts = {name: plain(str(value)) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, texts)


def _add_case(
    suite: ElementTree.Element, test: str, platform: Platform, cell: Cell, notes: list[str]
) -> None:
    case = _element(suite, "testcase", name=test, classname=platform, time=f"{cell.seconds:.3f}")
    message = f"{cell.state.value}: {cell.summary()}"
    findings = [f"{merged.as_text()}\n" for merged in cell.findings]
    if cell.state.is_problem:
        message = "; ".join([message, *(merged.brief for merged in cell.findings)])
        failure = _element(case, "failure", type=cell.state.value, message=message)
        logs = [f"{run['reason']}\n{run['replay']}\n{run['output']}" for run in cell.logs()]
        failure.text = plain("\n".join(findings + notes + logs))
    elif cell.state is State.UNCHECKED:
        _element(case, "error", type=cell.state.value, message=message)
    elif cell.state is State.KNOWN:
        _element(case, "skipped", message=f"{message}; {cell.reason}")
    elif cell.state in SHOWN_AS_SKIPPED:
        _element(case, "skipped", message=message)
    else:
        _element(case, "system-out").text = plain("\n".join([message, *findings]))


def _add_unread(root: ElementTree.Element, complaints: list[str]) -> None:
    suite = _element(root, "testsuite", name="results", tests=1, failures=0, errors=1, skipped=0)
    case = _element(suite, "testcase", name="all results can be read", classname="results")
    error = _element(case, "error", type="not read", message=complaints[0])
    error.text = plain("\n".join(complaints))


def render(tally: Tally) -> str:
    root = ElementTree.Element("testsuites", name="shakedown")
    suites = {}
    for platform in tally.platforms():
        states = tally.states(platform)
        suites[platform] = _element(
            root,
            "testsuite",
            name=platform,
            tests=sum(states.values()),
            failures=sum(count for state, count in states.items() if state.is_problem),
            errors=states[State.UNCHECKED],
            skipped=sum(states[state] for state in SHOWN_AS_SKIPPED),
        )
    for test in tally.worst_first():
        notes = patterns.notes(tally.tests[test])
        for platform, cell in tally.cells(test):
            _add_case(suites[platform], test, platform, cell, notes)
    if tally.unread:
        _add_unread(root, tally.not_read())
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
