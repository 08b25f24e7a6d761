"""Statements written out as the one string that a judge reads."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from manli.checking.statements import Statement


def written_out(statements: Sequence[Statement]) -> str:
    """They must be in the source's order. What several of them stand under is said once."""
    subjects = {each.subject for each in statements if each.subject}
    pieces: list[str] = []
    said: tuple[str, ...] = ()
    for (scope, subject, *_), run in groupby(statements, _setting):
        members = list(run)
        # Among several rows or records, each value names its own, or it could be taken for any.
        is_named = len(subjects) > 1 or bool(members[0].leaf.place.speaker)
        over = (*scope, subject) if subject and not is_named else scope
        shared = next((k for k, part in enumerate(over) if said[k : k + 1] != (part,)), len(over))
        opening = [part for part in over[shared:] if _closed(part) not in pieces[-1:]]
        is_list = members[0].leaf.node.kind == "item"
        if is_list and over and not opening and pieces and pieces[-1] == _closed(over[-1]):
            opening = [pieces.pop()]
        pieces += map(_closed, opening)
        if is_list and opening:
            pieces[-1] = pieces[-1].rstrip(".:") + ":"
        pieces += _sentences(members, subject if is_named else "", alone=len(statements) == 1)
        said = over
    return " ".join(pieces)


def _setting(statement: Statement) -> tuple[tuple[str, ...], str, tuple[str, ...], str]:
    return statement.scope, statement.subject, statement.keys[:-1], statement.leaf.node.kind


def _sentences(run: list[Statement], subject: str, alone: bool) -> Iterator[str]:
    if not run[0].is_field:
        words = [each.excerpt.string for each in run]
        if run[0].leaf.node.kind == "item":
            words = [w if w[-1] in ".!?:;," else f"{w};" for w in words[:-1]] + words[-1:]
            yield _closed(" ".join(words))
        else:
            yield (f"{subject}: " if subject else "") + " ".join(map(_closed, words))
        return
    fields = [
        (key, _listed(list(same_key)))
        for key, same_key in groupby(run, lambda each: "".join(each.keys[-1:]))
    ]
    if not alone:
        fields = [(key, value) for key, value in fields if value != run[0].subject]
    merged = [
        ": ".join(filter(None, [", ".join(key for key, _ in same_value), value]))
        for value, same_value in groupby(fields, lambda field: field[1])
    ]
    parent = "".join(run[0].keys[:-1])
    if subject:
        yield from (_closed(", ".join(filter(None, [subject, parent, each]))) for each in merged)
    elif parent and merged:
        yield _closed(f"{parent}: " + "; ".join(merged))
    else:
        yield from map(_closed, merged)


def _listed(statements: list[Statement]) -> str:
    """The sentences of one value follow each other, and the values of an array take commas."""
    values = groupby(statements, lambda each: each.leaf.node)
    return ", ".join(" ".join(each.excerpt.string for each in value) for _, value in values)


def _closed(words: str) -> str:
    return words if words.rstrip("\"')”’")[-1:] in ".!?:" else f"{words.rstrip(',;')}."
