"""Spans with their right places in a translation: xSID to report on, XL-WA to choose on."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from manli.alignment import LabelledSpan
from manli.derived.tags import spans_of
from manli.formats import Record, read_records
from manli.formats.opening import open_input
from manli.formats.options import ReadOptions
from manli.labels.conll.layout import find_layout
from manli.labels.conll.reading import read_tagged
from manli.parsing import Parser
from manli.text import Span, Text, Tokens

XSID = ("de", "it", "tr", "ar", "zh")
XLWA = ("es", "it", "nl", "pt", "ru")

_NOMINAL = {"NOUN", "PROPN", "ADJ", "NUM"}
_INSIDE_NAMES = {"of", "the", "for", "de", "van", "von"}


class Case(NamedTuple):
    source: Tokens
    target: Tokens
    spans: list[LabelledSpan]
    right: set[LabelledSpan]
    """In the target."""


def xsid(data: Path, language: str) -> list[Case]:
    """English requests with their slots, and the slots that people marked in the translations."""
    english, other = (_tagged(data / f"translations/xsid/{n}.conll") for n in ("en", language))
    pairs = zip(english, other, strict=True)
    return [Case(source, target, spans, set(right)) for (source, spans), (target, right) in pairs]


def _tagged(path: Path) -> Iterator[tuple[Tokens, list[LabelledSpan]]]:
    with open_input(path, ReadOptions()) as file:
        for sentence in read_tagged(file, find_layout(file)):
            yield sentence.text, spans_of(sentence.given.column(-1))


def xlwa(data: Path, language: str, parser: Parser) -> dict[str, list[Case]]:
    """English names and noun phrases, each with the range that its gold links reach."""
    records = list(read_records(data / f"translations/xlwa-{language}-dev.json"))
    parses = parser.parse_many(record.source for record in records)
    return {
        kind: [
            _case(r, list(find(parse)), language) for r, parse in zip(records, parses, strict=True)
        ]
        for kind, find in (("names", _names), ("noun phrases", _noun_phrases))
    }


def _names(text: Text) -> Iterator[Span]:
    """Runs of capitalised words, such as "Dutch" and "Bank of Italy"."""
    titled = [
        word[0].isupper() and word != "I" and (k > 0 or text.classes[k] == "PROPN")
        for k, word in enumerate(text.tokens)
    ]
    joining = [
        is_titled or word in _INSIDE_NAMES
        for is_titled, word in zip(titled, text.tokens, strict=True)
    ]
    for start, end in _runs(joining):
        if inside := [k for k in range(start, end) if titled[k]]:
            yield inside[0], inside[-1] + 1


def _noun_phrases(text: Text) -> Iterator[Span]:
    """Runs of nouns, adjectives and numbers that end in a noun, without their articles."""
    for start, end in _runs([word_class in _NOMINAL for word_class in text.classes]):
        if text.classes[end - 1] in ("NOUN", "PROPN"):
            yield start, end


def _runs(marks: list[bool]) -> Iterator[Span]:
    for is_marked, group in groupby(range(len(marks)), marks.__getitem__):
        if is_marked:
            run = list(group)
            yield run[0], run[-1] + 1


def _case(record: Record, spans: list[Span], language: str) -> Case:
    """A span is left out if its partners are scattered, since it then has no one right place."""
    given, right = [], set()
    for number, (start, end) in enumerate(spans):
        own = {j for i, j in record.sure if start <= i < end}
        words = {word.lower() for word in record.source.tokens[start:end]}
        kept = sorted(j for j in own if not _is_attached(record.target, j, words, language))
        foreign = {j for _, j in record.sure if j not in own}
        between = foreign & set(range(kept[0], kept[-1])) if kept else set()
        if any(not _is_attached(record.target, j, set(), language) for j in between):
            continue
        given.append(LabelledSpan(start, end, number))
        if kept:
            right.add(LabelledSpan(kept[0], kept[-1] + 1, number))
    return Case(record.source, record.target, given, right)


def _is_attached(text: Tokens, token: int, source_words: set[str], language: str) -> bool:
    """XL-WA links an article or a preposition to its noun, where a label would leave it out.

    This goes by spaCy's stop words, so as not to share the product's list.
    """
    from spacy.util import get_lang_class

    word = text.tokens[token]
    if word.lower() in source_words or (token > 0 and word[0].isupper()):
        return False
    is_stop_word = word.lower() in get_lang_class(language).Defaults.stop_words
    is_short = len(word) <= 3 or (language == "it" and word.lower()[:3] in _ITALIAN_FUSED)
    return not any(map(str.isalnum, word)) or word.endswith("'") or (is_stop_word and is_short)


_ITALIAN_FUSED = {"del", "deg", "all", "agl", "dal", "dag", "nel", "neg", "sul", "sug"}
