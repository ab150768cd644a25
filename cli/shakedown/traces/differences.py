"""How far apart two runs' copies of an array are, from their values or else from their sums."""

from __future__ import annotations

import base64
import math
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..base.errors import BadUsage
from .reading import Array, Contents, Trace

TYPE_CODES = {0: "i", 4: "f", 8: "d"}
# Half of a type's digits. Integers must be equal.
ROUNDING = {0: 0.0, 4: 2**-11.5, 8: 2.0**-26}


@dataclass(frozen=True)
class Difference:
    error: float  # relative to the element, or to the array's usual size if that is more
    real_bytes: int = 8
    words: str = ""
    is_of_sums: bool = False


@dataclass(frozen=True)
class Version:
    """An array around one operation of one run."""

    before: Contents | None
    after: Contents

    @staticmethod
    def of(used: Array, trace: Trace) -> Version | None:
        after = trace.contents.get(used.after)
        return Version(trace.contents.get(used.before), after) if after else None


def _values(contents: Contents | None, real_bytes: int) -> Sequence[float] | None:
    if contents is None or not contents.values:
        return None
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(contents.values), contents.bytes)
    except (ValueError, zlib.error) as error:
        raise BadUsage(f"a trace's values are damaged: {error}") from error
    return array(TYPE_CODES[real_bytes], data + bytes(-len(data) % 8))


def usual_size(versions: Iterable[Version]) -> float:
    """One run's array may hold rubbish where nothing has written."""
    sizes = [sum(v.after.magnitudes) * v.after.real_bytes / max(v.after.bytes, 1) for v in versions]
    return min(filter(None, sizes), default=0)


def _error(one: float, two: float, least_size: float) -> float:
    if one == two or (math.isnan(one) and math.isnan(two)):
        return 0
    if not math.isfinite(one - two):
        return math.inf
    return abs(one - two) / max(abs(one), abs(two), least_size)


def _by_values(runs: Sequence[Version], real_bytes: int, size: float) -> Difference | None:
    one, two = (_values(run.after, real_bytes) for run in runs)
    if one is None or two is None:
        return None
    old_one, old_two = (_values(run.before, real_bytes) for run in runs)
    if (old_one is None or old_two is None) and all(run.before for run in runs):
        return None
    places = [i for i, (a, b) in enumerate(zip(one, two)) if a != b]
    if old_one is not None and old_two is not None:  # what neither has changed is no output
        places = [
            i for i in places if _error(one[i], old_one[i], 1) or _error(two[i], old_two[i], 1)
        ]
    errors = [_error(one[i], two[i], size) for i in places]
    if not any(errors):
        return Difference(0, real_bytes)
    worst = places[errors.index(max(errors))]
    digits = 17 if real_bytes == 8 else 10
    words = f"element {worst:,} is {one[worst]:.{digits}g} and {two[worst]:.{digits}g}"
    return Difference(max(errors), real_bytes, words)


def _sums(contents: Contents | None, parts: int) -> list[float]:
    return (contents.sums if contents else []) or [0.0] * parts


def _by_sums(runs: Sequence[Version], real_bytes: int, size: float) -> Difference | None:
    first, second = runs
    if first.after.nans != second.after.nans:
        words = f"{first.after.nans:,} and {second.after.nans:,} elements are NaN"
        return Difference(math.inf, real_bytes, words, is_of_sums=True)
    parts = max(len(run.after.sums) for run in runs)
    length = math.ceil(math.ceil(first.after.bytes / 8) / parts) * 8 // real_bytes
    sums = [_sums(each, parts) for run in runs for each in (run.after, run.before)]
    worst = Difference(0, real_bytes)
    for part, (one, old_one, two, old_two) in enumerate(zip(*sums)):
        least = max(
            [size * length, *(m for run in runs for m in run.after.magnitudes[part : part + 1])]
        )
        # What was there before, and has stayed, is no output.
        error = min(_error(one, two, least), _error(one - old_one, two - old_two, least))
        if error > worst.error:
            end = min((part + 1) * length, first.after.bytes // real_bytes) - 1
            words = f"elements {part * length:,} to {end:,} add up to {one:.17g} and {two:.17g}"
            worst = Difference(error, real_bytes, words, is_of_sums=True)
    return None if worst.error > ROUNDING[real_bytes] and _only_one_is_new(runs) else worst


def _only_one_is_new(runs: Sequence[Version]) -> bool:
    """A device's new memory has zeros where the host's has anything, and some of that may stay."""
    return sum(bool(run.before and not any(run.before.magnitudes)) for run in runs) == 1


def between(runs: Sequence[Version], size: float) -> Difference | None:
    """None where that takes values which are not in the traces. Zeros have no type."""
    typed = [run.after for run in runs if any(run.after.magnitudes) or run.after.nans]
    real_bytes = typed[0].real_bytes if typed else 0
    by_values = _by_values(runs, real_bytes, size)
    return by_values or (_by_sums(runs, real_bytes, size) if real_bytes else None)
