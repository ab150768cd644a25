"""Shortens the names of C++ functions, as a debugger's backtrace does."""

from __future__ import annotations

import re

LONGEST_WHOLE = 60
LONGEST_SHORTENED = 100
# The names of operators have brackets that pair with nothing.
TOKEN = re.compile(r"operator(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)|\(anonymous namespace\)|->|.")
CLOSING = {"<": ">", "(": ")"}
INLINE_NAMESPACE = re.compile(r"\b(THRUST_|CUB_|_V_)\d\w*::")


def _folded(name: str) -> str:
    """A comparison in a template's argument stands in round brackets, and opens nothing."""
    kept, awaited = [], list[str]()
    for match in TOKEN.finditer(name):
        token = match[0]
        if awaited and token == awaited[-1]:
            awaited.pop()
        elif token == "(" or (token == "<" and awaited[-1:] != [")"]):
            is_empty = name[match.end() :].startswith(CLOSING[token])
            kept += [] if awaited else [token, "" if is_empty else "..."]
            awaited.append(CLOSING[token])
        kept += [] if awaited else [token]
    return "".join(kept)


def _without_result(name: str) -> str:
    """Only a template's name starts with the type of its result."""
    return re.sub(
        r"^(?!operator )([^(]*?|decltype \(\.\.\.\))(?<!operator) (?=[^ (]*[<(])", "", name
    )


def without_arguments(name: str) -> str:
    return re.sub(r"<\.\.\.>|\((\.\.\.)?\)( const)?$", "", _without_result(_folded(name)))


def shortened(name: str) -> str:
    if len(name) <= LONGEST_WHOLE:
        return name
    short = INLINE_NAMESPACE.sub("", _without_result(_folded(name)))
    return short if len(short) <= LONGEST_SHORTENED else short[: LONGEST_SHORTENED - 3] + "..."
