"""What a page leaves open, and the other version of the document can settle.

A page does not say whether a hyphen at a line's end belongs to the word, or whether a full line
ends its paragraph. Read as the other version has them, they are no change.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from manli.documents.document import Document
from manli.documents.symbols import in_font
from manli.documents.tree import Leaf

_WORD = re.compile(r"\w+")
_CONTEXT = 2


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class Hints:
    def __init__(self, own_lines: Iterable[str], other: Document | None) -> None:
        parts = list(_parts(other)) if other else []
        leaves, texts = [leaf for leaf, _ in parts], [text for _, text in parts]
        self._spellings = [_spellings(texts), _spellings(own_lines)]
        self.may_have_code = not parts or any(leaf.node.kind == "code" for leaf in leaves)
        self._signs = set(other.prose if other else "")
        self._tokens = {token for text in texts for token in text.split()}
        self._margins = {
            _letters(line)
            for leaf, text in zip(leaves, texts, strict=True)
            if _in_margin(leaf)
            for line in (text, *re.split(r"[\t\n]", text))
        } - {""}
        known = list(map(words_of, texts))
        self._inside = {run for words in known for run in _runs(words)}
        pairs = pairwise(zip(leaves, known, strict=False))
        self._cell_pairs = {
            (*left, *right[:3])
            for (a, left), (b, right) in pairs
            if a.node.kind == b.node.kind == "cell"
        }
        self._breaks = {
            _joint(above, below)
            for text in (texts if other and other.input_format in ("docx", "html") else ())
            for above, below in pairwise(text.split("\n"))
        }
        labelled = [
            [*words_of(leaf.node.label), *w] for leaf, w in zip(leaves, known, strict=False)
        ]
        self._between = {
            (tuple(above[-_CONTEXT:]), tuple(below[:length]))
            # Where another PDF's paragraph ends is only a guess too.
            for above, below in pairwise(() if other and other.input_format == "pdf" else labelled)
            for length in (1, _CONTEXT)
        }

    def is_margin(self, text: str) -> bool:
        return _letters(text) in self._margins

    def are_cells(self, left: str, right: str) -> bool:
        return (*words_of(left), *words_of(right)[:3]) in self._cell_pairs

    def breaks_line(self, above: str, below: str) -> bool:
        return bool(self._breaks) and _joint(above, below) in self._breaks

    def symbol(self, private: str) -> str:
        """LibreOffice draws both of these fonts with its own, and does not say which it was."""
        readings = [in_font(private, font) for font in ("symbol", "wingdings")]
        return next((each for each in readings if each in self._signs), readings[0])

    def runs_on(self, above: str, below: str) -> bool | None:
        """None if the other version does not tell."""
        end, start = _joint(above, below)
        inside = bool(end and start) and (*end, *start) in self._inside
        return None if inside == ((end, start) in self._between) else inside

    def is_glued(self, above: str, below: str) -> bool:
        """Whether the line broke where there was no space, as it may after a slash or a dash."""
        end, start = above.split()[-1], below.split()[0]
        if end + start in self._tokens and not {end, start} <= self._tokens:
            return True
        return end not in self._tokens and len(end) > 1 and end[-1] in "/—–-"

    def keeps_hyphen(self, start: str, end: str) -> bool | None:
        """Of a word that was broken after `start`. None if it is nowhere else."""
        for spellings in self._spellings:
            with_it, without = (f"{start}{mark}{end}".lower() in spellings for mark in ("-", ""))
            if with_it != without:
                return with_it
        return None


def _joint(above: str, below: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(words_of(above)[-_CONTEXT:]), tuple(words_of(below)[:_CONTEXT])


def _parts(document: Document) -> Iterable[tuple[Leaf, str]]:
    for leaf in document.leaves:
        text = document.words(leaf).replace("\xad", "")
        lines = text.splitlines() if leaf.node.kind == "code" else [text]
        yield from ((leaf, line) for line in lines if line.strip())


def _spellings(texts: Iterable[str]) -> set[str]:
    compounds = (c for text in texts for c in set(re.findall(r"\w+(?:[-‑]\w+)*", text.lower())))
    parts = [re.split("[-‑]", compound) for compound in set(compounds)]
    return {word for each in parts for word in (*each, *map("-".join, pairwise(each)))}


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    """Shorter ones too, since a line may hold one word."""
    for length in (_CONTEXT + 1, 2 * _CONTEXT):
        yield from zip(*(words[k:] for k in range(length)), strict=False)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _in_margin(leaf: Leaf) -> bool:
    return any(node.margin for node in (leaf.node, *leaf.parents))
