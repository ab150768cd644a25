"""Makes what a test printed safe to show."""

from __future__ import annotations

import re

COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# XML forbids these, and a terminal would obey some.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
HEAD = 8_000
TAIL = 24_000


def plain(text: str) -> str:
    text = COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return UNPRINTABLE.sub("\ufffd", text)


def shortened(output: str) -> str:
    if len(output) <= HEAD + TAIL:
        return output
    return f"{output[:HEAD]}\n[... the middle is left out ...]\n{output[-TAIL:]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
