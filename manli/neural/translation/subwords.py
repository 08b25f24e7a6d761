"""Cutting the words of any script into the multilingual encoder's subwords."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

from manli.parsing.scripts import UNSPACED
from manli.parsing.words import encodable, unescape
from manli.text import Span

START, END, _UNKNOWN = 0, 2, 3
MOST_SUBWORDS = 12
"""For one word. A URL is told by its first pieces, and must not fill a window."""

_LONGEST_WORD = 100
_ATTACHED = re.compile(r"[-.,;:!?%)\]、。，；：！？）」』،؛؟।]+|['’]\w{0,2}")
_LETTER_BY_LETTER = 0.9
_HAN_WORD = re.compile("[\u4e00-\u9fff]{2,}")
_PARTICLE_SCORE = -8.6
"""A log-probability that, among Han and kana, only the commonest function words reach."""
_LEAD = "♣"
"""SentencePiece reads a space before every string. This mark takes it, and joins nothing."""


class Cut(NamedTuple):
    """A text as subwords."""

    ids: list[int]
    spans: list[Span]
    """Each word's subwords. Single characters of a script without spaces may share one."""


class Subwords:
    """A SentencePiece model, with the numbering of XLM-R. Threads may share one."""

    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_proto=file.read_bytes())
        self._lead_pieces = len(self._model.encode(_LEAD))
        self._space = self._model.piece_to_id("▁")
        self._word = lru_cache(maxsize=32768)(self._split)

    def cut(self, tokens: Sequence[str]) -> Cut:
        """Each word gets at least one subword, even if the tokenizer drops the word."""
        unspaced = [len(token) == 1 for token in tokens if UNSPACED.match(token)]
        # The encoder knows such scripts as running text, and not as a row of single characters.
        rejoin = sum(unspaced) > _LETTER_BY_LETTER * len(unspaced)
        cut = Cut([], [])
        for joined, run in groupby(tokens, lambda token: rejoin and _is_character(token)):
            if joined:
                self._add_characters("".join(run), cut)
                continue
            for token in run:
                ids = self._word(token[:_LONGEST_WORD])
                cut.spans.append((len(cut.ids), len(cut.ids) + len(ids)))
                cut.ids.extend(ids)
        return cut

    def lengths(self, run: str) -> list[int]:
        """The lengths of the subwords of a string without spaces. They add up to its length."""
        return [length for _, length in self._words_in(run)]

    def _words_in(self, run: str) -> Iterator[tuple[int, int]]:
        """A piece may hold a word and its particle, as "在北京" does. A label needs them apart."""
        start = 0
        for number, length in self._pieces(run):
            piece, start = run[start : start + length], start + length
            if self._is_particle(piece[0]) and self._is_word(piece[1:]):
                parts = piece[0], piece[1:]
            elif self._is_particle(piece[-1]) and self._is_word(piece[:-1]):
                parts = piece[:-1], piece[-1]
            else:
                yield number, length
                continue
            yield from ((_renumbered(self._model.piece_to_id(part)), len(part)) for part in parts)

    def _is_particle(self, character: str) -> bool:
        number = self._model.piece_to_id(character)
        return number > 0 and self._model.get_score(number) > _PARTICLE_SCORE

    def _is_word(self, string: str) -> bool:
        return bool(_HAN_WORD.fullmatch(string)) and self._model.piece_to_id(string) > 0

    def _pieces(self, run: str) -> list[tuple[int, int]]:
        ids, lengths = self._after_lead(run), list(map(len, self._after_lead(run, str)))
        if sum(lengths) == len(run):
            return list(zip(map(_renumbered, ids), lengths, strict=True))
        # Normalising changed the length, as it does for Thai's "ำ".
        found, start = [], 0
        for number, normal_end in zip(ids, accumulate(lengths), strict=True):
            end = start
            while (
                end < len(run) and len(unicodedata.normalize("NFKC", run[: end + 1])) <= normal_end
            ):
                end += 1
            if end > start:
                found.append((_renumbered(number), end - start))
            start = end
        return found + [(_UNKNOWN, len(run) - start)] * (start < len(run))

    def _add_characters(self, run: str, cut: Cut) -> None:
        for number, length in self._words_in(run):
            cut.spans.extend([(len(cut.ids), len(cut.ids) + 1)] * length)
            cut.ids.append(number)

    def _split(self, token: str) -> tuple[int, ...]:
        word = encodable(unescape(html.unescape(token) if ";" in token else token))
        space = "" if _ATTACHED.fullmatch(word) or UNSPACED.match(word) else " "
        ids = self._encode(space + word)
        if len(ids) > 2 and word.isupper():
            # A heading in capitals falls into many small pieces.
            ids = min(ids, self._encode(space + word.capitalize()), key=len)
        return tuple(ids[:MOST_SUBWORDS]) or (_UNKNOWN,)

    def _encode(self, string: str) -> list[int]:
        return [_renumbered(each) for each in self._after_lead(string) if each != self._space]

    def _after_lead(self, string: str, kind: type = int) -> list[Any]:
        return self._model.encode(_LEAD + string, out_type=kind)[self._lead_pieces :]


def _is_character(token: str) -> bool:
    return len(token) == 1 and UNSPACED.match(token) is not None


def _renumbered(piece: int) -> int:
    return piece + 1 if piece else _UNKNOWN
