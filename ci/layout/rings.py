"""Finds rings among files and among folders."""

from __future__ import annotations

import graphlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath as Name

from uses import Use

Pair = tuple[Name, Name]


def _files(use: Use) -> Pair:
    """A header and its source count as one."""
    return use.user.with_suffix(""), use.used.with_suffix("")


def _folders(use: Use) -> Pair:
    return use.user.parent, use.used.parent


def _branches(use: Use) -> Pair:
    """The folders at which the two paths part, each with all that is below it."""
    for depth, (one, other) in enumerate(zip(use.user.parent.parts, use.used.parent.parts), 1):
        if one != other:
            return Name(*use.user.parts[:depth]), Name(*use.used.parts[:depth])
    return Name(), Name()


def _ring(reasons: dict[Pair, Use]) -> list[Pair]:
    sorter: graphlib.TopologicalSorter[Name] = graphlib.TopologicalSorter()
    for user, used in reasons:
        sorter.add(used, user)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        nodes = error.args[1]
        return list(zip(nodes, nodes[1:]))
    return []


def _rings(uses: list[Use], ends: Callable[[Use], Pair]) -> Iterator[list[Use]]:
    reasons = {pair: use for use in uses if (pair := ends(use))[0] != pair[1]}
    while ring := _ring(reasons):
        yield [reasons.pop(pair) for pair in ring]


def complaints(uses: list[Use]) -> Iterator[str]:
    said = set()
    for what, ends in (("files", _files), ("folders", _folders), ("whole folders", _branches)):
        for ring in _rings(uses, ends):
            if frozenset(ring) not in said:
                said.add(frozenset(ring))
                lines = [f"  {use.user} uses {use.used}" for use in ring]
                yield "\n".join([f"A ring of {what}:", *lines])
