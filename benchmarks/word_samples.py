"""Word files made from plain texts, laid out in several ways, and LibreOffice's PDFs of them."""

import re
import subprocess
from collections.abc import Iterable
from html import escape
from pathlib import Path

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt

LAYOUTS = ("plain", "report", "two columns")
_RAISED = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
_W = nsdecls("w")


def paragraphs_of(text: str) -> list[str]:
    """Without the rules and frames that are typed into plain text."""
    found = (" ".join(re.sub(r"[*]|[-=_]{3,}", "", p).split()) for p in re.split(r"\n\s*\n", text))
    return [re.sub(r"[\0-\x1f]", "", paragraph) for paragraph in found if paragraph]


def write_word(paragraphs: list[str], layout: str, path: Path) -> None:
    """Beyond `plain` it has running heads, page numbers, automatic numbers, notes and tables.

    `two columns` is also justified, and its long words may be broken with a hyphen.
    """
    file, notes = docx.Document(), []
    for k, text in enumerate(paragraphs):
        item = re.match(r"(?:\d+\.|\(?[a-z]\)) ", text) if layout != "plain" else None
        if len(text) < 60 and not text.endswith((",", ":", ";")):
            file.add_heading(text, 2)
            continue
        style = item and ("List Number" if item[0][0].isdigit() else "List Bullet")
        paragraph = file.add_paragraph(style=style)
        _add_words(paragraph, text[item.end() if item else 0 :], layout == "two columns")
        if layout != "plain" and k % 9 == 8:
            notes.append(f"See also the remarks on “{' '.join(text.split()[2:7])}” above.")
            call = f'<w:r {_W}>{_RAISED}<w:footnoteReference w:id="{len(notes) + 1}"/></w:r>'
            paragraph._p.append(parse_xml(call))
        if layout != "plain" and k % 25 == 20:
            _add_table(file, k, "Table Grid" if k % 50 == 20 else None)
    if layout != "plain":
        _add_margins(file.sections[0])
        _add_notes(file, notes)
    if layout == "two columns":
        file.sections[0]._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
        file.styles["Normal"].font.size = Pt(9)
        file.styles["Normal"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    file.save(str(path))


def export(files: Iterable[Path], folder: Path, kind: str = "pdf") -> None:
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)


def _add_words(paragraph, text: str, breakable: bool) -> None:
    run = paragraph.add_run()
    for k, part in enumerate(
        re.split(r"(?<=\b[a-z]{4})(?=[a-z]{4})", text) if breakable else [text]
    ):
        if k:
            run._r.append(parse_xml(f"<w:softHyphen {_W}/>"))
        run.add_text(part)


def _add_table(file, seed: int, style: str | None) -> None:
    rows = [("Service", "Fee", "When it is due")]
    for k, name in enumerate(("Copies", "Storage", "Support", "Delivery")):
        rows.append(
            (name, f"${seed + 5 * k}", f"Within {seed + k} days of the invoice" if k else "")
        )
    table = file.add_table(0, 3, style)
    # Narrow enough for one column of two.
    for column in table.columns:
        column.width = Pt(64)
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text


def _add_margins(section) -> None:
    section.header.paragraphs[0].text = "Terms of use\t\tSecond draft"
    footer = section.footer.paragraphs[0]
    for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        xml = f'<w:fldSimple {_W} w:instr="{field}"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        footer._p.append(parse_xml(xml))


def _add_notes(file, notes: list[str]) -> None:
    xml = "".join(
        f'<w:footnote w:type="{kind}" w:id="{k}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
        for k, kind in enumerate(("separator", "continuationSeparator"))
    )
    xml += "".join(
        f'<w:footnote w:id="{k}"><w:p><w:r>{_RAISED}<w:footnoteRef/></w:r>'
        f'<w:r><w:t xml:space="preserve"> {escape(note)}</w:t></w:r></w:p></w:footnote>'
        for k, note in enumerate(notes, 2)
    )
    name, blob = PackURI("/word/footnotes.xml"), f"<w:footnotes {_W}>{xml}</w:footnotes>".encode()
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, blob, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
