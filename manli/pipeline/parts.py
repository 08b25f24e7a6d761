"""From two parsed texts to their candidates, features and rows. Decoding and training share it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from manli.core.candidates import Candidates, Pair
from manli.core.columns import Block, Columns
from manli.core.program import Row, Rows
from manli.core.resources import Resources
from manli.errors import UsageError
from manli.features.seeds import likely_links, phrases_around
from manli.model import Scoring
from manli.pipeline import plugins

Proposer = Callable[[Pair], Any]
"""Gives rows of four token positions: source start and end, target start and end."""
Feature = Callable[[Candidates], Mapping[str, Any] | Iterable[Block]]
"""Gives one value for each candidate under each of its names."""
Constraint = Callable[[Candidates], Iterable[Row]]

FULL_GRID_TOKEN_PAIRS = 40_000
"""Past this, phrases are candidates only around likely links."""


@dataclass(frozen=True)
class Pipeline:
    proposers: Sequence[Proposer]
    features: Sequence[Feature]
    constraints: Sequence[Constraint]
    max_phrase: int

    @staticmethod
    def build(
        scoring: Scoring,
        resources: Resources,
        *,
        features: Sequence[Any] = (),
        proposers: Sequence[Any] = (),
        constraints: Sequence[Any] | None = None,
    ) -> "Pipeline":
        """`features` and `proposers` add to the scoring's own; `constraints` replace them."""

        def built(kind: str, own: Sequence[str], given: Sequence[Any]) -> list[Any]:
            wanted = {name: name for name in own}
            wanted |= zip(plugins.names_of(given), given, strict=True)
            return [plugins.build(kind, plugin, resources) for plugin in wanted.values()]

        return Pipeline(
            built("proposer", scoring.proposers, proposers),
            built("feature", scoring.features, features),
            built(
                "constraint", scoring.constraints if constraints is None else (), constraints or ()
            ),
            scoring.max_phrase,
        )

    def link_scores(self, pair: Pair) -> np.ndarray | None:
        for feature in self.features:
            if hasattr(feature, "link_scores"):
                return pair.once(feature.link_scores)
        return None

    def candidates(self, pair: Pair, more: Sequence[Sequence[int]] = ()) -> Candidates:
        n, m = pair.shape
        if not n * m:
            return Candidates(pair, None, self.max_phrase)
        boxes = [_checked_boxes(proposer, pair) for proposer in self.proposers]
        if more:
            boxes.append(np.array(more))
        narrow = n * m > FULL_GRID_TOKEN_PAIRS
        if narrow:
            seeds = likely_links(pair, self.link_scores(pair))
            boxes.append(phrases_around(seeds, pair.shape, self.max_phrase))
        proposed = np.concatenate(boxes) if boxes else None
        return Candidates(pair, proposed, self.max_phrase, grid=1 if narrow else None)

    def blocks(self, candidates: Candidates) -> list[Block]:
        blocks: list[Block] = []
        for feature in self.features:
            found = feature(candidates)
            if not isinstance(found, Mapping):
                blocks.extend(found)
            elif found:
                blocks.append(_checked_columns(found, len(candidates)))
        return blocks

    def rows(self, candidates: Candidates, more: Iterable[Row] = ()) -> Rows:
        rows = Rows(chain(more, *(constraint(candidates) for constraint in self.constraints)))
        outside = (rows.columns < 0) | (rows.columns >= len(candidates))
        if outside.any():
            name = rows.rows[rows.row_of[outside.argmax()]].name
            raise UsageError(f"the row {name!r} has a column that is not a candidate")
        return rows


def _checked_boxes(proposer: Proposer, pair: Pair) -> np.ndarray:
    found = proposer(pair)
    boxes = np.asarray(found if isinstance(found, np.ndarray) else list(found), dtype=np.intp)
    if not boxes.size:
        return boxes.reshape(0, 4)
    if boxes.shape[1:] == (4,):
        starts, ends = boxes[:, ::2], boxes[:, 1::2]
        if ((starts >= 0) & (starts < ends) & (ends <= pair.shape)).all():
            return boxes
    raise UsageError(
        f"the proposer {plugins.name_of(proposer)} must give rows of source start, source end, "
        "target start and target end, as non-empty ranges inside the texts"
    )


def _checked_columns(columns: Mapping[str, Any], candidates: int) -> Columns:
    values = np.empty((len(columns), candidates), dtype=np.float32)
    for row, (name, column) in zip(values, columns.items(), strict=True):
        if np.shape(column) != (candidates,) or not np.isfinite(column).all():
            raise UsageError(f"the feature {name!r} must give one finite number for each candidate")
        row[:] = column
    return Columns(list(columns), values)
