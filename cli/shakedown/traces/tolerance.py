"""Compares runs that round differently: on a CPU and a GPU, or from two compilers."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from ..base.errors import BadUsage
from . import differences
from .differences import Difference, Version
from .parting import Parting
from .reading import Array, Step, Trace

HEADING = "The first output that differs by more than rounding"
REPAIR = (
    "Look in it for a race, a lost `reduction` or `private`, a lower precision, or a test that "
    "rounding can tip."
)
REPAIR_OF_INPUT = "Look for a missing `target update`, or a wrong map type, before it."
FOR_THE_ELEMENT = "For the element, trace both runs again with --values-of-call {}."
# A difference of large doubles keeps their rounding. This allows for 64 units in their last place.
CANCELLATION = 2.0**-20
SUDDEN_GROWTH = 1000  # in one operation
FAR_BEYOND = 100  # the tolerance
NOT_COMPUTED = ("upload", "copy")  # a run with no device has none of these

Line = tuple[int, str]


@dataclass(frozen=True)
class Point:
    step: Step
    array: str
    difference: Difference
    allowed: float

    @property
    def is_too_far(self) -> bool:
        return self.difference.error > self.allowed


@dataclass
class Comparison:
    points: list[Point] = field(default_factory=list)  # each operation's worst array, in order
    left_out: list[Step] = field(default_factory=list)  # of the first trace
    only_second: int = 0
    parting: Parting | None = None
    is_sudden: bool = False  # so that it is no rounding which has grown
    call_without_values: int = 0  # its number on its line, if only its sums are known


def _by_line(trace: Trace) -> dict[Line, list[Step]]:
    """Two builds differ in their folders, their inlining and their kernels' names."""
    lines: dict[Line, list[Step]] = defaultdict(list)
    for place, repeats in trace.places.items():
        if place.kind not in NOT_COMPUTED:
            line = PurePath(place.stack[0].partition(" in ")[0]).name if place.stack else place.name
            steps = (Step(number, place, repeat) for repeat, number in enumerate(repeats.numbers))
            lines[place.rank, line + (place.kernel if place.kind == "node" else "")] += steps
    return {line: sorted(steps) for line, steps in lines.items()}


class Comparer:
    def __init__(self, own: Trace, other: Trace, tolerance: float) -> None:
        self.own, self.other, self.tolerance = own, other, tolerance
        # A residual that falls is rounded as its earlier values were.
        self.sizes: dict[tuple[int, str, int], float] = defaultdict(float)
        self.outputs: set[tuple[int, int]] = set()  # pairs of checksums

    def _allowed(self, difference: Difference) -> float:
        return self.tolerance or differences.ROUNDING[difference.real_bytes]

    def _between(self, rank: int, one: Array, two: Array, noise: float) -> Difference | None:
        if one.after == two.after:
            return Difference(0)
        first, second = Version.of(one, self.own), Version.of(two, self.other)
        if first is None or second is None:
            return None
        key = (rank, one.label, one.bytes)
        self.sizes[key] = max(self.sizes[key], differences.usual_size((first, second)))
        least = noise if first.after.real_bytes == 8 else 0
        return differences.between((first, second), max(self.sizes[key], least))

    def _largest_size(self, step: Step) -> float:
        arrays = self.own.places[step.place].arrays(step.repeat)
        versions = filter(None, (Version.of(each, self.own) for each in arrays))
        return max((differences.usual_size([each]) for each in versions), default=0)

    def _pairs(self, step: Step, twin: Step) -> list[tuple[Array, list[Array]]]:
        """Compilers order a region's arrays differently, and only Clang names them."""
        theirs = self.other.places[twin.place].arrays(twin.repeat)
        pairs = []
        for one in self.own.places[step.place].arrays(step.repeat):
            alike = [two for two in theirs if two.bytes == one.bytes]
            named = [two for two in alike if two.name == one.name]
            with_same_past = [two for two in named or alike if two.before == one.before]
            pairs.append((one, (named if len(named) == 1 else with_same_past) or named or alike))
        return pairs

    def worst(self, step: Step, twin: Step, of_inputs: bool = False) -> Point | None:
        """None unless all of its outputs can be compared, or one is too far off."""
        points, is_whole = [Point(step, "", Difference(0), self._allowed(Difference(0)))], True
        noise = 0 if self.tolerance else CANCELLATION * self._largest_size(step)
        for one, candidates in self._pairs(step, twin):
            is_input = one.before == one.after and (
                not candidates or any(two.before == two.after for two in candidates)
            )
            # An earlier operation's output has been judged, apart from what it left unset.
            is_judged = any((one.after, two.after) in self.outputs for two in candidates)
            if not is_input:
                self.outputs.update((one.after, two.after) for two in candidates)
            if is_input != of_inputs or (is_input and is_judged):
                continue
            one, *candidates = (e._replace(before=0) if is_input else e for e in (one, *candidates))
            found = list(
                filter(None, (self._between(step.place.rank, one, c, noise) for c in candidates))
            )
            is_whole &= bool(found)
            if found:
                least = min(found, key=lambda difference: difference.error)
                points.append(Point(step, one.label, least, self._allowed(least)))
        point = max(points, key=lambda each: (each.is_too_far, each.difference.error))
        return point if is_whole or point.is_too_far else None

    def explain(self, point: Point, twin: Step, before: float) -> Parting:
        error = point.difference.error
        size = f", which is a relative error of {error:.2g}" if math.isfinite(error) else ""
        bound = f" by more than {before:.2g}" if before else ""
        parting = Parting(HEADING, point.step, repair=REPAIR, is_explained=True)
        parting.remarks.append((f"In {point.array}, {point.difference.words}{size}.", []))
        parting.remarks.append((f"No earlier output differs{bound}.", []))
        source = self.worst(point.step, twin, of_inputs=True)
        if source and source.is_too_far:
            words = f"Its input may be the cause: in {source.array}, {source.difference.words}."
            parting.remarks.append((words, []))
            parting.repair = REPAIR_OF_INPUT
        causes = self.own.places[point.step.place].causes + self.other.places[twin.place].causes
        faults = [cause for cause in causes if cause["kind"] not in ("atomics", "order")]
        parting.remarks += [(f"Why: {cause['words']}", cause["stack"]) for cause in faults[:1]]
        return parting


def compare(own: Trace, other: Trace, tolerance: float, to_the_end: bool = False) -> Comparison:
    """A tolerance of 0 stands for each type's rounding."""
    for trace in (own, other):
        if trace.version == 1:
            raise BadUsage(f"{trace.path} is of version 1, which has no values. Trace it anew")
    comparer, result = Comparer(own, other, tolerance), Comparison()
    ours, theirs = _by_line(own), _by_line(other)
    twins = {s: t for line, steps in ours.items() for s, t in zip(steps, theirs.get(line, []))}
    result.only_second = sum(map(len, theirs.values())) - len(twins)
    partial = {*own.partial}, {*other.partial}
    largest = 0.0
    for step in sorted(step for steps in ours.values() for step in steps):
        point = comparer.worst(step, twins[step]) if step in twins else None
        if point is None or step in partial[0] or twins[step] in partial[1]:
            result.left_out.append(step)
        if point is None:
            continue
        result.points.append(point)
        if point.is_too_far and result.parting is None:
            result.parting = comparer.explain(point, twins[step], largest)
            if point.difference.is_of_sums:
                call = next(steps.index(step) for steps in ours.values() if step in steps) + 1
                result.call_without_values = call
                result.parting.remarks.append((FOR_THE_ELEMENT.format(call), []))
            usual = max(SUDDEN_GROWTH * largest, FAR_BEYOND * point.allowed)
            result.is_sudden = point.difference.error >= usual
        largest = max(largest, point.difference.error)
        if result.parting and not to_the_end:
            break
    return result
