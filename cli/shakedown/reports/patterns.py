"""Notices a failure that is confined to one architecture, compiler, card or setting."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import chance
from .tally import Cell, Count, Platform


def _pooled(counts: Iterable[tuple[str, Count]]) -> dict[str, Count]:
    groups: dict[str, Count] = defaultdict(Count)
    for name, count in counts:
        if count.runs:
            groups[name].merge(count)
    return groups


def _confined(groups: dict[str, Count], hint_too: bool = False) -> Iterator[str]:
    """A sentence if just one of several groups fails, and that is unlikely to be chance."""
    failing = [name for name, count in groups.items() if count.failures]
    if len(failing) != 1 or len(groups) < 2:
        return
    name = failing[0]
    count = groups[name]
    others = sum(other.runs for other in groups.values()) - count.runs
    evidence = f"{count}, against 0 of {others:,}"
    # Any of the groups could have been the odd one out.
    if chance.of_so_many(count.failures, count.runs, 0, others) * len(groups) <= chance.RISK:
        yield f"Confined to {name}: {evidence}."
    elif hint_too:
        yield f"So far only on {name}: {evidence}, which could be chance."


def _across_platforms(counts: dict[Platform, Count]) -> Iterator[str]:
    """Compares like with like, so that a compiler isn't blamed for the only GPU that it ran on."""
    failing = [platform for platform, count in counts.items() if count.failures]
    compilers = {platform.compiler for platform in failing}
    architectures = {platform.architecture for platform in failing}
    by_architecture = _pooled(
        (platform.architecture, count)
        for platform, count in counts.items()
        if platform.compiler in compilers
    )
    by_compiler = _pooled(
        (platform.compiler, count)
        for platform, count in counts.items()
        if platform.architecture in architectures
    )
    yield from _confined(by_architecture, hint_too=True)
    yield from _confined(by_compiler, hint_too=True)
    if len(by_architecture) == len(by_compiler) == 1:
        whole = _pooled((str(platform), count) for platform, count in counts.items())
        yield from _confined(whole, hint_too=True)


def _across_settings(cells: list[Cell]) -> Iterator[str]:
    rows = [
        ({**dict(conditions.settings), "contention": str(conditions.copies)}, count)
        for cell in cells
        for conditions, count in cell.by_conditions.items()
    ]
    for name in sorted({name for settings, _ in rows for name in settings}):
        yield from _confined(
            _pooled(
                (f"{name}={settings[name]}" if name in settings else f"runs without {name}", count)
                for settings, count in rows
            )
        )


def _across_cards(cells: list[Cell]) -> Iterator[str]:
    counts = [
        [(f"the card {key.card}", count) for key, count in cell.by_conditions.items() if key.card]
        for cell in cells
    ]
    # Where each platform ran on just one card, the platform explains it as well.
    if any(len(_pooled(of_cell)) > 1 for of_cell in counts):
        yield from _confined(_pooled(itertools.chain(*counts)))


def _across_builds(cells: list[Cell]) -> Iterator[str]:
    """A folder may hold runs from before a repair."""
    for cell in cells:
        builds = _pooled((key.build, count) for key, count in cell.by_conditions.items())
        if len(builds) > 1:
            newest = max(builds)
            yield (
                f"These runs are of {len(builds)} builds. "
                f"In the newest, of {newest.partition('.')[0]} UTC, {builds[newest]} failed."
            )


def notes(row: dict[Platform, Cell]) -> list[str]:
    failing = [cell for cell in row.values() if cell.count.failures]
    return [
        *_across_platforms({platform: cell.count for platform, cell in row.items()}),
        *_across_cards(failing),
        *_across_settings(failing),
        *_across_builds(failing),
    ]
