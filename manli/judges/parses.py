"""Parses of a judge's pairs, for the judges that read more than subwords."""

from collections.abc import Sequence
from typing import Any

from manli.core.pair import Pair
from manli.documents.sentences import sentence_spans
from manli.parsing import Parser
from manli.text import ROOT, Text


def parsed_pairs(parser: Parser, pairs: Sequence[tuple[str, str]]) -> list[Pair]:
    """Evidence goes sentence by sentence, since most of them have been parsed before."""
    cut = [[text[a:b] for a, b in sentence_spans(text)] or [text] for text, _ in pairs]
    strings = list(dict.fromkeys([*(s for each in cut for s in each), *(c for _, c in pairs)]))
    parses = dict(zip(strings, parser.parse_many(strings), strict=True))
    return [
        Pair(joined_text([parses[sentence] for sentence in sentences]), parses[claim])
        for sentences, (_, claim) in zip(cut, pairs, strict=True)
    ]


def joined_text(texts: Sequence[Text]) -> Text:
    """One text, with a space between the sentences."""
    offsets: list[tuple[int, int]] = []
    heads: list[int] = []
    shift = 0
    for text in texts:
        heads += [ROOT if head == ROOT else head + len(offsets) for head in text.heads]
        offsets += [(start + shift, end + shift) for start, end in text.offsets]
        shift += len(text.string) + 1
    columns: dict[str, Any] = {
        name: tuple(value for text in texts for value in getattr(text, name))
        for name in ("tokens", "lemmas", "tags", "classes", "relations")
    }
    string = " ".join(text.string for text in texts)
    return Text(string, offsets=tuple(offsets), heads=tuple(heads), **columns)
