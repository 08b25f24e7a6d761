"""Small Word files, written as XML."""

import io
import re
import zipfile

SCHEMAS = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:x="urn:other" '
    f'xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" '
    f'xmlns:m="{SCHEMAS}/officeDocument/2006/math" xmlns:mc="{SCHEMAS}/markup-compatibility/2006"'
)
ORDINARY = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
WITH_MACROS = "application/vnd.ms-word.document.macroEnabled.main+xml"


def r(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs if runs.startswith('<') else r(runs)}</w:p>"


def field(instruction, result="", form=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}">{form * (step == "begin")}</w:fldChar></w:r>'
        for step in ("begin", "separate", "end")
    )
    shown = separate + r(result) if result else ""
    return f"{begin}<w:r><w:instrText> {instruction} </w:instrText></w:r>{shown}{end}"


def word_file(body, form="", **parts):
    """Each part's name is also the id of its relationship, and its type but for a last digit."""
    links = {name: f"{name}.xml" for name in [*parts, *["image9"] * (form == "dangling")]}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/>'
        '<Override PartName="/word/main.xml"'
        f' ContentType="{WITH_MACROS if form == "macros" else ORDINARY}"/></Types>',
        "_rels/.rels": _relationships({"officeDocument": "/word/main.xml"}),
        "word/_rels/main.xml.rels": _relationships(links),
        "word/main.xml": f"<w:document {NAMES}><w:body>{body}</w:body></w:document>",
        **{f"word/{name}.xml": f"<w:part {NAMES}>{xml}</w:part>" for name, xml in parts.items()},
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, xml in files.items():
            if form == "strict":
                usual = rf"{SCHEMAS}/(wordprocessingml|officeDocument)/2006"
                xml = re.sub(usual, r"http://purl.oclc.org/ooxml/\1", xml)
            archive.writestr(name, xml)
    return file.getvalue()


def _relationships(targets):
    entries = (
        f'<Relationship Id="{name}" Target="{target}" '
        f'Type="{SCHEMAS}/officeDocument/2006/relationships/{name.rstrip("0123456789")}"/>'
        for name, target in targets.items()
    )
    return (
        f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
        f"{''.join(entries)}</Relationships>"
    )
