"""Whether an element is hidden, struck, raised or lowered."""

import re

from manli.documents.html.elements import Element
from manli.documents.marks import Look

_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:\s*([^;!]*)")
_SIMPLE_SELECTOR = re.compile(r"\w*[.#][\w-]+|\w+")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_STRUCK = {"text-decoration": "line-through"}
_BY_TAG = {"sup": {"vertical-align": "super"}, "sub": {"vertical-align": "sub"}}


class Looks:
    """Of the page's own style sheets, it knows the rules for one tag, class or id.

    Those are what word processors write when they save a page.
    """

    def __init__(self, text: str, root: Element) -> None:
        self._rules = _BY_TAG | dict.fromkeys(("s", "strike", "del"), _STRUCK)
        for sheet in (element for element in root.walk() if element.tag == "style"):
            if "print" not in sheet.attributes.get("media", ""):
                self._learn("".join(text[part.start : part.end] for part in sheet.children))

    def _learn(self, sheet: str) -> None:
        parts = re.split("([{}])", _COMMENT.sub("", sheet))
        selectors: list[str] = []
        for before, brace in zip(parts[::2], parts[1::2], strict=False):
            if brace == "{":
                selectors.append(before.rpartition(";")[2])
            elif selectors:
                for selector in map(str.strip, selectors.pop().split(",")):
                    if not selectors and _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules[selector] = self._rules.get(selector, {}) | _style(before)

    def of(self, element: Element, outer: Look) -> Look:
        attributes = element.attributes
        names = [f".{name}" for name in attributes.get("class", "").split()]
        names += [f"#{attributes['id']}"] if "id" in attributes else []
        style = {"display": "none"} if "hidden" in attributes else {}
        for selector in (element.tag, *names, *(element.tag + name for name in names)):
            style |= self._rules.get(selector, {})
        style |= _style(attributes.get("style", ""))
        lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        return Look(
            outer.hidden or style.get("display") == "none" or style.get("visibility") == "hidden",
            outer.struck or "line-through" in lines,
            {"super": 1, "sub": -1}.get(style.get("vertical-align", ""), outer.shift),
        )


def _style(declarations: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _DECLARATION.findall(declarations.lower())}
