"""Checks of what plugins give, so that a mistake in one is named and not passed on."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from manli.core.columns import Columns
from manli.core.geometry import PhrasePair, are_inside
from manli.core.pair import Pair
from manli.core.program import Row, Rows
from manli.errors import UsageError
from manli.pipeline import plugins
from manli.text import Span


def checked_boxes(proposer: Any, pair: Pair) -> np.ndarray:
    found = proposer(pair)
    boxes = np.asarray(found if isinstance(found, np.ndarray) else list(found), dtype=np.intp)
    if not boxes.size:
        return boxes.reshape(0, 4)
    if boxes.shape[1:] == (4,) and are_inside(boxes, pair.shape).all():
        return boxes
    raise UsageError(
        f"the proposer {plugins.name_of(proposer)} must give rows of source start, source end, "
        "target start and target end, as non-empty ranges inside the texts"
    )


def checked_phrase_pairs(proposer: Any, pair: Pair) -> list[PhrasePair]:
    found = list(proposer.gapped(pair))
    try:
        return [(_parts(one, pair.shape[0]), _parts(other, pair.shape[1])) for one, other in found]
    except (TypeError, ValueError):
        raise UsageError(
            f"the proposer {plugins.name_of(proposer)} must give gapped phrases as source parts "
            "and target parts: ascending ranges inside the texts that do not touch"
        ) from None


def _parts(given: Any, tokens: int) -> tuple[Span, ...]:
    parts = tuple((int(start), int(end)) for start, end in given)
    edges = [-1, *(edge for part in parts for edge in part), tokens + 1]
    if not parts or any(one >= other for one, other in pairwise(edges)):
        raise ValueError(parts)
    return parts


def checked_columns(columns: Mapping[str, Any], candidates: int) -> Columns:
    values = np.empty((len(columns), candidates), dtype=np.float32)
    for row, (name, column) in zip(values, columns.items(), strict=True):
        if np.shape(column) != (candidates,) or not np.isfinite(column).all():
            raise UsageError(f"the feature {name!r} must give one finite number for each candidate")
        row[:] = column
    return Columns(list(columns), values)


def checked_rows(given: Iterable[Row], candidates: int) -> Rows:
    rows = Rows(given)
    outside = (rows.columns < 0) | (rows.columns >= candidates)
    if outside.any():
        name = rows.rows[rows.row_of[outside.argmax()]].name
        raise UsageError(f"the row {name!r} has a column that is not a candidate")
    return rows
