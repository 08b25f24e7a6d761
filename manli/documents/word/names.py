"""The names in Word's XML, and the usual ways to read their values."""

from typing import Any

_SCHEMAS = "http://schemas.openxmlformats.org"
W = f"{{{_SCHEMAS}/wordprocessingml/2006/main}}"
M = f"{{{_SCHEMAS}/officeDocument/2006/math}}"
R = f"{{{_SCHEMAS}/officeDocument/2006/relationships}}"
MC = f"{{{_SCHEMAS}/markup-compatibility/2006}}"
REMOVED = (f"{W}del", f"{W}moveFrom")

Element = Any


def local(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def child(element: Element, *names: str) -> Element:
    """The element down this path of Word's names, or None."""
    for name in names:
        element = None if element is None else next(element.iterchildren(W + name), None)
    return element


def value(element: Element, *names: str) -> str:
    found = child(element, *names)
    return "" if found is None else found.get(f"{W}val", "")


def number(element: Element, *names: str, default: int = 0) -> int:
    try:
        return int(value(element, *names))
    except ValueError:
        return default


def is_on(element: Element) -> bool:
    """Of a switch, which is on if it is there and says nothing."""
    if element is None:
        return False
    return next(iter(element.attrib.values()), "") not in ("0", "false", "off")
