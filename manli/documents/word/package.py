"""The parts of a Word file. python-docx opens no Strict, .docm or slightly damaged file."""

import posixpath
import re
from io import BytesIO
from typing import IO, NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from manli.documents.word.names import Element, W

CONTENT_TYPES = "[Content_Types].xml"
_STRICT = re.compile(rb'(?<==["\'])http://purl\.oclc\.org/ooxml/(\w+)/(?=[\w/]+["\'])')
_BYTES_PER_TAG, _BYTES_PER_PARAGRAPH = 20, 100
_DOCUMENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


class Link(NamedTuple):
    kind: str
    """The last word of its type, such as ``image`` or ``styles``."""
    target: str
    """A part's name, or an address."""
    external: bool


class Package:
    """A part is parsed once, so changes to its tree are there when the package is saved."""

    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        # Names are alike in either case, and some programs write them with backslashes.
        self._members = {_key(member.filename): member for member in self._archive.infolist()}
        self._trees: dict[str, tuple[str, Element]] = {}
        self._links: dict[str, dict[str, Link]] = {}
        self.main = self.related("", "officeDocument") or "word/document.xml"

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members or _key(name) in self._trees

    def read(self, name: str) -> bytes:
        member = self._members[_key(name)]
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("Word does not pack so")
        # With a size, no more is unpacked than the archive declared.
        with self._archive.open(member) as part:
            return part.read(member.file_size + 1)

    def parsed_size(self) -> int:
        """In bytes of usual XML. Tiny elements take far more memory than their length shows."""
        parts = (
            self.read(name)
            for name in self._members
            if name.endswith((".xml", ".rels")) or name == _key(self.main)
        )
        return sum(
            _BYTES_PER_TAG * xml.count(b"<")
            + _BYTES_PER_PARAGRAPH * (xml.count(b":p>") + xml.count(b":p/>"))
            for xml in parts
        )

    def xml(self, name: str) -> Element:
        """None if there is no such part. Strict names are turned into the usual ones."""
        if _key(name) not in self._trees:
            if name not in self:
                return None
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            root = etree.fromstring(_transitional(self.read(name)), parser)
            if root.getroottree().docinfo.doctype:
                raise ValueError("Word allows no document type")
            self.put(name, root)
        return self._trees[_key(name)][1]

    def put(self, name: str, root: Element) -> None:
        """Add a part or replace one. Its type and its relationship are the caller's to add."""
        self._trees[_key(name)] = name, root

    def links(self, name: str) -> dict[str, Link]:
        """A part's relationships by their ids, as they were when first asked for."""
        if name not in self._links:
            listed = self.xml(relationships_of(name))
            entries = () if listed is None else listed
            self._links[name] = {entry.get("Id"): _link(name, entry) for entry in entries}
        return self._links[name]

    def related(self, name: str, kind: str) -> str:
        links = self.links(name).values()
        return next(
            (link.target for link in links if link.kind == kind and link.target in self), ""
        )

    def save(self, file: IO[bytes]) -> None:
        """As an ordinary .docx: not Strict, without macros, and with no dangling relationship."""
        names = {key: member.filename.replace("\\", "/") for key, member in self._members.items()}
        names |= {key: name for key, (name, _) in self._trees.items() if key not in names}
        names = {k: name for k, name in names.items() if not re.search(r"/vba[^/]*$|/$", k)}
        for name in names.values():
            if owner := re.fullmatch(r"(.*)_rels/(.*)\.rels", name):
                for entry in list(self.xml(name)):
                    link = _link(owner[1] + owner[2], entry)
                    if not link.external and _key(link.target) not in names:
                        self.xml(name).remove(entry)
        for entry in list(self.xml(CONTENT_TYPES)) if CONTENT_TYPES in self else ():
            if (part := _key(entry.get("PartName", ""))) == _key(self.main):
                entry.set("ContentType", _DOCUMENT_TYPE)
            elif part and part not in names:
                entry.getparent().remove(entry)
        self.xml(self.main).attrib.pop(f"{W}conformance", None)
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for key, name in names.items():
                if key in self._trees:
                    root = self._trees[key][1]
                    data = etree.tostring(root, encoding="UTF-8", standalone=True)
                else:
                    data = _transitional(self.read(key)) if key.endswith(".xml") else self.read(key)
                archive.writestr(name, data)


def relationships_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _link(owner: str, entry: Element) -> Link:
    target, external = entry.get("Target", ""), entry.get("TargetMode") == "External"
    if not external:
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(owner), target))[1:]
    return Link(entry.get("Type", "").rpartition("/")[2], target, external)


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _transitional(xml: bytes) -> bytes:
    if b"purl.oclc.org" not in xml:
        return xml
    xml = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)
    return re.sub(
        rb"(/2006/(?:relationships/)?(?:extended|custom))Properties", rb"\1-properties", xml
    )
