"""The marks by which a reply says which passage backs it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from manli.checking.reply.excerpts import Excerpt
from manli.checking.reply.vocabulary import NUMBERS, PASSAGE, either, grammar
from manli.text import Span


@dataclass(frozen=True)
class Citation:
    chars: Span
    """Where the mark stands in the text."""
    passages: tuple[str, ...]
    """What it names: ids as written, or numbers from 1, with a range written out."""
    covers: Span
    """The characters of the assertion's excerpt that it vouches for."""

    def resolve(self, ids: Sequence[str | None]) -> tuple[int | None, ...]:
        """For each name, its place among passages with these ids. None if there is no such one."""
        return tuple(
            _place(name, [each and each.casefold() for each in ids]) for name in self.passages
        )


class Mark(NamedTuple):
    chars: Span
    passages: tuple[str, ...]
    leads: bool = False
    """Whether it comes before the words that it is about."""


_LABELLED = rf"(?:see |from |per |cf\.? |as \w+ in |according to )?{PASSAGE}"
_LINK = r"(?:\([^() ]{1,300}\))?"
_FILE = r"[\w./-]+\.(?:pdf|md|txt|docx?|html?)"
_MARK = grammar(
    r" ?(?:,? ?(?<!\b[a-z])(?<!`)\[{1,2}(?!0)\^?(?P<numbers>" + NUMBERS + r")\^?\]{1,2}" + _LINK
    + rf"|[\[(] ?(?P<labelled>{_LABELLED}[ :_-]{{0,2}}{NUMBERS})"
    + rf"(?:, (?:p\.|page|step) ?\d+)? ?[\])]{_LINK}"
    + rf"|[\[(] ?(?:{PASSAGE}|id)(?: id)?[:=] ?(?P<ids>[^\[\]()]{{1,120}})[\])]{_LINK}"
    + rf"|\[\^(?P<note>[\w-]{{1,40}})\]|\[(?P<short>[sdp]\d{{1,2}}|{_FILE})\]{_LINK}"
    + r"|<sup>(?<![\d ]<sup>)(?<!\b\w<sup>)(?<!\b\wm<sup>)(?P<raised>[\d\[\], ]{1,12})</sup>"
    + r"|(?<=[a-z]{3}[.,])(?P<small>[⁰¹²³⁴-⁹]+)|【(?P<wide>[^【】]{1,40})】"
    + r"|\[citation needed\]|\((?-i:[A-Z])[\w-]+ (?:et al\.,?|(?:&|and) [\w-]+,) \d{4}[a-z]?\)"
    + r"|(?<= )\((?:(?P<last>[1-9])|(?-i:[A-Z])[a-z]+, \d{4}[a-z]?)\)(?=\.?$))"
)  # fmt: skip
_BRACKETS = re.compile(rf" ?(?:\[\^?([^\[\]]{{1,200}})\]{_LINK}|\(([^()]{{1,200}})\))")
_SOURCE_LINE = grammar(rf"\W*{either('sources? references? citations?')}\W*:[\W_]*")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_SMALL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LONGEST_RANGE = 50


def without_marks(sentence: Excerpt, ids: Collection[str]) -> tuple[Excerpt, list[Mark]]:
    """`ids` are the passages' own, in small letters: any of them in brackets is a mark."""
    marks = []
    for find in (lambda string: _marks_of_ids(string, ids), _usual_marks):
        found = list(find(sentence.string))
        for match, names in found:
            start = match.end() - len(match[0].lstrip(", "))
            marks += [Mark(sentence.origin((start, match.end())), names)] if names else []
        sentence = sentence.replace((match.span(), "") for match, _ in found)
    return sentence, sorted(marks)


def source_line(sentence: Excerpt, ids: Collection[str]) -> list[Mark] | None:
    """The marks of a line such as "Sources: doc1, doc2". None if it is any other line."""
    if not (label := _SOURCE_LINE.match(sentence.string)):
        return None
    listed = sentence.string[label.end() :].rstrip(".*_ ")
    if not listed:
        return []
    names = _split(listed)
    if not all(name.casefold() in ids or re.fullmatch(_FILE, name) for name in names):
        if not grammar(rf"(?:{PASSAGE}[ _]?)?{NUMBERS}").fullmatch(listed):
            return None
        names = numbers_in(listed)
    return [Mark(sentence.origin((label.end(), label.end() + len(listed))), names)]


def numbers_in(mark: str) -> tuple[str, ...]:
    numbers = [k for k, ordinal in enumerate(_ORDINALS, 1) if ordinal in mark.lower()]
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", mark):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        numbers += (
            range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
        )
    return tuple(map(str, dict.fromkeys(numbers)))


def citations_of(claim: Excerpt, marks: Sequence[Mark]) -> tuple[Citation, ...]:
    """A mark covers the words back to the mark before it, or, if it leads, up to the next."""
    size = len(claim.string)
    places = [claim.index(mark.chars[0]) for mark in marks]
    citations = []
    for mark, place in zip(marks, places, strict=True):
        start = max((p for p in places if _has_words(claim.string[p:place])), default=0)
        end = place
        if mark.leads or not _has_words(claim.string[:place]):
            later = (p for p, m in zip(places, marks, strict=True) if m.leads and p > place)
            start, end = place, min(later, default=size)
        covered = claim.string[start:end]
        start, end = end - len(covered.lstrip(",;: ")), start + len(covered.rstrip(",;:.! "))
        citations.append(
            Citation(mark.chars, mark.passages, (start, end) if start < end else (0, size))
        )
    return tuple(citations)


_Found = Iterator[tuple[re.Match[str], tuple[str, ...]]]


def _marks_of_ids(string: str, ids: Collection[str]) -> _Found:
    for match in _BRACKETS.finditer(string) if ids else ():
        inside = match[1] or match[2]
        names = (inside,) if inside.casefold() in ids else _split(inside)
        is_aside = match[2] and inside.isalnum() and (inside.isalpha() or inside.isdigit())
        if names and not is_aside and all(name.casefold() in ids for name in names):
            yield match, names


def _usual_marks(string: str) -> _Found:
    for match in _MARK.finditer(string) if re.search(r"[\[(<【⁰¹²³⁴-⁹]", string) else ():
        named = match[match.lastgroup] if match.lastgroup else ""
        if match.lastgroup == "wide":
            # In 【4:0†source】 the numbers are a message's and a search result's.
            number, _, name = named.partition("†")
            yield (
                match,
                numbers_in(number) if ":" not in number else _split(name.removesuffix("source")),
            )
        elif match.lastgroup in ("ids", "note", "short"):
            yield match, _split(named)
        else:
            yield match, numbers_in(named.translate(_SMALL_DIGITS))


def _split(names: str) -> tuple[str, ...]:
    parts = (name.strip(" \"'`*") for name in re.split(r"[,;]| and ", names))
    return tuple(name for name in parts if name and not re.match(r"(?:pp?\.|page) ?\d", name))


def _place(name: str, ids: Sequence[str | None]) -> int | None:
    name = name.casefold()
    if name in ids:
        return ids.index(name)
    numbered = re.compile(rf"(?:{PASSAGE}|[sdp])?[ _#-]*(\d{{1,4}})")
    if not (number := numbered.fullmatch(name)):
        return None
    # Ids such as "doc7" number the passages in their own way.
    own = [int(match[1]) if (match := numbered.fullmatch(each or "")) else None for each in ids]
    if int(number[1]) in own:
        return own.index(int(number[1]))
    return int(number[1]) - 1 if 0 < int(number[1]) <= len(ids) else None


def _has_words(string: str) -> bool:
    return any(map(str.isalnum, string))
