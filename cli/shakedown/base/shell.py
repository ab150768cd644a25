"""Writes commands that a POSIX shell reads back byte for byte, even when copied from a screen."""

from __future__ import annotations

import itertools
import os
import shlex
from collections.abc import Iterable, Mapping


def _can_be_shown(character: str) -> bool:
    # A newline has to stay as it is, since $(...) would drop it.
    return character.isprintable() or character == "\n"


def _printed(text: str) -> str:
    octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(text))
    return f"\"$(printf '{octal}')\""


def quote(word: str) -> str:
    pieces = []
    for can_be_shown, characters in itertools.groupby(word, _can_be_shown):
        text = "".join(characters)
        pieces.append(shlex.quote(text) if can_be_shown else _printed(text))
    return "".join(pieces) or "''"


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def with_variables(variables: Mapping[str, str], words: Iterable[str]) -> str:
    assignments = [f"{name}={quote(value)}" for name, value in variables.items()]
    return " ".join([*assignments, join(words)])
