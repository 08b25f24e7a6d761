"""Cutting a run of characters without white space into tokens, by spaCy's rules for English."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache


class Splitter:
    """A special case, such as "can't", has its tokens listed. The rest is cut by `patterns`.

    `special_runs` are the pieces into which the patterns would cut a special case, as ":)" is cut
    when it ends a word. They are put right afterwards.
    """

    def __init__(
        self,
        patterns: Mapping[str, str],
        special_cases: Mapping[str, Sequence[str]],
        special_runs: Iterable[Sequence[str]],
    ) -> None:
        # Compiling them all takes as long as several alignments, and most words need none.
        self._pattern = cache(lambda name: re.compile(patterns[name]))
        self._cases = special_cases
        self._runs: dict[str, list[list[str]]] = {}
        for run in special_runs:
            self._runs.setdefault(run[0], []).append(list(run))

    def split(self, chunk: str) -> list[str]:
        before, middle, after = self._peeled(chunk)
        tokens = [*before, *self._inner_tokens(middle), *reversed(after)]
        for start, end in sorted(self._runs_in(tokens), reverse=True):
            tokens[start:end] = self._cases["".join(tokens[start:end])]
        return tokens

    def has_marks(self, chunk: str) -> bool:
        names = ("prefix_search", "suffix_search", "infix_finditer")
        return any(self._pattern(name).search(chunk) for name in names)

    def _peeled(self, rest: str) -> tuple[list[str], str, list[str]]:
        """The prefixes, what is left, and the suffixes from the outside in."""
        before: list[str] = []
        after: list[str] = []
        while rest and rest not in self._cases and not _is_letters(rest):
            prefix = self._affix("prefix_search", rest)
            inner = rest[len(prefix) :]
            if prefix and inner in self._cases:
                return [*before, prefix], inner, after
            suffix = self._affix("suffix_search", inner)
            if suffix and rest.removesuffix(suffix) in self._cases:
                return before, rest.removesuffix(suffix), [*after, suffix]
            if not prefix and not suffix:
                break
            before += filter(None, [prefix])
            after += filter(None, [suffix])
            rest = inner.removesuffix(suffix)
        return before, rest, after

    def _affix(self, name: str, string: str) -> str:
        match = self._pattern(name).search(string)
        return match[0] if match else ""

    def _inner_tokens(self, string: str) -> Iterable[str]:
        if string in self._cases:
            return self._cases[string]
        if _is_letters(string) or ("." in string and self._pattern("url_match").match(string)):
            return [string]
        cuts = [0]
        for infix in self._pattern("infix_finditer").finditer(string) if string else ():
            if infix.start():
                cuts += infix.span()
        return filter(None, map(string.__getitem__, map(slice, cuts, [*cuts[1:], None])))

    def _runs_in(self, tokens: list[str]) -> Iterator[tuple[int, int]]:
        """Where runs overlap, the longest wins, and then the first."""
        found = [
            (start, start + len(run))
            for start, token in enumerate(tokens)
            for run in self._runs.get(token, ())
            if tokens[start : start + len(run)] == run
        ]
        seen: set[int] = set()
        for start, end in sorted(found, key=lambda span: (span[0] - span[1], span[0])):
            if start not in seen and end - 1 not in seen:
                yield start, end
            seen.update(range(start, end))


def _is_letters(string: str) -> bool:
    return string.isascii() and string.isalpha()
