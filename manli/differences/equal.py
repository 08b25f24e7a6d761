"""When two stretches of text are the same: they differ only in how they were typeset."""

import re
import unicodedata

_STYLES = str.maketrans("‘’‚‛“”„‟‐‑‒–−", "'" * 4 + '"' * 4 + "-" * 5)
_LETTER = r"[^\W\d_]"
# Between two words. The dashes of "git --force" and "ls -l" lean to one side, and are no such dash.
_DASH = re.compile(rf"(?<={_LETTER})(?: (?:--?|—) |-- ?| ?— ?)(?={_LETTER})")
# Wrapping may break a line after a hyphen, and some writers put a space before a stop.
_IDLE_SPACE = re.compile(rf" (?:(?<=\w- )(?=\w)|(?<={_LETTER}{{2}} )(?=[.,;:!?](?: |\Z)))")


def without_layout(text: str, *, code: bool = False) -> str:
    """The same for two texts that differ only in white space between words, or in the style of
    their quotes and dashes. In `code` those styles count too.
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if code:
        return text
    if not text.isascii():
        text = text.translate(_STYLES)
    if "-" in text or "—" in text:
        text = _DASH.sub(" - ", text).replace("—", "-")
    return _IDLE_SPACE.sub("", text)
