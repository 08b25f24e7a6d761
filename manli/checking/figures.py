"""Where a source states each fact of a claim, in whatever form."""

from collections.abc import Iterable, Iterator
from itertools import islice

from manli.checking.cells import named_fields
from manli.checking.queries import Query
from manli.checking.source import Source
from manli.facts import Fact, derivable, digits_agree, follows, read_facts, same
from manli.text import Span

_MOST_SEARCHED = 3_000
"""Statements in which a fact is looked for, when its evidence lacks it."""


class Figures:
    def __init__(self, source: Source, query: Query) -> None:
        self._source = source
        self.holders: list[int] = []
        """Statements that have a fact of the claim, and fields that the claim names."""
        self.restatements: list[tuple[Span, str]] = []
        """Facts of the claim as the source writes them, since a judge is poor at converting."""
        self.sums: list[str] = []
        """Those that the evidence's own facts add up to."""
        self._stated: set[Span] = set()
        near = list(dict.fromkeys([*query.retrieved.matching, *query.retrieved.evidence]))
        for fact in () if query.is_quoted else read_facts(query.assertion.excerpt.string):
            if not fact.vague and (
                self._find(fact, near)
                or self._derive(fact, near)
                or self._find(fact, self._others(near))
            ):
                self._stated.add(fact.chars)
        if self._stated:
            self.holders += named_fields(source, query, self.holders)

    def is_stated(self, fact: Fact) -> bool:
        return fact.chars in self._stated

    def _others(self, near: list[int]) -> list[int]:
        others = (number for number in self._source.distinct if number not in near)
        return list(islice(others, _MOST_SEARCHED))

    def _find(self, claimed: Fact, numbers: list[int]) -> bool:
        for agree in (same, follows, digits_agree):
            for number, stated in self._facts(numbers):
                if agree(stated, claimed):
                    self.holders.append(number)
                    is_other_form = claimed.text.lower() not in stated.text.lower()
                    is_whole = bool(stated.ends) == bool(claimed.ends)
                    if (
                        agree is not digits_agree
                        and is_other_form
                        and is_whole
                        and not stated.vague
                    ):
                        self.restatements.append((claimed.chars, stated.text))
                    return True
        return False

    def _derive(self, claimed: Fact, numbers: list[int]) -> bool:
        stated = list(dict.fromkeys(fact for _, fact in self._facts(numbers)))
        if is_derived := derivable(claimed, stated):
            self.sums.append(claimed.text)
        return is_derived

    def _facts(self, numbers: Iterable[int]) -> Iterator[tuple[int, Fact]]:
        return ((number, fact) for number in numbers for fact in self._source.facts(number))
