"""What the letters of the old symbol fonts look like, in Unicode."""

_SYMBOL = dict(
    zip(
        (*range(0x20, 0x7F), *range(0xA0, 0xE6), 0xF1, 0xF2),
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
        "[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
        "{|}∼€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⟩∫",
        strict=True,
    )
)
_WINGDINGS = {ord(key): shown for key, shown in zip("(*CDJKLlnoqr", "☎✉👍👎☺😐☹●■☐☐☐", strict=True)}
_WINGDINGS |= {0x20: " ", 0x9F: "•", 0xA7: "▪", 0xA8: "☐", 0xAB: "★", 0xD8: "➢", 0x78: "☒"}
_WINGDINGS |= {0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓", 0xE7: "←", 0xE8: "→"}
_WINGDINGS |= {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_WINGDINGS_2 = {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒"}
_FONTS: dict[str, dict[int, str]] = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings 2": _WINGDINGS_2 | {0xA3: "☐"},
    "wingdings 3": {},
    "webdings": {},
}
_PRIVATE = 0xF000
"""Where Word keeps such a font's letters."""


def in_font(text: str, font: str) -> str:
    """Letter for letter. One that is not known stays a private character, unlike any other."""
    if (table := _FONTS.get(font.lower())) is None:
        return text
    codes = ((ord(character), character) for character in text)
    return "".join(
        table.get(code & 0xFF, chr(_PRIVATE | code))
        if code & ~0xFF in (0, _PRIVATE) and not character.isspace()
        else character
        for code, character in codes
    )


def symbol(code: int, font: str) -> str:
    """One that is not known is named by its font and number."""
    valid = 0x20 <= code < 0x110000 and not 0xD800 <= code < 0xE000
    shown = in_font(chr(code), font) if valid else ""
    return shown if shown and not "\ue000" <= shown <= "\uf8ff" else f"[{font} {code & 0xFF:02X}]"
