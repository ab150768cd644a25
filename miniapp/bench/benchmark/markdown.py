"""Markdown's tables."""

from __future__ import annotations


def table(title: str, header: str, rows: list[list[str]]) -> str:
    lines = [header.split(" | "), ["---"] * len(rows[0]), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
