"""Which tables of two versions belong together, and which of their columns and rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from manli.differences.match import Match
from manli.differences.matching import match_keys
from manli.differences.order import Step, in_order
from manli.differences.settling import equal_pairs
from manli.differences.versions import Sentence
from manli.documents.tree import Node

_WORD = re.compile(r"\w+")
_LEAST_SHARED = 0.3
"""Of the words of two tables, or the cells of two columns, for one to be a version of the other."""
_MOST_HOLDERS = 40
"""What so many tables or columns have says little about which is which, and is slow to count."""
_FEWEST_SERIALS = 2


@dataclass(eq=False, slots=True)
class Cell:
    node: Node
    sentences: list[Sentence] = field(default_factory=list)
    key: str = ""


@dataclass(eq=False, slots=True)
class Row:
    node: Node
    cells: dict[int, Cell]
    """By each column that they cover."""

    def key(self, column: int) -> str:
        cell = self.cells.get(column)
        return cell.key if cell and cell.node.columns[0] == column else ""

    def distinct_cells(self) -> list[Cell]:
        return list(dict.fromkeys(self.cells.values()))


class Table:
    def __init__(self, sentences: list[Sentence], depth: int) -> None:
        """`depth` is the place of the table in its sentences' `cells`."""
        self.node, self.sentences = sentences[0].cells[depth], sentences
        cells = {cell: Cell(cell) for row in self.node.children for cell in row.children}
        for node, held in groupby(sentences, lambda sentence: sentence.cells[depth + 2]):
            cell = cells[node]
            cell.sentences = list(held)
            cell.key = " ".join(sentence.key for sentence in cell.sentences)
        self.rows = [
            Row(row, {k: cells[cell] for cell in row.children for k in range(*cell.columns)})
            for row in self.node.children
        ]
        self.width = max(cell.columns[1] for cell in cells)
        self.body = [row for row in self.rows if not row.node.header]
        self._header = [row for row in self.rows if row.node.header]
        self.key = " ".join(cell.key for cell in cells.values())

    def heading(self, column: int) -> str:
        keys = (row.cells[column].key for row in self._header if column in row.cells)
        return " ".join(dict.fromkeys(filter(None, keys)))

    def has_serials(self) -> bool:
        """Whether the first column only counts the rows."""
        numbers = [row.key(0).rstrip(".)") for row in self.body]
        counts = numbers == [str(k) for k in range(1, len(numbers) + 1)]
        return counts and len(numbers) >= _FEWEST_SERIALS and self.width > 1


def match_tables(old: Sequence[Table], new: Sequence[Table]) -> dict[int, int]:
    """The new table for each old one that has a version there."""
    pairs = equal_pairs([table.key for table in old], [table.key for table in new], {})
    words = [
        {k: Counter(_WORD.findall(table.key)) for k, table in enumerate(tables) if k not in taken}
        for tables, taken in ((old, set(pairs)), (new, set(pairs.values())))
    ]
    return pairs | _best_first(_shares(*words))


def match_columns(old: Table, new: Table) -> list[Step]:
    """By their headings, then by what they hold, and last by their places."""
    headings = [[table.heading(k) for k in range(table.width)] for table in (old, new)]
    # Without headings, a value that is in another column has changed what it says.
    if old.width == new.width and (headings[0] == headings[1] or not all(map(any, headings))):
        pairs = {k: k for k in range(old.width)}
    else:
        held = [
            {
                k: Counter(filter(None, (row.key(k) for row in table.rows)))
                for k in range(table.width)
            }
            for table in (old, new)
        ]
        scores = _shares(*held)
        for a, b in equal_pairs(headings[0], headings[1], {}).items():
            scores[a, b] += bool(headings[0][a])
        pairs = _best_first(scores)
        pairs |= dict(_in_like_gaps(pairs, old.width, new.width))
    return _steps(pairs, old.width, new.width)


def match_rows(old: Table, new: Table, columns: list[Step], serials: bool) -> list[Step]:
    """By their first cells, where those name them, and otherwise as sentences are matched."""
    shared = [(a[0], b[0]) for a, b, _ in columns if a and b]
    shared = [pair for pair in shared if not (serials and pair == (0, 0))] or shared
    cells = [
        [[row.key(pair[side]) for pair in shared] for row in table.rows]
        for side, table in enumerate((old, new))
    ]
    names = [_unique([row[0] if row else "" for row in side]) for side in cells]
    known = {i: names[1][name] for name, i in names[0].items() if name in names[1]}
    if old.rows[0].node.header and new.rows[0].node.header:
        known = {i: j for i, j in known.items() if i and j} | {0: 0}
    keys = [[" ¦ ".join(row) for row in side] for side in cells]
    pairs = {a[0]: b[0] for a, b in match_keys(keys[0], keys[1], known, joins=False)}

    def are_related(i: int, j: int) -> bool:
        before, after = keys[0][i], keys[1][j]
        in_common = set(_WORD.findall(before)) & set(_WORD.findall(after))
        return i in known or len(shared) == 1 or before == after or bool(in_common)

    related = {i: j for i, j in pairs.items() if are_related(i, j)}
    return _steps(related, len(old.rows), len(new.rows))


def _steps(pairs: dict[int, int], old_size: int, new_size: int) -> list[Step]:
    matches = [Match.of(i, j) for i, j in sorted(pairs.items())]
    # Where it could be either, the first row or column is not the one that moved.
    weights = [1 + 0.5 * (match.old[0] == match.new[0] == 0) for match in matches]
    return in_order((old_size, new_size), matches, weights)


def _unique(names: list[str]) -> dict[str, int]:
    counts = Counter(names)
    return {name: k for k, name in enumerate(names) if name and counts[name] == 1}


def _shares(
    old: dict[int, Counter[str]], new: dict[int, Counter[str]]
) -> dict[tuple[int, int], float]:
    """How much of what two bags hold is in both, for the pairs that have something in common."""
    holders = defaultdict(list)
    for j, bag in new.items():
        for item in bag:
            holders[item].append(j)
    shares: dict[tuple[int, int], float] = defaultdict(float)
    totals = {j: bag.total() for j, bag in new.items()}
    for i, bag in old.items():
        rivals = {j for item in bag if len(holders[item]) <= _MOST_HOLDERS for j in holders[item]}
        for j in rivals:
            shares[i, j] = 2 * (bag & new[j]).total() / (bag.total() + totals[j])
    return shares


def _best_first(scores: dict[tuple[int, int], float]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    taken = set()
    for i, j in sorted(scores, key=lambda pair: (-scores[pair], abs(pair[0] - pair[1]), pair)):
        if scores[i, j] >= _LEAST_SHARED and i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs


def _in_like_gaps(pairs: dict[int, int], old_size: int, new_size: int) -> Iterator[tuple[int, int]]:
    """What is left between two matches, if both versions have as much there."""
    ends, taken = [(-1, -1), *sorted(pairs.items()), (old_size, new_size)], set(pairs.values())
    for (i, j), (next_i, next_j) in zip(ends, ends[1:], strict=False):
        if next_i - i == next_j - j and taken.isdisjoint(range(j + 1, next_j)):
            yield from zip(range(i + 1, next_i), range(j + 1, next_j), strict=True)
