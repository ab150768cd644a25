"""One line of the doctor's report."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Level(Enum):
    FINE = "ok"
    NOTE = "note"
    WARNING = "WARN"
    FAILURE = "FAIL"


@dataclass(frozen=True)
class Finding:
    level: Level
    topic: str
    fact: str
    remedy: str = ""
