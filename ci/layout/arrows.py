"""Holds the flowcharts of a page against what the files use.

A node is a folder, from the top of the tree, or from FOLDER in a chart with a line
`%% below FOLDER/`. A file belongs to the deepest node that holds it, and may use that node and
whatever its arrows lead to. Files directly in FOLDER may use all of its nodes.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath as Name

from uses import Use

CHART = re.compile(r"^```mermaid\nflowchart \w+\n(.*?)^```", re.MULTILINE | re.DOTALL)
BASE = re.compile(r"%% below (\S+)")
ARROW = re.compile(r"-->|-\.->|-- .*? -->|-\. .*? \.->")


class Chart:
    def __init__(self, text: str) -> None:
        base = BASE.search(text)
        self.base = Name(base[1] if base else "")
        self.arrows: dict[Name, set[Name]] = defaultdict(set)
        self.nodes: set[Name] = set()
        for line in filter(None, (line.partition("%%")[0].strip() for line in text.splitlines())):
            stages = [self._group(stage) for stage in ARROW.split(line)]
            self.nodes.update(*stages)
            for starts, ends in zip(stages, stages[1:]):
                for start, end in itertools.product(starts, ends):
                    self.arrows[start].add(end)

    def _group(self, text: str) -> list[Name]:
        return [self.base / name.strip() for name in text.split("&")]

    def node_of(self, file: Name) -> Name | None:
        return next((folder for folder in file.parents if folder in self.nodes), None)

    def further_along(self, node: Name) -> set[Name]:
        reached = list(self.arrows[node])
        for each in reached:
            reached += self.arrows[each].difference(reached)
        return set(reached)

    def allows(self, use: Use) -> bool:
        is_within = all(file.is_relative_to(self.base) for file in use)
        if not is_within or use.user.parent in (self.base, use.used.parent):
            return True
        start, end = map(self.node_of, use)
        return start is not None and (start == end or end in self.further_along(start))


def complaints(page: str, uses: list[Use], folders: set[Name]) -> Iterator[str]:
    charts = [Chart(text) for text in CHART.findall(page)]
    if not charts:
        yield "The page has no flowchart."
    for chart in charts:
        for node in sorted(chart.nodes):
            if node not in folders:
                yield f"A flowchart names '{node}', which is no folder."
            if node in chart.further_along(node):
                yield f"The arrows from {node} lead back to it."
        for use in uses:
            if not chart.allows(use):
                yield f"No arrows lead from {use.user} to {use.used}."
