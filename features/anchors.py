"""Anchors: links between equal words that their position settles."""

from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from manli.alignment import Link
from manli.core.pair import Pair
from manli.features.sentence_pairs import sentence_pairs, sentence_spans
from manli.features.words import pair_words

_LEAST_WHOLE_TEXT = 3
_LEAST_RUN = 5
_LEAST_RECURRING = 8
"""Shorter stretches recur in ordinary text, where the models tell the copies apart."""
_LAST_WORDS = 6
_LEAST_OVERLAP = 0.5
_NEARLY_EQUAL = 0.85
"""Between sentences that overlap less, people link the two texts' last full stops."""
_TAKEN = "\0", "\1"
"""Stands for a token that a run has taken. It differs between the texts, so it never matches."""


def whole_text_links(pair: Pair) -> list[Link]:
    """The diagonal of a text that the other equals or holds whole, at the first such place."""
    source, target = pair.once(_spelt)
    if source == target or min(pair.shape) >= _LEAST_WHOLE_TEXT:
        if (start := target.find(source)) >= 0:
            return [(k, start + k) for k in range(len(source))]
        if (start := source.find(target)) >= 0:
            return [(start + k, k) for k in range(len(target))]
    return []


def run_links(pair: Pair) -> Iterator[Link]:
    """In runs of equal words: stretches that recur, and last words that the other text repeats."""
    source, target = pair.once(_spelt)
    source_end, target_end = (
        len(words) - int(words.punctuation[-1]) for words in pair.once(pair_words)
    )
    for i, j, size in _runs(source, target):
        settled: set[int] = set()
        for k in range(size - _LEAST_RECURRING + 1):
            stretch = source[i + k : i + k + _LEAST_RECURRING]
            if any(text.find(stretch) != text.rfind(stretch) for text in (source, target)):
                settled.update(range(k, k + _LEAST_RECURRING))
        for ends_here, rest in (
            (i + size >= source_end, target[j + size :]),
            (j + size >= target_end, source[i + size :]),
        ):
            if ends_here:
                last = range(max(size - _LAST_WORDS, 0), size)
                settled.update(k for k in last if source[i + k] in rest)
        yield from ((i + k, j + k) for k in sorted(settled))


def last_word_links(pair: Pair) -> Iterator[Link]:
    """Where one text ends and the other goes on, the last words stay with their own sentence."""
    if all(len(spans) == 1 for spans in pair.once(sentence_spans)):
        return
    texts, words = pair.once(_spelt), pair.once(pair_words)
    for source, target, overlap in pair.once(sentence_pairs)[-1:]:
        for step in (1, -1):
            (short, long), ((start, end), (first, last)) = texts[::step], (source, target)[::step]
            if overlap < _LEAST_OVERLAP or end < len(short):
                continue
            for token in range(max(start, end - _LAST_WORDS), end):
                word = short[token]
                is_only = short.count(word, start, end) == long.count(word, first, last) == 1
                is_telling = words[step < 0].content[token] or overlap >= _NEARLY_EQUAL
                if is_only and is_telling and word in long[last:]:
                    partner = long.index(word, first)
                    yield (token, partner) if step == 1 else (partner, token)


def _spelt(pair: Pair) -> tuple[str, str]:
    """Each text with one character for each word, so that a run is a substring."""
    source, target = (words.forms for words in pair.once(pair_words))
    codes = {form: chr(k) for k, form in enumerate(dict.fromkeys(source + target), len(_TAKEN))}
    return "".join(map(codes.__getitem__, source)), "".join(map(codes.__getitem__, target))


def _runs(source: str, target: str) -> Iterator[tuple[int, int, int]]:
    """The long runs of the longest common subsequence, each stretched as far as it goes."""
    blocks = LCSseq.editops(source, target).as_matching_blocks()
    for i, j, size in sorted(blocks, key=lambda block: -block.size):
        if not size or source[i : i + size] != target[j : j + size]:
            continue
        while i and j and source[i - 1] == target[j - 1]:
            i, j, size = i - 1, j - 1, size + 1
        while source[i + size : i + size + 1] == (target[j + size : j + size + 1] or None):
            size += 1
        if size < _LEAST_RUN or _fits_better(source, i, size, target):
            continue
        if not _fits_better(target, j, size, source):
            source = source[:i] + _TAKEN[0] * size + source[i + size :]
            target = target[:j] + _TAKEN[1] * size + target[j + size :]
            yield i, j, size


def _fits_better(text: str, start: int, size: int, other: str) -> bool:
    """Whether a run is part of a longer one elsewhere, as it is in a sentence that has moved."""
    wider = text[max(start - 1, 0) : start + size], text[start : start + size + 1]
    return any(len(run) > size and run in other for run in wider)
