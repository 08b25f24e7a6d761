"""The forms in which users hand over pairs."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from manli.errors import InputError
from manli.formats.answers import answer_parts
from manli.formats.columns import text_keys
from manli.parsing import TextLike


def items_of(pairs: Any) -> Iterator[Any]:
    if hasattr(pairs, "itertuples"):  # Iterating over a data frame gives its column names.
        columns = list(pairs.columns)
        texts = pairs if len(columns) == 2 else pairs[list(text_keys(columns))]
        return texts.itertuples(index=False, name=None)
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise InputError(f"expected (premise, hypothesis) pairs, not {type(pairs).__name__}")
    return iter(pairs)


def sides_of(item: Any, place: str) -> tuple[TextLike, TextLike]:
    if hasattr(item, "text") and hasattr(item, "hyp"):
        return item.text, item.hyp
    if hasattr(item, "source") and hasattr(item, "target"):
        return item.source, item.target
    if isinstance(item, Mapping):
        premise, hypothesis = text_keys(list(item))
        return item[premise], item[hypothesis]
    found = type(item).__name__
    if isinstance(item, Iterable) and not isinstance(item, str | bytes | set):
        sides = tuple(item)
        if len(sides) == 2:
            return sides[0], sides[1]
        found = f"{len(sides)} items"
    raise InputError(f"{place} must be (premise, hypothesis), a record or an RTEPair, not {found}")


def parts_of(item: Any, place: str) -> tuple[Any, ...]:
    """The premise, the hypothesis and perhaps the question."""
    if isinstance(item, Mapping):
        return tuple(answer_parts(item))
    if isinstance(item, tuple | list) and len(item) == 3:
        return tuple(item)
    return *sides_of(item, place), getattr(item, "question", None)


def rows_of(pairs: Any) -> Iterator[Any]:
    """As `items_of`, but a data frame keeps its column of questions."""
    if hasattr(pairs, "itertuples") and len(pairs.columns) > 2:
        rows = pairs.itertuples(index=False, name=None)
        return (dict(zip(pairs.columns, row, strict=True)) for row in rows)
    return items_of(pairs)
