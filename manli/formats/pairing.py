"""Reading files side by side: two parallel files, or pairs and their links."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TypeVar

from manli.errors import InputError
from manli.formats.link_files import SENTENCE_NUMBER, has_no_texts
from manli.formats.links import with_blank_links, with_links
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, RowError, row_error, string_of, tokens_of
from manli.text import Text, Tokens

Item = TypeVar("Item")


def in_step(
    streams: Sequence[Iterable[Item]], names: Sequence[str], unit: str = "pairs"
) -> Iterator[tuple[Item, ...]]:
    """Like `zip`, but unequal lengths are an error that gives each."""
    counts = [0] * len(streams)
    for items in zip_longest(*streams):
        counts = [n + (item is not None) for n, item in zip(counts, items, strict=True)]
        if min(counts) == max(counts):
            yield items
    if min(counts) < max(counts):
        lengths = ", ".join(f"{name} has {n:,}" for name, n in zip(names, counts, strict=True))
        raise InputError(f"unequal numbers of {unit}: {lengths}")


def join_sides(source: RecordOrError, target: RecordOrError) -> RecordOrError:
    if isinstance(source, RowError) or isinstance(target, RowError):
        return source if isinstance(source, RowError) else target
    numbers = [int(side.id) for side in (source, target) if SENTENCE_NUMBER.fullmatch(side.id)]
    if len(set(numbers)) > 1 and not any(isinstance(s.source, Text) for s in (source, target)):
        error = InputError(f"sentence {target.id} stands beside {source.id} of {source.place}")
        return row_error(error, target.place, source.id)
    return replace(source, id=source.id or target.id, target=target.source)


def join_links(pair: RecordOrError, gold: RecordOrError, base: int | None) -> RecordOrError:
    """The pair with the links of `gold`. `base` is the number that their file counts from."""
    if isinstance(pair, RowError):
        return pair
    if isinstance(gold, RowError):
        gold.id = pair.id
        return gold
    try:
        if gold.links_blank:
            return with_blank_links(replace(pair, possible=frozenset()))
        if gold.sure is None:
            raise InputError("there are no links")
        if not has_no_texts(gold):
            pair = replace(
                pair,
                source=_as_split(pair.source, tokens_of(gold.source)),
                target=_as_split(pair.target, tokens_of(gold.target)),
            )
            check_same_tokens(gold, pair)
        return with_links(pair, gold.sure, gold.possible, base=base)
    except InputError as error:
        return row_error(error, gold.place, pair.id)


def _as_split(side: str | Tokens, gold: Tokens) -> str | Tokens:
    """The gold's tokens, for a raw text that differs from them only in its spaces."""
    same = "".join(string_of(side).split()) == "".join(gold.string.split())
    return gold if isinstance(side, str) and same else side


def check_same_tokens(record: Record, other: Record) -> None:
    """Links mean the same in both only if the tokens are the same, but for their spelling."""
    for role in ("source", "target"):
        here, there = (tokens_of(getattr(r, role)).tokens for r in (record, other))
        if len(here) != len(there):
            raise InputError(
                f"the {role} has {len(here)} tokens here and {len(there)} in {other.place}; "
                "the files must hold the same pairs, in the same order and tokens"
            )
        unlike = sum(a.casefold() != b.casefold() for a, b in zip(here, there, strict=True))
        if unlike > max(2, len(here) // 2):
            raise InputError(f"the {role} is another text than in {other.place}")
