"""What can be taken out of a program's tree.

A tree is made of frozen dataclasses, whose defaults are the plainest form. So a choice is a field
that differs from its default, or an item of a tuple. Its feature is its name, such as
`loop.schedule=dynamic`. Reduction removes choices, and groups and steering go by features.
A field that is left out of comparisons follows from the others, and is no choice.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar, Union

Path = tuple[Union[str, int], ...]
Node = TypeVar("Node")

# Steering rules give `|` and `*` meanings of their own.
OPERATOR_NAMES = {"*": "times", "&": "bitand", "|": "bitor", "^": "xor", "&&": "and", "||": "or"}


@dataclass(frozen=True)
class Choice:
    path: Path
    feature: str


def _name(node: object) -> str:
    return type(node).__name__.lower()


def _detail(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return "=" + OPERATOR_NAMES.get(value, value.replace(" ", "-"))


def choices(node: Any, path: Path = ()) -> Iterator[Choice]:
    for field in fields(node):
        value = getattr(node, field.name)
        here = (*path, field.name)
        if isinstance(value, tuple):
            for index, item in enumerate(value):
                yield Choice((*here, index), _name(item))
                yield from choices(item, (*here, index))
            continue
        if field.compare and field.default is not MISSING and value != field.default:
            yield Choice(here, f"{_name(node)}.{field.name}{_detail(value)}")
        if is_dataclass(value):
            yield from choices(value, here)


def features(node: Any) -> frozenset[str]:
    return frozenset(choice.feature for choice in choices(node))


def feature_names(things: Iterable[Any]) -> set[str]:
    """Those of the dataclasses among `things`, without their values."""
    nodes = [thing for thing in things if isinstance(thing, type) and is_dataclass(thing)]
    names = {node.__name__.lower(): fields(node) for node in nodes}
    return {*names, *(f"{name}.{field.name}" for name, own in names.items() for field in own)}


def size(node: Any) -> int:
    return sum(1 for _ in choices(node))


def without(node: Node, removed: Collection[Path], path: Path = ()) -> Node:
    """The result may break the language's rules; each family's `legal` mends that."""
    tree: Any = node
    changes: dict[str, Any] = {}
    for field in fields(tree):
        value = getattr(tree, field.name)
        here = (*path, field.name)
        if here in removed:
            changes[field.name] = field.default
        elif isinstance(value, tuple):
            items = {(*here, index): item for index, item in enumerate(value)}
            changes[field.name] = tuple(
                without(item, removed, place)
                for place, item in items.items()
                if place not in removed
            )
        elif is_dataclass(value):
            changes[field.name] = without(value, removed, here)
    simpler: Node = replace(tree, **changes)
    return simpler
