"""Which file uses which: by an include, an import, or a call within one folder."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath as Name
from typing import NamedTuple

C_SOURCES = (".c", ".cu")
C_FILES = (*C_SOURCES, ".h", ".inc", ".S")
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])(.+?)[">]', re.MULTILINE)
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# clang-format starts a function's definition, and nothing within one, in the first column.
FUNCTION = re.compile(r"^(?=\w)([^(){};#]*?)\b(\w+)\([^{};]*\) \{$", re.MULTILINE)


class Use(NamedTuple):
    user: Name
    used: Name


def _includes(file: Name, texts: Mapping[Name, str]) -> Iterator[Name]:
    for opening, path in INCLUDE.findall(texts[file]):
        if opening == '"' and file.parent / path in texts:
            yield file.parent / path
        elif Name(path) in texts:
            yield Name(path)


def _module(root: Name, dotted: str, texts: Mapping[Name, str]) -> Name | None:
    path = root.joinpath(*dotted.split("."))
    return next(
        (each for each in (Name(f"{path}.py"), path / "__init__.py") if each in texts), None
    )


def _imports(file: Name, texts: Mapping[Name, str]) -> Iterator[Name]:
    for node in ast.walk(ast.parse(texts[file], str(file))):
        roots = list(file.parents)
        if isinstance(node, ast.Import):
            choices = [[alias.name] for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = node.module or ""
            choices = [[f"{package}.{alias.name}", package] for alias in node.names]
            roots = [roots[node.level - 1]] if node.level else roots
        else:
            continue
        if not getattr(node, "level", 0):  # only a relative import looks inside a package
            roots = [root for root in roots if root / "__init__.py" not in texts]
        for names in choices:
            found = (_module(root, name, texts) for root in roots for name in names)
            if module := next(filter(None, found), None):
                yield module


def _calls(texts: Mapping[Name, str]) -> Iterator[Use]:
    """Files that share a header can call each other with no ring of includes.

    A function that several of them define is a socket to plug one in, and no use of any.
    """
    code = {
        file: COMMENT_OR_STRING.sub("", text)
        for file, text in texts.items()
        if file.suffix in C_SOURCES
    }
    homes: dict[tuple[Name, str], list[Name]] = defaultdict(list)
    own: dict[Name, set[str]] = defaultdict(set)
    for file, text in code.items():
        for before, function in FUNCTION.findall(text):
            own[file].add(function)
            if "static" not in before.split():
                homes[file.parent, function].append(file)
    for file, text in code.items():
        for word in set(re.findall(r"(?<![.>\w])(\w+)\(", text)) - own[file]:
            definers = homes.get((file.parent, word), [])
            if len(definers) == 1:
                yield Use(file, definers[0])


def find(texts: Mapping[Name, str]) -> list[Use]:
    uses = set(_calls(texts))
    for file in texts:
        used = _imports(file, texts) if file.suffix == ".py" else _includes(file, texts)
        uses.update(Use(file, each) for each in used)
    return sorted(uses)
