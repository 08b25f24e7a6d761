"""Whether the references in a text followed their clauses to new numbers."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from manli.differences.clauses import Clause, parts_of, written
from manli.differences.versions import Sentence, Version
from manli.text import Span

_ANY_CLAUSE = "clause|section|paragraph|para|article|art|item|step|rule|point|chapter|part|sec|cl"
_OWN_SERIES = "table|figure|fig|annex|appendi|exhibit|schedule|listing"
_NUMBER = (
    r"(?:(?:\d{1,3}(?:\.\d{1,3})*[a-z]?|[IVX]{1,6}|[A-Z](?:\.\d{1,3})*)(?![\w%]|[.,]\d)"
    r"|\(\w{1,4}\))(?:\(\w{1,4}\))*"
)
_NUMBERS = re.compile(rf"(?<![\w.]){_NUMBER}")
_REFERENCE = re.compile(
    rf"(?:\b(?i:(?:sub-?)?(?P<word>{_ANY_CLAUSE}|{_OWN_SERIES})(?:s|es|x|xes|ces)?)"
    r"(?:(?<=[cglsta])\.)?\s+|§§?\s*)"
    rf"(?P<numbers>{_NUMBER}(?:(?:,?\s+(?:and/or|and|or|to|through)\s+|,\s+|\s?[-–]\s?){_NUMBER})*)"
    r"(?=(?:\s+of\s+(?:the\s+)?(?P<other>[A-Z]\w+(?:\s+[A-Z]\w+)?))?)"
)
_OWN_NAME = re.compile(r"\b[Tt]h(?:is|ese)\s+(\w+)")
_NEAREST = 50
_OWN_WORDS = 1_000
"""A clause's own words count so many times as much as those below it, in finding it again."""


class _Reference(NamedTuple):
    word: str
    span: Span
    parts: tuple[str, ...]


class Followed(NamedTuple):
    """A number in each of two texts, which point at the same clause."""

    old: Span
    new: Span


class References:
    def __init__(
        self,
        old: Version,
        pairs: Iterable[tuple[Sentence, Sentence]],
        renumbered: set[Clause],
    ) -> None:
        """`pairs` are matched sentences, and the `renumbered` clauses are the old version's."""
        self._successors, found = _successors(pairs)
        lost = renumbered | (set(old.clauses) - found)
        self._disturbed = {clause for clause in old.clauses if not lost.isdisjoint(clause.chain())}
        self._disturbed |= {
            clause
            for clause, successor in self._successors.items()
            if successor.address != clause.address
            and (not clause.label or successor.parent is not self._successor(clause.parent))
        }
        self._ending: dict[tuple[str, ...], list[Clause]] = defaultdict(list)
        for clause in old.clauses:
            for start in range(len(clause.address)):
                self._ending[clause.address[start:]].append(clause)
        names = _OWN_NAME.findall(old.document.prose) if self._disturbed else ()
        self._own_names = {name.lower() for name in names}

    def check(self, sentence: Sentence, old: str, new: str) -> tuple[list[Followed], list[str]]:
        """Those of the old text that followed, and a note on each that now points elsewhere."""
        followed: list[Followed] = []
        notes = []
        before = list(self._references(old)) if self._disturbed else []
        after = list(self._references(new)) if before else []
        for k, reference in enumerate(before):
            clause = self._target(reference, sentence)
            if clause is None or clause not in self._disturbed:
                continue
            right = self._right_number(reference, clause)
            if right == reference.parts:
                continue
            rivals = [after[k]] if len(after) == len(before) else after
            used = {each.new for each in followed}
            rivals = [each for each in rivals if each.span not in used]
            if twin := next((each for each in rivals if each.parts == right), None):
                followed.append(Followed(reference.span, twin.span))
            elif len(after) == len(before) or any(r.parts == reference.parts for r in rivals):
                name = f"{reference.word} {old[slice(*reference.span)]}"
                fate = f"is now {written(right)}" if right else "is gone"
                notes.append(f"what was {name} {fate}")
        return followed, notes

    def _successor(self, clause: Clause | None) -> Clause | None:
        return self._successors.get(clause) if clause else None

    def _references(self, text: str) -> Iterator[_Reference]:
        for match in _REFERENCE.finditer(text):
            # "Section 5 of the Companies Act" is not ours, unless we say "this Act" too.
            if match["other"] and self._own_names.isdisjoint(match["other"].lower().split()):
                continue
            word = (match["word"] or "section").lower().replace("appendi", "appendix")
            for number in _NUMBERS.finditer(text, *match.span("numbers")):
                yield _Reference(word, number.span(), parts_of(number[0]))

    def _target(self, reference: _Reference, sentence: Sentence) -> Clause | None:
        """Several lists may have an item 2. Headings come first, and then what is near."""
        clauses, at = self._ending.get(reference.parts, []), sentence.span[0]
        middle = bisect_left(clauses, at, key=lambda clause: clause.leaf.span[0])
        own_series = bool(re.match(_OWN_SERIES, reference.word))
        around = sentence.clause.chain() if sentence.clause else []
        is_local = not reference.parts[0].isdigit() or reference.word in ("item", "step", "point")

        def is_named(clause: Clause) -> bool:
            return clause.word[:3].replace("§", "sec") == reference.word[:3]

        def rank(clause: Clause) -> tuple[int, ...]:
            shared = len(clause.parent.chain()) if clause.parent and clause.parent in around else 0
            is_whole, is_heading = (
                clause.address == reference.parts,
                clause.leaf.node.kind == "heading",
            )
            likely = (shared, not is_heading) if is_local else (is_whole, is_heading, shared)
            return is_named(clause), *likely, -abs(clause.leaf.span[0] - at)

        def fits(clause: Clause) -> bool:
            if is_named(clause):
                return True
            if own_series or re.match(_OWN_SERIES, clause.word):
                return False
            # A spare "part 2", or "item 2" of an order, is not the second of some list.
            if reference.word in ("part", "chapter"):
                return clause.leaf.node.kind == "heading"
            return not (sentence.cells and reference.word in ("item", "point"))

        fitting = filter(fits, clauses[max(middle - _NEAREST, 0) : middle + _NEAREST])
        return max(fitting, key=rank, default=None)

    def _right_number(self, reference: _Reference, clause: Clause) -> tuple[str, ...] | None:
        if not (successor := self._successors.get(clause)):
            return None
        is_whole = reference.parts == clause.address
        return successor.address if is_whole else successor.address[-len(reference.parts) :]


def _successors(
    pairs: Iterable[tuple[Sentence, Sentence]],
) -> tuple[dict[Clause, Clause], set[Clause]]:
    """The new clause that has the most of each old one; and the old ones whose own words stay."""
    votes: Counter[tuple[Clause, Clause]] = Counter()
    found = set()
    for old, new in pairs:
        if old.clause and old.clause.leaf is old.leaf:
            found.add(old.clause)
        if old.clause and new.clause:
            own = old.clause.leaf is old.leaf and new.clause.leaf is new.leaf
            votes[old.clause, new.clause] += len(old.key) * _OWN_WORDS * own
            for both in zip(old.clause.chain(), new.clause.chain(), strict=False):
                votes[both] += len(old.key)
    successors: dict[Clause, Clause] = {}
    taken = set()
    for (before, after), _ in votes.most_common():
        if before not in successors and after not in taken:
            successors[before] = after
            taken.add(after)
    return successors, found
