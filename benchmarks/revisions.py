"""Accepting or rejecting all tracked changes of a Word file, apart from manli's own code for it."""

from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from manli.documents.document import Document
from manli.documents.word import map_word

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_COMING, _GOING = ("ins", "moveTo", "cellIns"), ("del", "moveFrom", "cellDel")


def resolved(data: bytes, *, accept: bool) -> Document:
    """What the file says then."""
    dropped, kept = (_GOING, _COMING) if accept else (_COMING, _GOING)
    with ZipFile(BytesIO(data)) as given, ZipFile(out := BytesIO(), "w") as made:
        for name in given.namelist():
            part = given.read(name)
            if name.endswith(".xml") and b"author=" in part:
                part = etree.tostring(_resolve(etree.fromstring(part), dropped, kept))
            made.writestr(name, part)
    return map_word(out.getvalue()).document


def _resolve(root: etree._Element, dropped: tuple[str, ...], kept: tuple[str, ...]) -> object:
    joining = []
    for mark in list(root.iter(*(W + name for name in dropped))):
        parent = mark.getparent()
        parent.remove(mark)
        if parent.tag in (f"{W}trPr", f"{W}tcPr"):
            parent.getparent().getparent().remove(parent.getparent())
        elif parent.tag == f"{W}rPr":
            joining.append(parent.getparent().getparent())
    etree.strip_tags(root, *(W + name for name in kept))
    for text in root.iter(f"{W}delText"):
        text.tag = f"{W}t"
    for table in root.findall(f".//{W}tbl"):
        if table.find(f".//{W}tr") is None:
            table.getparent().remove(table)
    for paragraph in joining:
        content = [each for each in paragraph if each.tag != f"{W}pPr"]
        following = paragraph.getnext()
        if following is not None and following.tag == f"{W}p":
            start = int(following.find(f"{W}pPr") is not None)
            following[start:start] = content
            paragraph.getparent().remove(paragraph)
        elif paragraph.find(f".//{W}r") is None and paragraph.getprevious() is not None:
            paragraph.getparent().remove(paragraph)
    return root


def paragraphs(document: Document) -> list[str]:
    """Each as it is shown, with its number. Bullets are formatting."""
    found = []
    for leaf in document.leaves:
        number = leaf.node.label if any(map(str.isalnum, leaf.node.label)) else ""
        found.append(
            " ".join([*number.split() * (leaf.node.kind != "note"), *document.words(leaf).split()])
        )
    return found


def marked_share(data: bytes) -> float:
    """Of the old text's characters, other than white space."""
    root = etree.fromstring(ZipFile(BytesIO(data)).read("word/document.xml"))
    sizes = {"kept": 0, "old": 0, "new": 0}
    for text in root.iter(f"{W}t", f"{W}delText"):
        mark = text.getparent().getparent().tag.removeprefix(W)
        side = "new" if mark in _COMING else "old" if mark in _GOING else "kept"
        sizes[side] += len("".join(text.text.split()))
    return sizes["old"] / (sizes["old"] + sizes["kept"])
