"""A table that stays, with the rows and columns that came and went."""

from copy import deepcopy

from manli.differences.order import Step
from manli.differences.passages import TablePair
from manli.differences.tables import Cell
from manli.differences.tracked.base import TEXT_WIDTH, new_cell
from manli.differences.tracked.marking import Marker
from manli.differences.tracked.xml import element, settings_of
from manli.documents.word.names import Element, W, child, number


class Grid:
    """Word tracks no move of a row or a column, so one that moved is deleted and inserted."""

    def __init__(self, pair: TablePair, marker: Marker, depth: int) -> None:
        self._pair, self._marker, self._depth = pair, marker, depth
        self._table = marker.base.elements[pair.new.node]
        self._new_column = {a[0]: b[0] for a, b, moved in pair.columns if a and b and not moved}
        self._staying = set(self._new_column.values())
        self._deleted_columns = _places(self._new_column, pair.old.width)
        """Each with the new column that it goes before."""
        rows = {a[0]: b[0] for a, b, moved in pair.rows if a and b and not moved}
        self._deleted_rows = _places(rows, len(pair.old.rows))
        self._rows = [marker.base.elements[row.node] for row in pair.new.rows]
        self._made: dict[int, Element] = {}

    def lay_out(self, step: Step, lost: list[Cell]) -> None:
        """`lost` are the cells of the old row that have no place in the new one."""
        if step.new:
            row = self._rows[step.new[0]]
            self._complete(row, lost if step.stays else [])
            if not step.stays:
                self._marker.reviser.mark_row(row, "ins")
            elif (mark := child(row, "trPr", "ins")) is not None:
                # All of its words may be new, and still the old row had others.
                mark.getparent().remove(mark)
        if step.old and not step.stays:
            self._made[step.old[0]] = self._deleted_row(lost)

    def finish(self) -> None:
        last = self._rows[-1]
        for i, row in sorted(self._made.items()):
            if (j := self._deleted_rows[i]) < len(self._rows):
                self._rows[j].addprevious(row)
            else:
                last.addnext(row)
                last = row
        grid, total = child(self._table, "tblGrid"), child(self._table, "tblPr", "tblW")
        width = TEXT_WIDTH // len(self._pair.columns) // 2
        for place in sorted(self._deleted_columns.values(), reverse=True):
            if grid is not None:
                grid.insert(place, element("gridCol", w=width))
            fixed = total.get(f"{W}w", "") if total is not None else ""
            if fixed.isdecimal() and total.get(f"{W}type") == "dxa" and int(fixed) < TEXT_WIDTH:
                total.set(f"{W}w", str(min(int(fixed) + width, TEXT_WIDTH)))

    def _deleted_row(self, cells: list[Cell]) -> Element:
        row, column = element("tr"), 0
        placed = {}
        for cell in cells:
            covered = [
                self._new_column[k] for k in range(*cell.node.columns) if k in self._new_column
            ]
            if covered:
                placed[covered[0]] = covered[-1] + 1, cell
        while column < self._pair.new.width:
            end, held = placed.get(column, (column + 1, None))
            row.append(made := self._filled(new_cell(end - column), held))
            made[0].extend(_looks(child(self._rows[-1], "tc"), "tcBorders"))
            column = end
        done = {cell for _, cell in placed.values()}
        self._complete(row, [cell for cell in cells if cell not in done])
        self._marker.reviser.mark_row(row, "del")
        return row

    def _complete(self, row: Element, lost: list[Cell]) -> None:
        """Mark the cells of new columns, and add those of the deleted ones."""
        reviser = self._marker.reviser
        holders: dict[int, Element] = {}
        column = number(row, "trPr", "gridBefore")
        for holder in [
            each for each in row.iter(f"{W}tc") if next(each.iterancestors(f"{W}tr")) is row
        ]:
            covered = range(column, column := column + max(number(holder, "tcPr", "gridSpan"), 1))
            holders |= dict.fromkeys(covered, holder)
            if self._staying.isdisjoint(covered):
                settings_of(holder, "tcPr").append(reviser.signed("cellIns"))
        waiting = {cell.node.columns[0]: cell for cell in lost}
        for old, place in self._deleted_columns.items():
            right = holders.get(place)
            if right is not None and right is holders.get(place - 1):
                span = child(right, "tcPr", "gridSpan")
                span.set(f"{W}val", str(number(span) + 1))
                continue
            made = self._filled(new_cell(1), waiting.pop(old, None))
            beside = holders.get(place - 1, right)
            made[0].extend(_looks(beside, "tcBorders", "shd"))
            made[0].append(reviser.signed("cellDel"))
            row.append(made) if right is None else right.addprevious(made)
        for first, cell in waiting.items():
            # The new row has no cell of its own there, so the words go into the nearest one.
            wanted = self._new_column.get(first, self._deleted_columns.get(first, 0))
            self._filled(holders[min(holders, key=lambda k: abs(k - wanted))], cell)

    def _filled(self, holder: Element, cell: Cell | None) -> Element:
        near = self._pair.new.node.span[1]
        return self._marker.deleted.fill(holder, cell.node if cell else None, self._depth, near)


def _looks(holder: Element, *names: str) -> list[Element]:
    found = (child(holder, "tcPr", name) for name in names)
    return [deepcopy(each) for each in found if each is not None]


def _places(staying: dict[int, int], old_size: int) -> dict[int, int]:
    """For each old row or column that does not stay, the new one that it goes before."""
    places, place = {}, 0
    for k in range(old_size):
        if k in staying:
            place = staying[k] + 1
        else:
            places[k] = place
    return places
