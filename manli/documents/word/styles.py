"""What a paragraph or a run inherits from its style."""

from collections.abc import Iterator

from manli.documents.word.names import Element, W, child, value

Properties = dict[str, Element]
"""Each by its tag."""

_LONGEST_CHAIN = 30


class Styles:
    def __init__(self, root: Element) -> None:
        styles = () if root is None else root.iterchildren(f"{W}style")
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        self._inherited: dict[tuple[str, str], Properties] = {}

    def chain(self, style_id: str) -> Iterator[Element]:
        """The style, and then those that it is based on."""
        for _ in range(_LONGEST_CHAIN):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value(style, "basedOn")

    def inherited(self, style_id: str, kind: str) -> Properties:
        """`kind` is ``pPr`` or ``rPr``."""
        if (style_id, kind) not in self._inherited:
            found: Properties = {}
            for style in self.chain(style_id):
                found = properties(child(style, kind)) | found
            self._inherited[style_id, kind] = found
        return self._inherited[style_id, kind]

    def name(self, style_id: str) -> str:
        """Built-in styles have English names, whatever the language of their ids."""
        return (value(self._styles.get(style_id), "name") or style_id).lower()


def properties(holder: Element) -> Properties:
    return {} if holder is None else {element.tag: element for element in holder}
