"""What a reader sees of a field, such as a page number, a link or a form's check box."""

import re
from dataclasses import dataclass

from manli.documents.marks import TICKED, UNTICKED, shown_address
from manli.documents.symbols import symbol
from manli.documents.word.names import Element, W, child, is_on, number

_PAGE_NUMBERS = frozenset({"PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF"})
# Word draws these from the instruction, and stores no result.
_DRAWN = frozenset({"EQ", "MACROBUTTON", "GOTOBUTTON", "LISTNUM", "DISPLAYBARCODE"})
_ARGUMENT = re.compile(r'(\\[a-z]\s*)?(?:"([^"]*)"|([^\s\\"]+))')


@dataclass
class Field:
    start: Element
    instruction: str = ""
    in_result: bool = False
    result: str = ""

    @property
    def name(self) -> str:
        return next(iter(self.instruction.replace("\\", " ").split()), "").upper()

    @property
    def shows_result(self) -> bool:
        return self.in_result and self.name not in _PAGE_NUMBERS and not self._form()

    def ending(self) -> str:
        """What is shown after its result, or in its place."""
        if form := self._form():
            return form
        arguments = {
            switch.strip(): quoted or bare
            for switch, quoted, bare in _ARGUMENT.findall(
                self.instruction.strip()[len(self.name) :]
            )[::-1]
        }
        if self.name == "HYPERLINK":
            return address_after(self.result, arguments.get("", ""), arguments.get("\\l", ""))
        if self.result.strip():
            return ""
        if self.name == "SYMBOL" and re.fullmatch(r"0x[\dA-Fa-f]+|[1-9]\d*", arguments.get("", "")):
            return symbol(int(arguments[""], 0), arguments.get("\\f", ""))
        is_drawn = self.name in _DRAWN or self.name.startswith("AUTONUM")
        return f"{{{self.instruction.strip()}}}" if is_drawn else ""

    def _form(self) -> str:
        if (box := child(self.start, "ffData", "checkBox")) is not None:
            state = child(box, "checked")
            return TICKED if is_on(child(box, "default") if state is None else state) else UNTICKED
        if (menu := child(self.start, "ffData", "ddList")) is not None:
            entries = [entry.get(f"{W}val", "") for entry in menu.iterchildren(f"{W}listEntry")]
            chosen = number(menu, "result", default=number(menu, "default"))
            return entries[chosen] if 0 <= chosen < len(entries) else ""
        return ""


def address_after(words: str, address: str, anchor: str) -> str:
    """Word names the anchors of a table of contents anew each time that it updates one."""
    if anchor and not anchor.startswith(("_Toc", "__RefHeading")):
        address += f"#{anchor}"
    return shown_address(words, address)
