"""Finding every fact of a text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from manli.english.numbers import CARDINALS, ORDINALS, PERIODS
from manli.english.words import word_set
from manli.facts.amounts import read_amount
from manli.facts.bounds import with_bounds, with_brackets
from manli.facts.dates import MONTH_NAMES, NAMED_HOURS, WEEKDAY_NAMES, read_date
from manli.facts.literals import read_address, read_literal
from manli.facts.numerals import MULTIPLES
from manli.facts.ranges import joined
from manli.facts.values import Fact
from manli.facts.wordy import read_wordy_amount

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ", "'"), **dict.fromkeys("“”", '"'), **dict.fromkeys("‐‑", "-"),
        "‒": "–", "μ": "µ", "\u2126": "Ω", "º": "°", "˚": "°", "İ": "I", "ı": "i", "ſ": "s",
        "\u212a": "K", **{chr(0xFEE0 + k): chr(k) for k in range(0x21, 0x7F)},
    }
)  # fmt: skip
_RESPELT = re.compile(r"\s{2,}|[^\S ]|[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
_TOKEN = re.compile(r"(?P<word>[A-Za-z][a-z]+|a)(?=[,.;:!?)\"']*(?:\s|$))|\w+|[^\w\s,;?\"]")
_OPENERS = {
    *CARDINALS, *ORDINALS, *PERIODS, *MONTH_NAMES, *WEEKDAY_NAMES, *NAMED_HOURS,
    *(name + "s" for name in MULTIPLES),
    *word_set("half hundred tens once twice thrice per each every minus negative no rs"),
    *word_set("semiannual semiannually"), *(name + "fold" for name in CARDINALS),
}  # fmt: skip
_OPENING_ARTICLE = re.compile(
    rf"(?i)an? (?:{'|'.join([*MULTIPLES, *ORDINALS])}|half|quarter|minute|hour|day|night|week"
    r"|fortnight|month|year|decade|century|mile|kilomet|inch)|the \S+ (?:day )?of "
)
_NO_COUNT = re.compile(r"(?i)(?<=\bno[ -])one|one another|one's|third[ -]part(?:y|ies)")
_LONGEST_CACHED = 2000


def read_facts(text: str) -> tuple[Fact, ...]:
    """In order, and not overlapping. Every digit and symbol of the text is in one of them."""
    return _cached(text) if len(text) <= _LONGEST_CACHED else _read(text)


def _read(original: str) -> tuple[Fact, ...]:
    text, places = _plain(original)
    facts: list[Fact] = []
    for fact in _scan(text):
        follows_number = bool(facts) and fact.chars[0] - facts[-1].chars[1] <= 2
        fact = with_brackets(fact, text, follows_number)
        if facts:
            facts[-1:] = joined(facts[-1], fact, text, facts[-2].chars[1] if facts[1:2] else 0)
        else:
            facts.append(fact)
    return tuple(_placed(fact, original, places) for fact in with_bounds(facts, text))


_cached = lru_cache(maxsize=4096)(_read)


def _plain(original: str) -> tuple[str, Sequence[int]]:
    """The text with one kind of space, quote and hyphen, and where each character came from."""
    text = original if original.isascii() else original.translate(_PLAIN)
    parts, places, at = [], [], 0
    for match in _RESPELT.finditer(text):
        written = match[0]
        # A wrapped line goes on, but nothing is read across a tab or a blank line.
        space = "\n" if "\t" in written or written.count("\n") > 1 else " "
        new = space if written.isspace() else ""
        parts += [text[at : match.start()], new]
        places += [*range(at, match.start()), *[match.start()] * len(new)]
        at = match.end()
    if not at:
        return text, range(len(text))
    return "".join(parts) + text[at:], [*places, *range(at, len(text))]


def _scan(text: str) -> Iterator[Fact]:
    at, last, is_tokenised = 0, -99, text.islower()
    while token := _TOKEN.search(text, at):
        start, at = token.span()
        word = token["word"]
        if word and word.lower() not in _OPENERS and not _OPENING_ARTICLE.match(text, start):
            continue
        if token[0].isalpha() and _NO_COUNT.match(text, start):
            continue
        fact = (
            read_address(text, start)
            or (read_date(text, start) if token[0][0].isalnum() or token[0] == "'" else None)
            or read_amount(text, start, is_tokenised)
            or read_wordy_amount(text, start, follows_number=start - last <= 1)
            or read_literal(text, start)
        )
        if fact:
            at = last = fact.chars[1]
            yield fact


def _placed(fact: Fact, original: str, places: Sequence[int]) -> Fact:
    start, end = places[fact.chars[0]], places[fact.chars[1] - 1] + 1
    ends = tuple(_placed(each, original, places) for each in fact.ends)
    return Fact(
        fact.kind, (start, end), original[start:end], fact.values, fact.bound, ends, fact.vague
    )
