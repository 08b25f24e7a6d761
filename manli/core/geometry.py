"""The shapes of phrase pairs.

A box is a contiguous phrase pair, as source start and end, target start and end. A gapped phrase
pair links the same tokens as several boxes do, which are its pieces.
"""

from collections.abc import Sequence

import numpy as np

from manli.text import Span

PhrasePair = tuple[tuple[Span, ...], tuple[Span, ...]]
"""The parts of a source phrase and of a target phrase: ascending ranges that do not touch."""


def is_gapped(match: PhrasePair) -> bool:
    return len(match[0]) > 1 or len(match[1]) > 1


def hull(parts: Sequence[Span]) -> Span:
    """The smallest range around ascending parts."""
    return parts[0][0], parts[-1][1]


def box_of(match: PhrasePair) -> tuple[int, int, int, int]:
    return *hull(match[0]), *hull(match[1])


def pieces(matches: Sequence[PhrasePair]) -> tuple[np.ndarray, np.ndarray]:
    """(pieces, 4), and the place of each one's phrase pair."""
    table = np.array(
        [
            (*rows, *columns, place)
            for place, (source, target) in enumerate(matches)
            for rows in source
            for columns in target
        ]
    )
    return table[:, :4], table[:, 4]


def range_members(ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the numbers in (ranges, 2), and the range that each is from."""
    sizes = ranges[:, 1] - ranges[:, 0]
    owners = np.arange(len(ranges)).repeat(sizes)
    return np.arange(len(owners)) + (ranges[:, 1] - sizes.cumsum())[owners], owners


def piece_links(boxes: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The links of (boxes, 4) as places in a flat table of token pairs, and each one's box."""
    rows, row_owners = range_members(boxes[:, :2])
    links, in_row = range_members(boxes[row_owners, 2:] + rows[:, None] * width)
    return links, row_owners[in_row]


def boxes_around(links: np.ndarray, shape: tuple[int, int], longest: int) -> np.ndarray:
    """(boxes, 4): those of up to `longest` tokens a side that hold one of (links, 2)."""
    before, after = np.nonzero(np.add.outer(range(longest), range(longest)) < longest)
    reach = np.column_stack([-before, after + 1])
    offsets = np.concatenate([reach.repeat(len(reach), axis=0), np.tile(reach, (len(reach), 1))], 1)
    boxes = (links.repeat(2, axis=1)[:, None] + offsets).reshape(-1, 4)
    return boxes[are_inside(boxes, shape)]


def are_inside(boxes: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Whether each of (boxes, 4) is two non-empty ranges within the texts."""
    starts, ends = boxes[:, ::2], boxes[:, 1::2]
    return np.all((starts >= 0) & (starts < ends) & (ends <= shape), axis=1)
