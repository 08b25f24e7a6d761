"""A whole Word file as a document, and the way back from its prose to its XML."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple
from zipfile import BadZipFile

from lxml.etree import XMLSyntaxError

from manli.documents.assembling import from_file
from manli.documents.document import Document
from manli.documents.drafts import Draft, Piece
from manli.documents.numerals import roman
from manli.documents.tree import Node
from manli.documents.word.blocks import Blocks
from manli.documents.word.names import Element, R, W, child, is_on
from manli.documents.word.numbering import Numbering
from manli.documents.word.package import Package
from manli.documents.word.runs import Findings
from manli.documents.word.styles import Styles
from manli.errors import InputError, LimitError
from manli.formats.packing import check_unpacked, check_zip
from manli.limits import Limits

_ABOUT_PAGES = re.compile(r"(?i)\b(?:page|of)\b")
"""All that is left of a line that only numbers the page."""
_UNREADABLE = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(XMLSyntaxError, KeyError, ValueError),
)


class WordMap(NamedTuple):
    document: Document
    package: Package
    """It holds the elements below, so a change to one is there when it is saved."""
    sources: list[tuple[int, int, Element]]
    """Ranges that cover the prose. A ``w:t`` gives its range letter for letter, another element
    stands for the whole of it, and None is for a separator or a mark."""
    elements: dict[Node, Element]
    """A table's ``w:tbl``, a row's ``w:tr``, a cell's ``w:tc``, and the ``w:p`` of other text."""


def read_word(data: bytes, name: str, limits: Limits) -> Document:
    try:
        check_zip(BytesIO(data), name, limits)
        package = Package(data)
        check_unpacked(name, package.parsed_size(), limits)
        return _mapped(package, data).document
    except LimitError:
        raise
    except _UNREADABLE:
        raise InputError(
            f"{name}: not a Word file, or one that is damaged or has a password"
        ) from None


def map_word(data: bytes) -> WordMap:
    """The body with its tables and text boxes, and then notes, headers and footers."""
    return _mapped(Package(data), data)


def _mapped(package: Package, data: bytes) -> WordMap:
    file = _File(package)
    sources: list[tuple[int, int, Element]] = []
    elements: dict[Node, Element] = {}

    def on_piece(piece: Piece, at: int) -> None:
        sources.append((at, at + len(piece.text), piece.source))

    def on_node(draft: Draft, node: Node) -> None:
        if draft.source is not None:
            elements[node] = draft.source

    document = from_file(file.drafts(), "docx", on_piece, on_node)
    capitals = tuple((start, end) for start, end, e in sources if e in file.findings.capitals)
    return WordMap(replace(document, data=data, capitals=capitals), file.package, sources, elements)


class _File:
    def __init__(self, package: Package) -> None:
        self.package, self.findings = package, Findings()
        self._styles = Styles(self._beside("styles"))
        self._numbering = Numbering(self._beside("numbering"), self._styles)

    def drafts(self) -> list[Draft]:
        if (body := child(self.package.xml(self.package.main), "body")) is None:
            raise ValueError("no body")
        blocks = self._blocks(self.package.main).read(body)
        return [*blocks, *self._notes("footnote"), *self._notes("endnote"), *self._margins(body)]

    def _beside(self, kind: str) -> Element:
        return self.package.xml(self.package.related(self.package.main, kind))

    def _blocks(self, part: str) -> Blocks:
        return Blocks(self.package, part, self._styles, self._numbering, self.findings)

    def _notes(self, kind: str) -> Iterator[Draft]:
        """In the order in which they are called. One whose call was deleted is not shown."""
        if not (part := self.package.related(self.package.main, f"{kind}s")):
            return
        called = dict.fromkeys(key for each, key in self.findings.notes if each == kind)
        body = self.package.xml(self.package.main)
        deleted = {call.get(f"{W}id") for call in body.iter(f"{W}{kind}Reference")} - set(called)
        notes = {
            note.get(f"{W}id"): note
            for note in self.package.xml(part)
            if note.get(f"{W}type", "normal") == "normal" and note.get(f"{W}id") not in deleted
        }
        blocks = self._blocks(part)
        for count, key in enumerate(filter(notes.__contains__, called | notes), 1):
            label = str(count) if kind == "footnote" else roman(count)
            yield Draft("note", label=label).hold(blocks.flat(notes[key]))

    def _margins(self, body: Element) -> Iterator[Draft]:
        """Each header and footer that is shown, once, whichever part holds it."""
        shown = {
            "default": True,
            "even": is_on(child(self._beside("settings"), "evenAndOddHeaders")),
        }
        shown["first"] = any(map(is_on, body.iter(f"{W}titlePg")))
        links, seen = self.package.links(self.package.main), set()
        for kind in ("header", "footer"):
            calls = [
                c for c in body.iter(f"{W}{kind}Reference") if shown.get(c.get(f"{W}type"), True)
            ]
            calls.sort(key=lambda call: call.get(f"{W}type", "default"))
            found = (links.get(call.get(f"{R}id")) for call in calls)
            for part in dict.fromkeys(link.target for link in found if link):
                root = self.package.xml(part)
                blocks = [] if root is None else self._blocks(part).read(root)
                for block in blocks:
                    if not any(map(str.isalnum, _ABOUT_PAGES.sub("", block.text))):
                        block.pieces = []
                if (gist := (kind, *_gist(blocks))) not in seen:
                    seen.add(gist)
                    yield Draft("note", margin=True).hold(blocks)


def _gist(blocks: list[Draft]) -> Iterator[str]:
    for block in blocks:
        yield from (*block.text.split(), *(each.digest for each in block.attachments))
        yield from _gist(block.children)
