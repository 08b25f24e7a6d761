"""Where a source states each fact of a claim, in whatever form."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from manli.checking.cells import named_fields
from manli.checking.queries import Query
from manli.checking.source import Source
from manli.checking.terms import is_content, stems
from manli.facts import Fact, derivable, digits_agree, follows, read_facts, same
from manli.text import Span

_NAMES_A_PASSAGE = re.compile(r"(?i)\b(?:passage|document)s? (?:\d+,? (?:and |or )?)*$")
_MOST_SEARCHED = 3_000
"""Statements in which a fact is looked for, when its evidence lacks it."""


class Figures:
    def __init__(self, source: Source, query: Query) -> None:
        self._source = source
        self.holders: list[int] = []
        """Statements that have a fact of the claim, and fields that the claim names."""
        self.restatements: list[tuple[Span, str]] = []
        """Facts of the claim as the source writes them, since a judge is poor at converting."""
        self.derived: list[str] = []
        """Those that are worked out from the evidence's own facts."""
        self.workings: list[str] = []
        """Sentences that tell a judge the results, since it does no arithmetic."""
        self._stated: set[Span] = set()
        near = list(dict.fromkeys([*query.retrieved.matching, *query.retrieved.evidence]))
        own = query.assertion.excerpt.string
        claimed = () if query.is_quoted else read_facts(own)
        for fact in claimed:
            if not fact.vague and (
                _NAMES_A_PASSAGE.search(own, 0, fact.chars[0])
                or self._find(fact, near)
                or self._derive(fact, near)
                or (not query.is_pinned and self._find(fact, self._others(near)))
                or self._is_in_parts(fact)
                or any(same(asked, fact) for asked in read_facts(query.question))
            ):
                self._stated.add(fact.chars)
        if claimed:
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

    def _is_in_parts(self, fact: Fact) -> bool:
        """A date may join a month of one sentence to the year of another, for a judge to weigh."""
        parts = stems(fact.text)
        is_joined = fact.kind == "date" and any(part[0].isalpha() for part in parts) and parts[1:]
        return bool(is_joined) and all(self._source.holders(p) for p in parts if is_content(p))

    def _derive(self, claimed: Fact, numbers: list[int]) -> bool:
        stated = list(dict.fromkeys(fact for _, fact in self._facts(numbers)))
        if not derivable(claimed, stated):
            return False
        self.derived.append(claimed.text)
        pairs = (pair for pair in combinations(stated, 2) if derivable(claimed, list(pair)))
        if not claimed.ends and (pair := next(pairs, None)):
            one, other = (fact.text for fact in pair)
            if _is_sum(claimed, pair):
                self.restatements.append((claimed.chars, f"{one} plus {other}"))
            else:
                self.workings.append(f"{one} and {other} differ by {claimed.text}.")
        return True

    def _facts(self, numbers: Iterable[int]) -> Iterator[tuple[int, Fact]]:
        return ((number, fact) for number in numbers for fact in self._source.facts(number))


def _is_sum(claimed: Fact, parts: tuple[Fact, Fact]) -> bool:
    total, *terms = (getattr(next(iter(f.values), None), "number", None) for f in (claimed, *parts))
    return total is not None and None not in terms and total == sum(terms)  # type: ignore[arg-type]
