"""Texts as plain immutable data: tokens, their places in the string, and their parse."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

Span = tuple[int, int]
"""A half-open range of tokens or of code points."""

ROOT = -1

# Not \S: a no-break space inside a corpus token must not shift the gold links.
_SPACED_TOKEN = re.compile(r"[^ \t\r\n]+")


def tokens_in(parts: Iterable[Span]) -> list[int]:
    tokens: list[int] = []
    for start, end in parts:
        tokens += range(start, end)
    return tokens


def parts_of(tokens: Iterable[int]) -> tuple[Span, ...]:
    """The fewest ranges that hold just these tokens, in order."""
    parts: list[Span] = []
    for token in sorted(set(tokens)):
        start = parts.pop()[0] if parts and parts[-1][1] == token else token
        parts.append((start, token + 1))
    return tuple(parts)


@dataclass(frozen=True)
class Tokens:
    """A tokenised text, where ``string[slice(*offsets[k])] == tokens[k]``."""

    string: str
    tokens: tuple[str, ...]
    offsets: tuple[Span, ...]

    @staticmethod
    def split(string: str) -> "Tokens":
        """Take a string whose tokens are already separated by spaces."""
        found = list(_SPACED_TOKEN.finditer(string))
        return Tokens(string, tuple(m.group() for m in found), tuple(m.span() for m in found))

    @staticmethod
    def join(tokens: Iterable[str]) -> "Tokens":
        """Keep the given tokens exactly, with one space between them in the string."""
        words = tuple(tokens)
        offsets, start = [], 0
        for word in words:
            offsets.append((start, start + len(word)))
            start += len(word) + 1
        return Tokens(" ".join(words), words, tuple(offsets))

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        return len(self.tokens)

    def chars(self, span: Span) -> Span:
        """The code points that a non-empty range of tokens covers."""
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]

    def phrase(self, span: Span) -> str:
        start, end = self.chars(span)
        return self.string[start:end]


@dataclass(frozen=True)
class Text(Tokens):
    """A parsed text, in the conventions of spaCy's English pipelines. Each sentence has a root."""

    lemmas: tuple[str, ...]
    """In lower case, with Treebank escapes undone."""
    tags: tuple[str, ...]
    """Penn Treebank tags."""
    classes: tuple[str, ...]
    """Universal word classes."""
    heads: tuple[int, ...]
    """Each token's parent, or ROOT."""
    relations: tuple[str, ...]
    brackets: tuple[tuple[int, int, str], ...] = ()
    """Phrase-level constituents (start, end, label), when the user gave a bracketed tree."""
    english: bool = True
    """If not, no English word list applies, and `tags` may follow any convention or be empty."""

    @property
    def is_parsed(self) -> bool:
        """Without a parse, each sentence hangs from its first token, by arcs that have no name."""
        return self.english or all(self.relations)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != ROOT:
                found[head].append(token)
        return tuple(map(tuple, found))

    @cached_property
    def subtrees(self) -> tuple[Span, ...]:
        """For each token, the smallest range that holds it and all its descendants."""
        heads = self.heads
        starts, ends = list(range(len(heads))), list(range(1, len(heads) + 1))
        # Taken in these orders, a token can stop at the first ancestor that already reaches it.
        for token, head in enumerate(heads):
            while head != ROOT and starts[head] > token:
                starts[head], head = token, heads[head]
        for token in reversed(range(len(heads))):
            head = heads[token]
            while head != ROOT and ends[head] <= token:
                ends[head], head = token + 1, heads[head]
        return tuple(zip(starts, ends, strict=True))

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        return tuple(self.subtrees[token] for token, head in enumerate(self.heads) if head == ROOT)

    def excerpt(self, span: Span) -> "Text":
        """A non-empty range of tokens as a text of its own. Arcs that leave it are cut."""
        (start, end), cut, origin = span, slice(*span), self.offsets[span[0]][0]
        return Text(
            self.phrase(span),
            self.tokens[cut],
            tuple((first - origin, last - origin) for first, last in self.offsets[cut]),
            self.lemmas[cut],
            self.tags[cut],
            self.classes[cut],
            tuple(head - start if start <= head < end else ROOT for head in self.heads[cut]),
            self.relations[cut],
            english=self.english,
        )

    def ancestors(self, token: int) -> list[int]:
        found = []
        while (token := self.heads[token]) != ROOT:
            found.append(token)
        return found

    def descendants(self, token: int) -> list[int]:
        found = list(self.children[token])
        for descendant in found:
            found.extend(self.children[descendant])
        return found
