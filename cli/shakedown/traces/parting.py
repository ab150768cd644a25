"""Where two traces part, in words."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..base.text import wrapped
from .reading import Step


@dataclass
class Parting:
    heading: str
    step: Step
    remarks: list[tuple[str, list[str]]] = field(default_factory=list)  # each with its stack
    repair: str = ""
    is_explained: bool = False  # the operation itself is at fault, and no earlier one

    @property
    def operation(self) -> str:
        number, place, repeat = self.step
        name = f"the kernel {place.kernel}" if place.kernel else place.name
        name = f"an upload for {name}" if place.kind == "upload" and name[:2] == "a " else name
        return f"{name} (operation {number:,} of rank {place.rank}, call {repeat + 1:,} from here)"

    def lines(self) -> list[str]:
        lines = [f"{self.heading}: {self.operation}"]
        lines += [f"      {frame}" for frame in self.step.place.stack]
        for words, stack in self.remarks:
            lines += [*wrapped(words), *(f"      {frame}" for frame in stack)]
        return lines + (wrapped(f"Repair: {self.repair}") if self.repair else [])
