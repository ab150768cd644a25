"""Makes a loop's threads race: by a lost clause, atomic or barrier, or by a dependence."""

from __future__ import annotations

from dataclasses import dataclass, replace

from . import loops
from .dice import Dice
from .loops import Atomic, Capture, Loop, Reduction, Store


@dataclass(frozen=True)
class Lapse:
    missing: str  # "reduction", "atomic", "private", "barrier" or "independence"
    effect: int = -1  # the one that it is in


def _with_several_threads(loop: Loop) -> Loop:
    """What could leave all iterations to one thread is taken out."""
    parallel = replace(
        loop,
        construct="parallel for" if loop.construct == "simd" else loop.construct,
        trips=loop.trips if loop.trips == "many" else "",
        chunk=min(loop.chunk, 3),
        dist_schedule=min(loop.dist_schedule, 3),
        serial=False,
        num_teams=0 if loop.num_teams == 1 else loop.num_teams,
        thread_limit=0 if loop.thread_limit == 1 else loop.thread_limit,
        num_threads=0 if loop.num_threads == 1 else loop.num_threads,
    )
    return loops.legal(parallel)


def plant(dice: Dice, drawn: Loop) -> tuple[Loop, Lapse]:
    loop = _with_several_threads(drawn)
    phased = replace(
        loop, construct="teams distribute", simd=False, nest=1, inner="barrier", effects=()
    )
    phased = replace(phased, num_threads=0)  # Clang 19 hangs at a barrier of part of a warp
    options = [
        (replace(loop, private=True), Lapse("private")),
        (loops.legal(phased), Lapse("barrier")),
        (replace(loop, effects=(Store(), *loop.effects[1:])), Lapse("independence", 0)),
    ]
    for number, effect in enumerate(loop.effects):
        # Most loops lack one of these, so those that have it lose it more often.
        if isinstance(effect, Reduction):
            options += 2 * [(loop, Lapse("reduction", number))]
        elif isinstance(effect, (Atomic, Capture)):
            options += 6 * [(loop, Lapse("atomic", number))]
    return dice.pick(options)
