"""Reads what the comments in a scenario or a hazard say that the checker must find."""

import re
from dataclasses import dataclass

from checking import HERE

MARK = re.compile(
    r"(?://|!|#) (?:FAULT: )?(?P<both>earlier, and )?(?P<possible>possible )?"
    r"(?P<word>[a-z]+(?:-[a-z]+)+|earlier|unwritten)$"
)


@dataclass
class Expectation:
    file: str
    kind: str = ""
    verdict: str = ""  # the kind, after "possible" if it isn't certain
    line: int = 0
    earlier_line: int = 0


def expectation(file, text=None, first_line=1):
    found = Expectation(file)
    for number, line in enumerate((text or (HERE / file).read_text()).splitlines(), first_line):
        mark = MARK.search(line)
        if mark and (mark["both"] or mark["word"] == "earlier"):
            found.earlier_line = number
        if mark and mark["word"] != "earlier":
            found.kind, found.line = mark["word"], number
            found.verdict = (mark["possible"] or "") + found.kind
    return found


def scenarios(file, on_gpu):
    """Each one's name and expectation, leaving out those for the other back end."""
    source = (HERE / file).read_text()
    only_gpu = re.search(r"^#ifndef WITH_MOCK$.*?^#(else|endif)$", source, re.MULTILINE | re.DOTALL)
    only_mock = re.search(r"^#(else|ifdef WITH_MOCK)$.*", source, re.MULTILINE | re.DOTALL)
    left_out = only_mock if on_gpu else only_gpu
    found = {}
    start = 0  # a scenario's marks may be in its kernel, before it
    for match in re.finditer(r"^SCENARIO\((\w+)\).*?^}", source, re.MULTILINE | re.DOTALL):
        if not (left_out and left_out.start() < match.start() < left_out.end()):
            first_line = source[:start].count("\n") + 1
            found[match[1]] = expectation(file, source[start : match.end()], first_line)
        start = match.end()
    assert found, file
    return found


def hazards():
    """The name and expectation of each of the suite's hazards that has marks."""
    cases = [file for file in sorted(HERE.glob("*.c")) if "void run_case(" in file.read_text()]
    marked = {file.stem: expectation(file.name) for file in cases}
    return {name: expected for name, expected in marked.items() if expected.kind}
