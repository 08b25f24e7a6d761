"""Two versions matched from the top down: their sentences and tables, and then each cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from manli.differences.blocks import Block
from manli.differences.equal import without_layout
from manli.differences.match import Match
from manli.differences.matching import match_keys
from manli.differences.order import Step, in_order
from manli.differences.tables import Cell, Row, Table, match_columns, match_rows, match_tables
from manli.differences.versions import Sentence, Version

_RULE = re.compile(r"([-=*_~])(?: ?\1){7,}")
_MOST_REWRAPPED = 50
_NESTING = 3
"""The nodes that each table adds to a sentence's `cells`."""

Unit = Sentence | Table


@dataclass(eq=False, slots=True)
class Pair:
    """Sentences that seem to be versions of each other."""

    old: Sequence[Sentence]
    new: Sequence[Sentence]
    certain: bool = False
    """Their place says so, whatever their words."""
    rewrapped: bool = False
    """They are the same text, though other line breaks gave it another structure."""
    serial: bool = False
    """They only count a table's rows."""
    other_columns: bool = False
    """Their cell was merged with other cells than before."""
    block: Block | None = None
    """What came of comparing them, with ranges in the prose. None if they proved unrelated."""


class Passage:
    """The whole of both versions, or the two versions of one cell."""

    def __init__(
        self,
        versions: tuple[Version, Version],
        old: list[Sentence],
        new: list[Sentence],
        depth: int = 0,
    ) -> None:
        self.depth = depth
        self.matches: dict[Match, Pair | TablePair] = {}
        tables = [_tables(side, depth) for side in (old, new)]
        twins = match_tables(*tables) if all(tables) else {}
        # The cells of any other table are compared as paragraphs, which they may have become.
        self.old = _units(old, [tables[0][i] for i in twins])
        self.new = _units(new, [tables[1][j] for j in twins.values()])
        known = {}
        if twins:
            places = [{unit: k for k, unit in enumerate(side)} for side in (self.old, self.new)]
            for i, j in twins.items():
                a, b = places[0][tables[0][i]], places[1][tables[1][j]]
                known[a] = b
                pair = TablePair(versions, tables[0][i], tables[1][j], depth)
                self.matches[Match.of(a, b)] = pair
        if depth and len(old) == len(new) == 1 and not known:
            self.matches[Match.of(0, 0)] = Pair(old, new, certain=True)
        elif old and new:
            self._match_sentences(versions, known)

    def pairs(self) -> Iterator[Pair]:
        for pair in self.matches.values():
            if isinstance(pair, Pair):
                yield pair
            else:
                for row in pair.cells:
                    yield from (each for cells in row for each in cells.passage.pairs())

    def steps(self) -> list[Step]:
        """Only when all pairs have been compared."""
        matches = sorted(
            match
            for match, pair in self.matches.items()
            if isinstance(pair, TablePair) or pair.block
        )
        weights = [sum(len(unit.key) + 1 for unit in self.new[slice(*m.new)]) for m in matches]
        return in_order((len(self.old), len(self.new)), matches, weights)

    def _match_sentences(self, versions: tuple[Version, Version], known: dict[int, int]) -> None:
        keys = [[unit.key for unit in side] for side in (self.old, self.new)]
        matches = match_keys(keys[0], keys[1], known)
        rewrapped = [] if self.depth else list(self._rewrapped(versions, matches))
        for match in rewrapped:
            self.matches[match] = Pair(*self._sentences(match), rewrapped=True)
        covered = {i for match in rewrapped for i in range(*match.old)}
        for match in matches:
            if match not in self.matches and match.old[0] not in covered:
                old, new = self._sentences(match)
                same_key = bool(old[0].leaf.place.path) and old[0].leaf.place == new[0].leaf.place
                self.matches[match] = Pair(old, new, certain=same_key)

    def _sentences(self, match: Match) -> tuple[list[Sentence], list[Sentence]]:
        return self.old[slice(*match.old)], self.new[slice(*match.new)]  # type: ignore[return-value]

    def _rewrapped(
        self, versions: tuple[Version, Version], matches: list[Match]
    ) -> Iterator[Match]:
        """The stretches between equal sentences that are equal as a whole, but not one by one."""
        sizes = len(self.old), len(self.new)
        ends = [Match.of(-1, -1), *matches, Match.of(*sizes)]
        firm = [k for k, m in enumerate(ends) if k in (0, len(ends) - 1) or self._is_firm(m)]
        starts = {match.new[0] for match in matches}
        for a, b in pairwise(firm):
            gap = Match((ends[a].old[1], ends[b].old[0]), (ends[a].new[1], ends[b].new[0]))
            if not all(start < end for start, end in gap):
                continue
            inside = sum(gap.new[0] <= match.new[0] < gap.new[1] for match in ends[a + 1 : b])
            is_short = gap.new[1] - gap.new[0] <= _MOST_REWRAPPED
            if is_short and inside == b - a - 1 == len(starts.intersection(range(*gap.new))):
                old, new = (
                    _whole_text(version, units, run)
                    for version, units, run in zip(versions, (self.old, self.new), gap, strict=True)
                )
                if old and old & new:
                    yield gap

    def _is_firm(self, match: Match) -> bool:
        is_single = match.old[1] - match.old[0] == match.new[1] - match.new[0] == 1
        is_equal = is_single and self.old[match.old[0]].key == self.new[match.new[0]].key
        return is_equal or match in self.matches


def _whole_text(version: Version, units: list[Unit], run: tuple[int, int]) -> set[str]:
    """A run of sentences as it is shown; and in plain text as typed, with any rules round it."""
    sentences = [unit for unit in units[slice(*run)] if isinstance(unit, Sentence)]
    if any(each.leaf.node.kind in ("code", "value") for each in sentences):
        return set()
    prose, shown = version.document.prose, []
    for each in sentences:
        is_automatic = each.opens and each.span[0] == each.leaf.span[0]
        shown += [each.number] * is_automatic + [prose[slice(*each.span)]]
    found = {without_layout(" ".join(shown))}
    around = [units[k] if 0 <= k < len(units) else None for k in (run[0] - 1, run[1])]
    if version.document.input_format == "text" and not any(isinstance(u, Table) for u in around):
        start, end = (
            unit.span[side] if isinstance(unit, Sentence) else edge
            for unit, side, edge in zip(around, (1, 0), (0, len(prose)), strict=True)
        )
        found.add(without_layout(_RULE.sub(r" \1\1\1\1 ", " ".join(prose[start:end].split()))))
    return found


def _tables(sentences: list[Sentence], depth: int) -> list[Table]:
    held = (sentence for sentence in sentences if len(sentence.cells) > depth)
    return [Table(list(run), depth) for _, run in groupby(held, lambda each: each.cells[depth])]


def _units(sentences: list[Sentence], tables: list[Table]) -> list[Unit]:
    whole = {sentence: table for table in tables for sentence in table.sentences}
    return list(dict.fromkeys(whole.get(sentence, sentence) for sentence in sentences))


@dataclass(eq=False, slots=True)
class CellPair:
    old: Cell | None
    new: Cell | None
    column: int
    """Its place among the steps of the columns."""
    passage: Passage


class TablePair:
    def __init__(self, versions: tuple[Version, Version], old: Table, new: Table, depth: int):
        self.old, self.new, self._versions, self._depth = old, new, versions, depth
        self.columns = match_columns(old, new)
        self._new_column = {a[0]: b[0] for a, b, _ in self.columns if a and b}
        self._serials = old.has_serials() and new.has_serials() and self._new_column.get(0) == 0
        self.rows = match_rows(old, new, self.columns, self._serials)
        self.places = [
            {run[0]: k for k, step in enumerate(self.columns) if (run := step[:2][side])}
            for side in (0, 1)
        ]
        """Of each version's columns, among the steps."""
        self.cells = [self._cells(*self.rows_of(step)) for step in self.rows]
        """For each step of the rows."""

    def rows_of(self, step: Step) -> tuple[Row | None, Row | None]:
        old, new = step.old, step.new
        return self.old.rows[old[0]] if old else None, self.new.rows[new[0]] if new else None

    def _cells(self, old: Row | None, new: Row | None) -> list[CellPair]:
        partners: dict[Cell, Cell] = {}
        found = []
        for cell in old.distinct_cells() if old else ():
            facing = (new.cells.get(k) for k in self._covered(cell) if new)
            if partner := next((each for each in facing if each and each not in partners), None):
                partners[partner] = cell
            else:
                found.append(self._cell_pair(cell, None))
        found += [
            self._cell_pair(partners.get(c), c) for c in (new.distinct_cells() if new else ())
        ]
        return sorted(found, key=lambda cells: cells.column)

    def _covered(self, old: Cell) -> list[int]:
        return [self._new_column[k] for k in range(*old.node.columns) if k in self._new_column]

    def _cell_pair(self, old: Cell | None, new: Cell | None) -> CellPair:
        sentences = [cell.sentences if cell else [] for cell in (old, new)]
        passage = Passage(self._versions, sentences[0], sentences[1], self._depth + _NESTING)
        if old and new:
            covered = [k for k in range(*new.node.columns) if self.columns[self.places[1][k]].old]
            for pair in passage.pairs():
                pair.serial |= self._serials and new.node.columns[0] == 0 and new.key[:1].isdigit()
                pair.other_columns |= sorted(self._covered(old)) != covered
        cell = new or old
        assert cell
        return CellPair(old, new, self.places[bool(new)][cell.node.columns[0]], passage)
