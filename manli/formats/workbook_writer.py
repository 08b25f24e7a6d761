"""Writing an Excel workbook of one sheet of text.

openpyxl would write it through a temporary file, and cannot close that when its disk is full.
"""

import html
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

from manli.errors import LimitError

_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_SHEET_BYTES = 2_000_000_000
"""More would need a kind of zip file that not every spreadsheet opens."""
# What XML cannot hold is written as _x001B_, and so is the _ of a text that looks like that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats"
_SHEET = "worksheets/sheet1.xml"


def _relations(**targets: str) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'


_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    + "".join(
        f'<Override PartName="/xl/{part}" '
        f'ContentType="{_TYPE}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in (
            ("workbook.xml", "sheet.main"), (_SHEET, "worksheet"), ("styles.xml", "styles"),
        )
    )
    + "</Types>",
    "_rels/.rels": _relations(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relations(worksheet=_SHEET, styles="styles.xml"),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/>'
    '</bookViews><sheets><sheet name="pairs" sheetId="1" r:id="rId1"/></sheets></workbook>',
    # The second style has the number format for text, so that what is typed in a cell stays text.
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '</fonts><fills><fill><patternFill patternType="none"/></fill><fill>'
    '<patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/>'
    '<xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs><cellStyles>'
    '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}  # fmt: skip
_SHEET_START = (
    f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
    "</sheetViews><cols>"
    + "".join(f'<col min="{k}" max="{k}" width="60" customWidth="1"/>' for k in (2, 3, 5))
    + "</cols><sheetData>"
)


def save_workbook(rows: Iterable[list[str]], file: BinaryIO) -> None:
    """Every cell is text, so that none is run as a formula or turned into a date.

    When a run stops, the workbook is closed with the rows that it has.
    """
    from zipfile import ZIP_DEFLATED, ZipFile

    packed = io.BytesIO()
    try:
        with ZipFile(packed, "w", ZIP_DEFLATED) as book:
            for name, content in _PARTS.items():
                book.writestr(name, content)
            with book.open(f"xl/{_SHEET}", "w") as sheet:
                sheet.write(_SHEET_START.encode())
                room = _MOST_SHEET_BYTES
                try:
                    for number, texts in enumerate(rows, 1):
                        row = _row(number, texts).encode()
                        if (room := room - len(row)) < 0:
                            raise _too_large(texts)
                        sheet.write(row)
                finally:
                    sheet.write(b"</sheetData></worksheet>")
    finally:
        file.write(packed.getbuffer())


def _row(number: int, texts: list[str]) -> str:
    escaped = [_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text) for text in texts]
    longest = max(map(len, escaped))
    if number > _MOST_ROWS or len(texts) > _MOST_COLUMNS or longest > _MOST_CHARACTERS:
        raise _too_large(texts)
    cells = "".join(
        f'<c r="{_letters(column)}{number}" s="1" t="inlineStr">'
        f'<is><t xml:space="preserve">{html.escape(text, quote=False)}</t></is></c>'
        if text
        else f'<c r="{_letters(column)}{number}" s="1"/>'
        for column, text in enumerate(escaped)
    )
    return f'<row r="{number}">{cells}</row>'


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _too_large(texts: list[str]) -> LimitError:
    return LimitError(
        f"pair {texts[0]}: a workbook holds {_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns, "
        f"{_MOST_CHARACTERS:,} characters in a cell and 2 GB in all; choose another format"
    )
