"""Raw strings into tokens, in time that grows only with their length."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, islice, pairwise

from manli.errors import LimitError
from manli.limits import Limits
from manli.parsing.words import LONGEST_WORD, composed, encodable, unescape
from manli.text import Tokens

_CHUNK = re.compile(r"\S+")
_OPENING = "([{<\"'“‘"
_CLOSING = ")]}>\"'”’.,;:!?"
_MOST_MARKS = 4


def check_length(count: int, limits: Limits) -> None:
    if count > limits.max_tokens:
        raise LimitError(
            f"a text has {count:,} tokens or more, past the limit of "
            f"{limits.max_tokens:,}; split it or raise --max-tokens"
        )


def chunks_of(string: str, limits: Limits) -> list[re.Match[str]]:
    """The runs between whitespace. Each is a token or more, so too many are refused here."""
    chunks = list(islice(_CHUNK.finditer(string), limits.max_tokens + 1))
    check_length(len(chunks), limits)
    return chunks


def _long_chunk_lengths(chunk: str) -> tuple[int, ...]:
    """One token, such as a URL, but for the punctuation round it."""
    opening = _MOST_MARKS - len(chunk[:_MOST_MARKS].lstrip(_OPENING))
    closing = _MOST_MARKS - len(chunk[-_MOST_MARKS:].rstrip(_CLOSING))
    return (1,) * opening + (len(chunk) - opening - closing,) + (1,) * closing


def _without_loose_accents(chunk: str) -> str:
    """Accents join their letters or go, since spaCy's rules know only whole letters."""
    return "".join(c for c in composed(chunk) if not unicodedata.combining(c)) or chunk


def _lengths_in(chunk: str, plain: str, lengths: tuple[int, ...]) -> tuple[int, ...]:
    """The lengths of the tokens of `plain` in the chunk that it came from, accents included."""
    in_plain, in_chunk = _bases_before(plain), _bases_before(chunk)
    ends = {bisect_right(in_chunk, in_plain[end]) - 1 for end in accumulate(lengths)}
    return tuple(end - start for start, end in pairwise(sorted({0, *ends})))


def _bases_before(string: str) -> list[int]:
    """At each offset, the characters so far that are not accents, counted alike in every form."""
    parts = (unicodedata.normalize("NFD", character) for character in string)
    return list(
        accumulate((sum(not unicodedata.combining(c) for c in p) for p in parts), initial=0)
    )


class Tokenizer:
    """Applies spaCy's rules chunk by chunk, so that whitespace never becomes a token."""

    def __init__(self, token_lengths: Callable[[str], tuple[int, ...]]) -> None:
        self._token_lengths = token_lengths
        self._lengths = lru_cache(maxsize=8192)(self._short_chunk_lengths)

    def _chunk_lengths(self, chunk: str) -> tuple[int, ...]:
        plain = chunk if chunk.isascii() else _without_loose_accents(chunk)
        measure = _long_chunk_lengths if len(plain) > LONGEST_WORD else self._lengths
        return measure(plain) if plain == chunk else _lengths_in(chunk, plain, measure(plain))

    def _short_chunk_lengths(self, chunk: str) -> tuple[int, ...]:
        if unescape(chunk) != chunk:
            return (len(chunk),)
        return self._token_lengths(encodable(chunk))

    def __call__(self, string: str, chunks: list[re.Match[str]], limits: Limits) -> Tokens:
        offsets = []
        for match in chunks:
            start = match.start()
            for length in self._chunk_lengths(match.group()):
                offsets.append((start, start + length))
                start += length
            check_length(len(offsets), limits)
        return Tokens(string, tuple(string[a:b] for a, b in offsets), tuple(offsets))
