"""When two stretches of text are the same: they differ only in how they were typeset."""

import re
import unicodedata

_STYLES = str.maketrans("‐‑‒–−", "-" * 5, "\xad\u200b")
_STYLED = re.compile(f"[{''.join(map(chr, _STYLES))}]")
_LETTER = r"""(?:[^\W\d_]|["'(),])"""
# Between two words. The dashes of "git --force" and "ls -l" lean to one side, and are no such dash.
_DASH = re.compile(rf"(?<={_LETTER})(?: (?:--?|—) |-- ?| ?— ?)(?={_LETTER})")
_WRAPPED_AT_HYPHEN = re.compile(r"(?<=\w-) (?=\w)")
# Some writers put a space before a stop. After a path, as in "cp /tmp/x .", it means something.
_SPACED_STOP = re.compile(r" [.,;:!?)]")
_WORD_AND_STOP = re.compile(r"(?<!\S)([\"'(]?\w[\w'-]*[\"')]?) (?=[.,;:!?)]\.?(?: |\Z))")


def without_layout(text: str, *, code: bool = False) -> str:
    """The same for two texts that differ only in white space between words, or in the style of
    their dashes. In `code` that style counts too.
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if code:
        return text
    if not text.isascii() and _STYLED.search(text):
        text = " ".join(text.translate(_STYLES).split())
    if "--" in text or "—" in text:
        text = _DASH.sub(" - ", text).replace("—", "-")
    if "- " in text:
        text = _WRAPPED_AT_HYPHEN.sub("", text)
    return _WORD_AND_STOP.sub(r"\1", text) if _SPACED_STOP.search(text) else text
