"""What a drawing holds: text boxes and SmartArt to read, and pictures and charts to name."""

from collections import defaultdict
from collections.abc import Iterator

from manli.documents.attachments import attachment
from manli.documents.drafts import Draft, Piece
from manli.documents.tree import Attachment
from manli.documents.word.names import MC, Element, R, W, local
from manli.documents.word.package import Package

TEXT_BOX = f"{W}txbxContent"
_KINDS = {"image": "picture", "chart": "chart", "chartEx": "chart", "control": "control"}
_SHAPES = ("prstGeom", "custGeom", "line", "oval", "rect", "roundrect", "polyline")


def contents(drawing: Element) -> Iterator[Element]:
    """Its elements, but none inside a text box, and none of the copy for old programs."""
    yield drawing
    if drawing.tag != TEXT_BOX:
        for inner in drawing:
            if inner.tag != f"{MC}Fallback":
                yield from contents(inner)


def attachments(elements: list[Element], package: Package, part: str) -> Iterator[Attachment]:
    named = (e.get("descr") or e.get("alt") or e.get("name") or e.get("ProgID") for e in elements)
    name, links = next(filter(None, named), ""), package.links(part)
    found: dict[str, list[bytes]] = defaultdict(list)
    for element in elements:
        for key in (text for key, text in element.attrib.items() if key.startswith(R)):
            if (link := links.get(key)) and not link.kind.startswith(("diagram", "hyperlink")):
                inside = not link.external and link.target in package
                content = package.read(link.target) if inside else link.target.encode()
                found[_KINDS.get(link.kind, "embedded object")].append(content)
                name = name or link.target.rpartition("/")[2]
        # A crop changes what is seen of a picture.
        if local(element) == "srcRect" and (crop := sorted(element.attrib.items())):
            found["picture"].append(repr([side for side in crop if side[1] != "0"]).encode())
    if len(found) > 1:
        kind = next(kind for kind in found if kind != "picture")
        found = {kind: [content for each in found.values() for content in each]}
    if not found and not any(e.tag == TEXT_BOX or local(e) == "relIds" for e in elements):
        shapes = [e.get("prst", local(e)).encode() for e in elements if local(e) in _SHAPES]
        found = {"shape": shapes} if shapes else {}
    return (attachment(kind, name, *parts) for kind, parts in found.items())


def diagram_items(data: Element, drawing: Element) -> Iterator[Draft]:
    """SmartArt as a list. Its links give the order and the levels, not the order in the file."""
    texts = {
        point.get("modelId"): "\n".join(
            "".join(e.text or "" if local(e) == "t" else " " for e in line.iter("{*}t", "{*}br"))
            for line in point.iterfind("{*}t/{*}p")
        )
        for point in data.iter("{*}pt")
    }
    below: dict[str, list[str]] = defaultdict(list)
    links = [link for link in data.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
    for link in sorted(links, key=lambda link: link.get("srcOrd", "").zfill(9)):
        below[link.get("srcId")].append(link.get("destId"))
    inner = {link.get("destId") for link in links}
    waiting = [(point, 1) for point in sorted(texts, key=inner.__contains__)][::-1]
    while waiting:
        point, level = waiting.pop()
        if (text := texts.pop(point, None)) is None:
            continue
        if text.strip():
            yield Draft("item", [Piece(text, source=drawing)], label="•", level=level)
        waiting += [(each, level + bool(text.strip())) for each in reversed(below[point])]
