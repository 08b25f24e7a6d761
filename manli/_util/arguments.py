"""Checks of a public call's arguments. Each returns the value, or says what the argument takes."""

import math
import operator
import os
import reprlib
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

from manli.errors import UsageError, unknown_name

Value = TypeVar("Value")


def wrong_argument(name: str, takes: str, value: object) -> UsageError:
    shown = " ".join(reprlib.repr(value).split())
    return UsageError(f"{name} must be {takes}, not {shown}")


def whole_number(name: str, value: Any, *, least: int | None = None) -> int:
    if not isinstance(value, Integral) or (least is not None and int(value) < least):
        takes = "a whole number" + ("" if least is None else f" from {least}")
        raise wrong_argument(name, takes, value)
    return int(value)


def number(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        start = f" from {least:g}" if least > -math.inf else ""
        end = f" to {most:g}" if most < math.inf else ""
        raise wrong_argument(name, f"a number{start}{end}", value)
    return float(value)


def flag(name: str, value: Any) -> bool:
    """A string such as "false" would count as true. None counts as false."""
    if value is not None and not (isinstance(value, Integral) or type(value).__name__ == "bool"):
        raise wrong_argument(name, "True or False", value)
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> Any:
    if not isinstance(value, str) or value not in choices:
        raise unknown_name(name, value, choices)
    return value


def path(name: str, value: Any, takes: str = "a path") -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise wrong_argument(name, takes, value)
    return os.fsdecode(value)


def instance(name: str, value: Any, kind: type[Value], takes: str = "") -> Value:
    if not isinstance(value, kind):
        raise wrong_argument(name, takes or f"an instance of {kind.__name__}", value)
    return value


def iterable(name: str, value: Any, takes: str) -> Iterable[Any]:
    """Several things. A string is not taken for its characters."""
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        raise wrong_argument(name, takes, value)
    return value


def span(name: str, value: Any) -> tuple[int, int]:
    try:
        start, end = map(operator.index, value)
    except (TypeError, ValueError):
        raise wrong_argument(name, "a start and an end, such as (0, 2)", value) from None
    return start, end
