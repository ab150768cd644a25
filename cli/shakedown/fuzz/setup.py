"""fuzz.json: what a folder's programs are, and how they are built. Later commands keep to it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..base.errors import BadUsage
from . import stored
from .toolchain import Abilities, Toolchain

FILE = "fuzz.json"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Setup:
    families: list[str]
    seed: int
    mode: str  # "plain", "check" or "faulty"
    avoided: list[str]
    toolchain: Toolchain
    abilities: Abilities
    compares: bool = False  # with --thorough; from version 2

    @property
    def rules(self) -> list[str]:
        return [*self.avoided, *self.abilities.lacks.values()]

    def command(self, source: str, text: str, output: str) -> list[str]:
        # With DWARF 5, binutils' addr2line can give an included program's lines the wrong file.
        for_checker = [] if self.mode == "plain" else ["-gdwarf-4", "-g1"]
        return self.toolchain.command(source, text, output) + for_checker


def save(folder: Path, setup: Setup) -> None:
    stored.write(folder / FILE, FORMAT_VERSION, asdict(setup))


def load(folder: Path) -> Setup | None:
    path = folder / FILE
    if not path.exists():
        return None
    with stored.reading(path, FORMAT_VERSION) as fields:
        fields["toolchain"] = Toolchain(**fields["toolchain"])
        fields["abilities"] = Abilities(**fields["abilities"])
        return Setup(**fields)


def require_same(folder: Path, option: str, given: object, kept: object) -> None:
    if given != kept:
        raise BadUsage(
            f"{folder} was started with another {option}: {json.dumps(kept)}. "
            "Leave the option out, or name another folder."
        )
