"""The paragraphs and tables of one part of a Word file."""

import re
from collections.abc import Iterator

from manli.documents.drafts import Draft
from manli.documents.marks import marked
from manli.documents.outline import outlined
from manli.documents.plain import has_header
from manli.documents.word import drawings
from manli.documents.word.names import MC, REMOVED, Element, W, child, is_on, number, value
from manli.documents.word.numbering import Numbering
from manli.documents.word.package import Package
from manli.documents.word.runs import Content, Findings, Runs
from manli.documents.word.styles import Styles, properties

_PARAGRAPH, _TABLE, _IMPORTED = f"{W}p", f"{W}tbl", f"{W}altChunk"
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title")
_BODY_TEXT = 9
_WIDEST_TABLE = 64


class Blocks:
    def __init__(
        self, package: Package, part: str, styles: Styles, numbering: Numbering, findings: Findings
    ) -> None:
        def read_box(box: Element) -> list[Draft]:
            return Blocks(package, part, styles, numbering, findings).flat(box)

        self._package, self._part, self._styles, self._numbering = package, part, styles, numbering
        self._runs = Runs(package, part, styles, findings, read_box)

    def read(self, container: Element) -> list[Draft]:
        return outlined(self.flat(container))

    def flat(self, container: Element) -> list[Draft]:
        """Items are not yet in lists."""
        blocks: list[Draft] = []
        content = Content()
        elements = list(_within(container, _PARAGRAPH, _TABLE, _IMPORTED))
        for k, element in enumerate(elements, 1):
            if element.tag == _TABLE:
                blocks.append(self._table(element))
            elif element.tag == _IMPORTED:
                found = drawings.attachments([element], self._package, self._part)
                blocks.append(Draft("paragraph", attachments=list(found)))
            else:
                settings = child(element, "pPr")
                self._runs.read(element, value(settings, "pStyle"), content)
                more = k < len(elements) and elements[k].tag == _PARAGRAPH
                if _is_drop_cap(settings):
                    content.pieces = [(p, look._replace(shift=0)) for p, look in content.pieces]
                if not (more and (_is_drop_cap(settings) or _is_removed(child(settings, "rPr")))):
                    blocks += [self._paragraph(element, settings, content), *content.boxes]
                    content = Content()
        return blocks

    def _paragraph(self, element: Element, settings: Element, content: Content) -> Draft:
        pieces = list(marked(content.pieces))
        draft = Draft("paragraph", pieces, source=element, attachments=content.attachments)
        if not pieces and _is_removed(child(settings, "rPr")):
            return draft
        style_id = value(settings, "pStyle")
        draft.label, draft.level = self._numbering.next_label(settings, style_id)
        inherited = self._styles.inherited(style_id, "pPr") | properties(settings)
        outline = number(inherited.get(f"{W}outlineLvl"), default=_BODY_TEXT)
        named = _HEADING_STYLE.fullmatch(self._styles.name(style_id))
        if named or 0 <= outline < _BODY_TEXT:
            draft.kind, draft.level = "heading", int(named[1] or 1) if named else outline + 1
        elif draft.label:
            draft.kind = "item"
        else:
            draft.level = 0
        return draft

    def _table(self, table: Element) -> Draft:
        elements = (row for row in _within(table, f"{W}tr") if not _is_removed(child(row, "trPr")))
        rows = [self._row(row) for row in elements]
        if rows and not any(row.header for row in rows):
            rows[0].header = has_header(rows)
        return Draft("table", children=rows, source=table)

    def _row(self, row: Element) -> Draft:
        cells, column = [], min(max(number(row, "trPr", "gridBefore"), 0), _WIDEST_TABLE)
        for element in _within(row, f"{W}tc"):
            settings = child(element, "tcPr")
            if child(settings, "cellDel") is not None:
                continue
            width = min(max(number(settings, "gridSpan"), 1), _WIDEST_TABLE)
            blocks = self.flat(element)
            # "- 5" alone in a cell is no list.
            lone = len(blocks) == 1 and blocks[0].kind == "paragraph"
            cell = Draft("cell", columns=(column, column := column + width), source=element)
            cell.hold(blocks if lone else outlined(blocks))
            merged = (
                child(settings, "vMerge") is not None and value(settings, "vMerge") != "restart"
            )
            if not merged or cell.text.strip() or cell.children or cell.attachments:
                cells.append(cell)
        return Draft(
            "row", children=cells, header=is_on(child(row, "trPr", "tblHeader")), source=row
        )


def _within(container: Element, *tags: str) -> Iterator[Element]:
    """Children, also those inside content controls, tracked insertions and the like."""
    for element in container:
        if element.tag in tags:
            yield element
        elif element.tag == f"{MC}AlternateContent":
            yield from _within(element[:1], *tags)
        elif element.tag not in REMOVED and not element.tag.endswith("Pr"):
            yield from _within(element, *tags)


def _is_removed(settings: Element) -> bool:
    return settings is not None and any(element.tag in REMOVED for element in settings)


def _is_drop_cap(settings: Element) -> bool:
    frame = child(settings, "framePr")
    return frame is not None and frame.get(f"{W}dropCap", "none") != "none"
