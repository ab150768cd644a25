"""Skips the seeds whose programs have all the features of a known fault."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from ..base.errors import BadUsage
from .generator import programs

MOST_BYTES = 1 << 20


def _has(features: Iterable[str], word: str) -> bool:
    return any(fnmatchcase(feature, pattern) for pattern in word.split("|") for feature in features)


def avoids(rules: list[str], features: frozenset[str]) -> bool:
    return any(all(_has(features, word) for word in rule.split()) for rule in rules)


def read(path: Path) -> list[str]:
    if path.stat().st_size > MOST_BYTES:
        raise BadUsage(f"{path} is over 1 MB, which is too much for a list of faults")
    rules = []
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), start=1):
        words = line.partition("#")[0].split()
        for pattern in (pattern for word in words for pattern in word.split("|")):
            if not _has(programs.FEATURE_NAMES, pattern.partition("=")[0]):
                raise BadUsage(f"{path}:{number}: {pattern!a} is no feature, or this is not UTF-8")
        if words:
            rules.append(" ".join(words))
    return rules
