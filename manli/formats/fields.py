"""From the values of one row or object to a record."""

import ast
import json
import math
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.columns import ColumnPositions
from manli.formats.links import from_one, parse_pharaoh, with_blank_links, with_links
from manli.formats.options import ReadOptions
from manli.formats.records import Record
from manli.formats.rows import RowError, excerpt
from manli.text import Tokens

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_PRINTED_LIST = re.compile(rf"\s*\[(?:\s*(?:{_QUOTED}),?)*+\s*\]\s*")


def record_of(values: Sequence[Any], columns: ColumnPositions, options: ReadOptions) -> Record:
    source, target, id, label, sure, possible = (
        None if position is None else values[position] for position in columns
    )
    try:
        record = Record(
            id_of(id), side_of(source, "source"), side_of(target, "target"), label=label_of(label)
        )
        if columns.sure is None:
            return record
        if is_blank(sure) and is_blank(possible):
            # With null, the texts stay as they are given, for the tokeniser to split.
            return replace(record, links_blank=True) if sure is None else with_blank_links(record)
        certain, doubtful = _links("" if is_blank(sure) else sure)
        doubtful = doubtful.union(*_links("" if is_blank(possible) else possible))
        if options.one_based:
            certain, doubtful = from_one(certain), from_one(doubtful)
        return with_links(record, certain, doubtful, base=int(options.one_based))
    except InputError as error:
        named = RowError(str(error))
        named.id = id_of(id)
        raise named from None


def id_of(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, default=str)


def side_of(value: Any, role: str) -> str | Tokens:
    if isinstance(value, str | Tokens):
        return value
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        return Tokens.join(value)
    # Spreadsheets and data frames turn a text such as "1984" into a number.
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return str(value)
    found = "null" if value is None else excerpt(value)
    raise InputError(f"the {role} must be a string or a list of tokens, not {found}")


def printed_tokens(cell: str) -> list[str] | None:
    """The tokens of a list as Python, NumPy or JSON prints it, or None if this is no such list."""
    if not _PRINTED_LIST.fullmatch(cell):
        return None
    with suppress(ValueError):
        return json.loads(cell)
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return [ast.literal_eval(token) for token in re.findall(_QUOTED, cell)]
    return None


def is_blank(value: Any) -> bool:
    # A data frame holds NaN for a missing value.
    return not value.strip() if isinstance(value, str) else value is None or value != value


def label_of(value: Any) -> str | int | float | bool | None:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, str | int | float):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)


def _links(value: Any) -> tuple[set[Link], set[Link]]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        # A data frame saves a list of links as it prints it.
        try:
            value = json.loads(value.replace("(", "[").replace(")", "]"))
        except (ValueError, RecursionError):
            raise InputError(f"{excerpt(value)} is not a list of links") from None
    if isinstance(value, str):
        return parse_pharaoh(value)
    if not isinstance(value, list):
        raise InputError(f"the links must be a string or a list, not {excerpt(value)}")
    if all(isinstance(item, str) for item in value):
        return parse_pharaoh(" ".join(value))
    for item in value:
        if not is_number_pair(item):
            raise InputError(f"{excerpt(item)} is not a link such as [0, 1]")
    return {(i, j) for i, j in value}, set()


def is_number_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(type(n) is int for n in value)
