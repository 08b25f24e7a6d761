"""One pair's links at one moment, and what a user's choice does to them by itself."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.links import check_range, format_pharaoh, parse_pharaoh


@dataclass(frozen=True)
class Choice:
    """What a user says of each link between some source tokens and some target tokens."""

    kind: Literal["sure", "possible", "unlink"]
    source: frozenset[int]
    target: frozenset[int]
    only: bool = False
    """The tokens have no other links."""

    @property
    def links(self) -> frozenset[Link]:
        return frozenset(product(self.source, self.target))

    def touches(self, link: Link) -> bool:
        return link[0] in self.source or link[1] in self.target


@dataclass(frozen=True)
class Draft:
    """A link that is neither `chosen` nor `given` is the model's."""

    sure: frozenset[Link] = frozenset()
    possible: frozenset[Link] = frozenset()
    chosen: frozenset[Link] = frozenset()
    """The links that the user made."""
    given: frozenset[Link] = frozenset()
    """The links that came with the input."""
    forbidden: frozenset[Link] = frozenset()
    closed_source: frozenset[int] = frozenset()
    """Tokens to which the model may add no link."""
    closed_target: frozenset[int] = frozenset()
    accepted: bool = False

    @property
    def links(self) -> frozenset[Link]:
        return self.sure | self.possible

    def barred(self, shape: tuple[int, int]) -> np.ndarray:
        """For each token pair, whether the model may not link it."""
        table = np.zeros(shape, dtype=bool)
        table[list(self.closed_source), :] = table[:, list(self.closed_target)] = True
        for link in self.chosen:
            table[link] = False
        for link in self.forbidden:
            table[link] = True
        return table

    def after(self, choice: Choice) -> "Draft":
        """Only unlinking takes away a link that the user made."""
        links, unlinks = choice.links, choice.kind == "unlink"
        others = frozenset(filter(choice.touches, self.links)) if choice.only else frozenset()
        gone = links | (others if unlinks else others - self.chosen)
        return Draft(
            sure=self.sure - gone | (links if choice.kind == "sure" else frozenset()),
            possible=self.possible - gone | (links if choice.kind == "possible" else frozenset()),
            chosen=self.chosen - gone if unlinks else self.chosen | links,
            given=self.given - gone,
            forbidden=self.forbidden | links if unlinks else self.forbidden - links,
            closed_source=self.closed_source.union(choice.source if choice.only else ()),
            closed_target=self.closed_target.union(choice.target if choice.only else ()),
        )

    def to_json(self) -> dict[str, Any]:
        """Short, since each step of a pair's history is saved."""
        found: dict[str, Any] = {}
        for name, value in vars(self).items():
            if value and name.startswith("closed"):
                found[name] = sorted(value)
            elif value:
                found[name] = value if name == "accepted" else format_pharaoh(value)
        return found

    @staticmethod
    def from_json(saved: Mapping[str, Any], shape: tuple[int, int]) -> "Draft":
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(Draft) if field.name != "accepted"):
            if name.startswith("closed"):
                values[name] = frozenset(saved.get(name, ()))
                if not values[name].issubset(range(shape[name == "closed_target"])):
                    raise InputError(f"{name} is out of range")
            else:
                values[name] = frozenset(parse_pharaoh(saved.get(name, ""))[0])
                check_range(values[name], *shape, base=None)
        return replace(Draft(**values), accepted=saved.get("accepted") is True)
