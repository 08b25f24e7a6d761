"""Which sentences of two documents belong together: the equal ones first, and then the rest."""

from collections.abc import Mapping, Sequence

from manli.differences.equal import without_layout
from manli.differences.match import Match
from manli.differences.settling import equal_pairs, settled_pairs

__all__ = ["Match", "match_keys", "match_sentences"]


def match_sentences(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """In the order of `old`. A sentence that is in no match was deleted or added."""
    return match_keys(list(map(without_layout, old)), list(map(without_layout, new)))


def match_keys(
    old: Sequence[str],
    new: Sequence[str],
    known: Mapping[int, int] | None = None,
    *,
    joins: bool = True,
) -> list[Match]:
    """The same, for texts without their layout. Without `joins`, each match is one to one.

    The `known` pairs are matches whatever their texts.
    """
    if known:
        old, new = list(old), list(new)
        for i, j in known.items():
            # No text without its layout starts with a line break.
            old[i] = new[j] = f"\n{i}"
    settled = settled_pairs(old, new) | dict(known or {})
    matches = [Match.of(i, j) for i, j in settled.items()]
    if len(settled) < min(len(old), len(new)):
        # The solver's libraries take longer to load than equal documents take to compare.
        from manli.differences.match_program import best_matches

        matches += best_matches(old, new, settled, joins=joins)
        matches += _left_over(old, new, matches)
    return sorted(matches)


def _left_over(old: Sequence[str], new: Sequence[str], matches: list[Match]) -> list[Match]:
    """The program weighs only the nearest few copies of a sentence, and there may be more."""
    free = [
        sorted(set(range(len(texts))).difference(*(range(*match[side]) for match in matches)))
        for side, texts in enumerate((old, new))
    ]
    pairs = equal_pairs([old[i] for i in free[0]], [new[j] for j in free[1]], {})
    return [Match.of(free[0][a], free[1][b]) for a, b in pairs.items()]
