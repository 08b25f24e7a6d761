"""What stands in a line of a page and is not words: controls, equations and pictures."""

from base64 import b64decode
from contextlib import suppress

from manli.documents.attachments import attachment
from manli.documents.html.elements import Element, text_pieces
from manli.documents.marks import TICKED, UNTICKED, grouped, script
from manli.documents.tree import Attachment

CONTROLS = ("input", "select", "progress", "meter", "math")
EMBEDDED = {"img": "picture", "svg": "picture", "canvas": "picture"}
EMBEDDED |= dict.fromkeys(("iframe", "object", "embed", "video", "audio"), "embedded object")
_ADDRESSES = ("src", "srcset", "srcdoc", "data")


def shown(text: str, element: Element) -> str:
    attributes, kind = element.attributes, element.attributes.get("type", "").lower()
    if element.tag == "math":
        return _linear(text, element)
    if element.tag == "select":
        options = [option for option in element.walk() if option.tag == "option"]
        chosen = [option for option in options if "selected" in option.attributes] or options[:1]
        return ", ".join(words(text, option) for option in chosen)
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in attributes else UNTICKED
    if kind in ("hidden", "password"):
        return ""
    return attributes.get("value") or attributes.get("placeholder", "")


def embedded(text: str, element: Element) -> Attachment:
    """A file that the page only names is not opened, so it is known by its address."""
    parts = [part for part in element.walk() if part.tag]
    addresses = [
        part.attributes[key] for part in parts for key in _ADDRESSES if key in part.attributes
    ]
    contents = [address.encode(errors="replace") for address in addresses]
    if element.tag == "svg":
        drawn = [(part.tag, sorted(part.attributes.items())) for part in parts]
        contents = [ascii((drawn, words(text, element))).encode()]
    elif addresses and addresses[0].startswith("data:"):
        with suppress(ValueError):
            contents = [b64decode(addresses[0].partition(";base64,")[2]) or contents[0]]
    names = (element.attributes.get("alt"), element.attributes.get("title"), *addresses)
    name = next((name for name in names if name and not name.startswith("data:")), "")
    return attachment(EMBEDDED[element.tag], name, *contents)


def words(text: str, element: Element) -> str:
    texts = (part for part in element.walk() if not part.tag)
    return "".join(piece.text for part in texts for piece in text_pieces(text, part)).strip()


def _linear(text: str, element: Element) -> str:
    if not element.tag:
        return words(text, element)
    parts = [_linear(text, child) for child in element.children if child.tag]
    match element.tag, parts:
        case "annotation" | "annotation-xml", _:
            return ""
        case "mfrac", [above, below]:
            return f"{grouped(above)}/{grouped(below)}"
        case "msup" | "mover" | "msub" | "munder", [base, small]:
            return grouped(base) + script(small, element.tag in ("msup", "mover"))
        case "msubsup" | "munderover", [base, low, high]:
            return grouped(base) + script(low, False) + script(high, True)
        case "mroot", [base, degree]:
            return f"{script(degree, True)}√({base})"
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mtable", _:
            return f"[{'; '.join(parts)}]"
        case "mtr", _:
            return ", ".join(parts)
    return "".join(parts) or words(text, element)
