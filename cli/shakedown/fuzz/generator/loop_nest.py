"""A nest's `for` lines, and the iterations that they make.

Each iteration has a number of its own, its cell, from which it computes what it contributes.
"""

from __future__ import annotations

from .loops import TRIPS, Loop

MOST_TRIPS_OF_A_NEST = 300
MOST_TRIPS_OF_A_TRIANGLE = 40
WIDTH = 5
WIDTH_FOR_THREADS = 37
DEPTH = 3


class Nest:
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        # These end one step below, which an unsigned index must be able to hold.
        self.low = loop.start + (loop.step if loop.downward or loop.trips == "none" else 0)
        trips = TRIPS[loop.trips]
        if loop.nest:
            trips = min(trips, MOST_TRIPS_OF_A_TRIANGLE if loop.triangle else MOST_TRIPS_OF_A_NEST)
        self.indices = [self.low + trip * loop.step for trip in range(trips)]
        self.high = self.low + (trips - 1) * loop.step
        self.shift = max(-self.low, 0)

        self.width = WIDTH_FOR_THREADS if loop.inner else WIDTH
        if loop.triangle:
            self.width = max(self.high, 0) + 1

    @property
    def bound(self) -> int:
        inclusive = self.loop.test == "inclusive"
        if self.loop.downward:
            return self.low if inclusive else self.low - 1
        return self.high if inclusive else max(self.high + 1, self.low)

    @property
    def cells_to_next_row(self) -> int:
        return self.loop.step * (1, self.width, self.width * DEPTH)[self.loop.nest]

    def headers(self) -> list[str]:
        loop, index = self.loop, self.loop.index
        sign, order = ("-", ">") if loop.downward else ("+", "<")
        test = {"": order, "inclusive": order + "=", "unequal": "!="}[loop.test]
        bound = "bound" if loop.variable_bound else self.bound
        advance = f"i{sign}{sign}" if loop.step == 1 else f"i {sign}= {loop.step}"
        first = self.high if loop.downward else self.low
        second = {
            "": f"j = 0; j < {self.width}",
            "lower": "j = 0; j <= i",
            "upper": f"j = i; j < {self.width}",
        }[loop.triangle]
        lines = [
            f"for ({index} i = {first}; i {test} {bound}; {advance})",
            f"for ({index} {second}; j++)",
            f"for (int k = 0; k < {DEPTH}; k++)",
        ]
        return lines[: loop.nest + 1]

    def cell(self, column: str) -> str:
        text = f"(i + {self.shift})" if self.shift else "i"
        if self.loop.nest > 0:
            text = f"{text} * {self.width} + {column}"
        if self.loop.nest > 1:
            text = f"({text}) * {DEPTH} + k"
        return text

    def _columns(self, i: int) -> range:
        first = i if self.loop.triangle == "upper" else 0
        return range(first, i + 1 if self.loop.triangle == "lower" else self.width)

    def cells(self) -> list[int]:
        """In the order of a run on one thread."""
        rows = self.indices[::-1] if self.loop.downward else self.indices
        if self.loop.nest == 0:
            return [i + self.shift for i in rows]
        cells = [(i + self.shift) * self.width + j for i in rows for j in self._columns(i)]
        if self.loop.nest == 1:
            return cells
        return [cell * DEPTH + k for cell in cells for k in range(DEPTH)]
