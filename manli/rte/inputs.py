"""The forms in which users hand over pairs and aligners."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from manli.aligner import Aligner
from manli.errors import InputError
from manli.parsing import TextLike

AlignerChoice = Aligner | str | os.PathLike[str]


def aligner_of(choice: AlignerChoice) -> Aligner:
    if isinstance(choice, Aligner):
        return choice
    # A folder may be trained again between two calls, so only shipped models are kept.
    return Aligner.load(choice) if os.path.exists(choice) else _shipped(os.fspath(choice))


@cache
def _shipped(name: str) -> Aligner:
    return Aligner.load(name)


def items_of(pairs: Any) -> Iterator[Any]:
    if hasattr(pairs, "itertuples"):  # Iterating over a data frame gives its column names.
        return pairs.itertuples(index=False, name=None)
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise InputError(f"expected (premise, hypothesis) pairs, not {type(pairs).__name__}")
    return iter(pairs)


def sides_of(item: Any, place: str) -> tuple[TextLike, TextLike]:
    if hasattr(item, "text") and hasattr(item, "hyp"):
        return item.text, item.hyp
    found = type(item).__name__
    if isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping | set):
        sides = tuple(item)
        if len(sides) == 2:
            return sides[0], sides[1]
        found = f"{len(sides)} items"
    raise InputError(f"{place} must be (premise, hypothesis) or an RTEPair, not {found}")
