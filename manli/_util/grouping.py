"""Cutting a stream into groups by the room that its items take."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def groups(items: Iterable[Item], size: Callable[[Item], int], full: int) -> Iterator[list[Item]]:
    """A group ends with the item that brings its total size to `full`."""
    group: list[Item] = []
    held = 0
    for item in items:
        group.append(item)
        held += size(item)
        if held >= full:
            yield group
            group, held = [], 0
    if group:
        yield group
