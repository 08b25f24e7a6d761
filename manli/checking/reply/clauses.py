"""Cutting a sentence into the clauses that assert something and those that do not."""

from collections.abc import Iterator
from typing import NamedTuple

from manli.checking.reply.chatter import (
    Kind,
    is_aside,
    kind_of,
    may_follow_a_claim,
    may_open_chatter,
)
from manli.checking.reply.vocabulary import either, grammar
from manli.checking.reply.words import PREPOSITIONS, has_verb, literals, words_of
from manli.text import Span

_LINK = either("but and so because as since although though however yet while unfortunately")
_JOINT = grammar(
    rf"(?:(?:[,;:!] | ?[—–] ?| --? )(?:{_LINK},? )*| (?:(?:but|and|so|because|although|though"
    r"|as),? )+)"
)
_OPENING = grammar(r"(?:(?:and|but|so|although|though|while|since|as(?= (?:the|i) ))\b,? )*")
_SORRY_THAT = grammar(
    r"(?:i|we)(?:'m|'re| am| are) (?:\w+ )?(?:afraid|sorry|happy|glad|pleased)"
    r"(?: to (?:say|tell you|inform you|report|confirm|let you know))?(?: that)? (?!to |for "
    r"|about )"
)
_DEPENDENT = PREPOSITIONS - {"since", "as"} | {"if", "unless", "when", "once", "or", "then", "such"}
_MOST_JOINTS = 8
"""How many joints one stretch of chatter may hold. It keeps the search linear."""


class Clause(NamedTuple):
    span: Span
    kind: Kind | None
    """None for words that assert something."""


def clauses_of(sentence: str, question: str) -> list[Clause]:
    """In order. Neighbours that both assert something stay together."""
    parts = list(_parts(sentence))
    clauses: list[Clause] = []
    first = 0
    while first < len(parts):
        last, kind = _chatter_from(sentence, parts, first, question)
        span = parts[first][0], parts[last][1]
        follows_claim = bool(clauses) and not clauses[-1].kind
        if kind == "courtesy" and follows_claim and not may_follow_a_claim(sentence[slice(*span)]):
            kind = None
        if clauses and clauses[-1].kind == kind:
            span = clauses.pop().span[0], span[1]
        clauses.append(Clause(span, kind))
        first = last + 1
    if len(clauses) > 1 and any(_depends(sentence, clause) for clause in clauses):
        return [Clause((0, len(sentence)), None)]
    if clauses and clauses[-1].kind:
        clauses[-1] = Clause((clauses[-1].span[0], len(sentence)), clauses[-1].kind)
    elif clauses:
        start = clauses[-1].span[0] if len(clauses) > 1 else 0
        clauses[-1] = Clause((start, len(sentence)), None)
    return [piece for clause in clauses for piece in _without_regret(sentence, clause, question)]


def _parts(sentence: str) -> Iterator[Span]:
    start = _OPENING.match(sentence).end()  # type: ignore[union-attr]
    end = len(sentence)
    while end and not sentence[end - 1].isalnum() and sentence[end - 1] not in ")%$£€":
        end -= 1
    for joint in _JOINT.finditer(sentence, start, end):
        if start < joint.start():
            yield start, joint.start()
        start = joint.end()
    if start < end:
        yield start, end


def _chatter_from(
    sentence: str, parts: list[Span], first: int, question: str
) -> tuple[int, Kind | None]:
    """The last part of the longest stretch of chatter that starts at `first`, and its kind."""

    def part(k: int) -> str:
        return sentence[slice(*parts[k])] if k < len(parts) else ""

    main = first
    while main < min(len(parts) - 1, first + _MOST_JOINTS) and is_aside(part(main), part(main + 1)):
        main += 1
    if not may_open_chatter(part(main), sentence[parts[-1][1] :]):
        return first, None
    for last in reversed(range(main, min(main + _MOST_JOINTS, len(parts)))):
        start, end = parts[main][0], parts[last][1]
        ending = sentence[end:] if last == len(parts) - 1 else sentence[end]
        if kind := kind_of(sentence[start:end], question, ending):
            while is_aside(part(last + 1), part(main)) and not has_verb(words_of(part(last + 2))):
                last += 1
            return last, kind
    return first, None


def _depends(sentence: str, clause: Clause) -> bool:
    """Whether these words need the rest, as "To cancel" needs "please contact support"."""
    if clause.kind:
        return False
    start, end = clause.span
    said = words_of(sentence[start:end])
    if not said or said[0] not in _DEPENDENT or sentence[:start].rstrip().endswith((":", "!")):
        return False
    if start and literals(sentence[start:end]) and said[0] in ("about", "around", "on", "in", "at"):
        return False
    return not has_verb(words_of(sentence[start:end].partition(",")[2]))


def _without_regret(sentence: str, clause: Clause, question: str) -> list[Clause]:
    """ "I'm afraid the shop is closed" is a courtesy and then a clause of its own."""
    start, end = clause.span
    regret = None if clause.kind else _SORRY_THAT.match(sentence, start, end)
    if not regret:
        return [clause]
    rest = clauses_of(sentence[regret.end() : end], question)
    return [
        Clause((start, regret.end() - 1), "courtesy"),
        *(Clause((regret.end() + a, regret.end() + b), kind) for (a, b), kind in rest),
    ]
