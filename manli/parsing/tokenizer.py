"""Raw strings into tokens, in time that grows only with their length."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from manli.errors import LimitError
from manli.limits import Limits
from manli.parsing.words import LONGEST_WORD, encodable, unescape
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


class Tokenizer:
    """Applies spaCy's rules chunk by chunk, so that whitespace never becomes a token."""

    def __init__(self, token_lengths: Callable[[str], tuple[int, ...]]) -> None:
        self._token_lengths = token_lengths
        self._lengths = lru_cache(maxsize=8192)(self._short_chunk_lengths)

    def _short_chunk_lengths(self, chunk: str) -> tuple[int, ...]:
        if unescape(chunk) != chunk:
            return (len(chunk),)
        return self._token_lengths(encodable(chunk))

    def __call__(self, string: str, chunks: list[re.Match[str]], limits: Limits) -> Tokens:
        offsets = []
        for match in chunks:
            chunk, start = match.group(), match.start()
            measure = _long_chunk_lengths if len(chunk) > LONGEST_WORD else self._lengths
            for length in measure(chunk):
                offsets.append((start, start + length))
                start += length
            check_length(len(offsets), limits)
        return Tokens(string, tuple(string[a:b] for a, b in offsets), tuple(offsets))
