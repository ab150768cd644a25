"""Tells from a few turns of a loop what memory holds after all of them.

A turn is an affine function of the values and of its own number. So if two turns in a row leave
the same mappings and add the same amounts, then every later turn does.
"""

from __future__ import annotations

from .memory import Content, Memory, Values

Slot = tuple[str, int, str]  # a page of an array, on one side


class Snapshot:
    def __init__(self, memory: Memory) -> None:
        self.mappings = {name: (each.part, each.count) for name, each in memory.mappings.items()}
        self.values = {slot: copy.values for slot, copy in memory.copies.items() if copy.values}
        self.newest = {slot for slot in self.values if memory.holds_newest(*slot)}

    def growth_since(self, earlier: Snapshot) -> dict[Slot, Values] | None:
        """None if more than values have changed."""
        shape = (self.mappings, self.values.keys(), self.newest)
        if shape != (earlier.mappings, earlier.values.keys(), earlier.newest):
            return None
        return {
            slot: tuple(now - then for now, then in zip(values, earlier.values[slot]))
            for slot, values in self.values.items()
        }


def steady_growth(first: Snapshot, second: Snapshot, third: Snapshot) -> dict[Slot, Values] | None:
    growth = third.growth_since(second)
    return growth if growth == second.growth_since(first) else None


def skip_turns(memory: Memory, growth: dict[Slot, Values], turns: int) -> None:
    current = {slot for slot in growth if memory.holds_newest(*slot)}
    for slot, amounts in growth.items():
        values, writer = memory.copies[slot]
        assert values is not None
        grown = tuple(value + turns * amount for value, amount in zip(values, amounts))
        memory.copies[slot] = Content(grown, writer)
    # Copies of the newest values are known by being the same object.
    for array, page, side in current:
        memory.newest[array, page] = memory.copies[array, page, side]
    for array, page, side in current:
        memory.copies[array, page, side] = memory.newest[array, page]
