"""Which columns of a table, or keys of an object, hold what."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from manli.errors import InputError
from manli.formats.options import ReadOptions
from manli.formats.rows import excerpt

Key = TypeVar("Key")

# The more telling names come first: beside them, "source" is a provenance and "target" a label.
_TEXTS = (
    "premise hypothesis, sentence1 sentence2, sentencea sentenceb, 1string 2string, "
    "text hypothesis, question1 question2, text1 text2, texta textb, sent1 sent2, "
    "sourcetext targettext, sourcesentence targetsentence, source target, src tgt, src trg, "
    "sourcetokens targettokens, s1 s2, t h, question sentence, original paraphrase, "
    "original simplified, complex simple, reference hypothesis, reference candidate, "
    "document summary, article summary, text summary, evidence claim, doc claim, "
    "context hypothesis"
)
_TEXT_PAIRS = [tuple(pair.split()) for pair in _TEXTS.split(",")]
PASSAGE_LISTS = (
    *("retrievedcontexts", "retrievalcontext", "contexts", "passages", "sourcedocuments"),
    *("documents", "docs", "chunks", "sources", "referencecontexts"),
)
"""Names for the passages that a model was given, the likeliest to be meant first."""
_PREMISES = ("premise", "context", "document", "doc", "evidence", "knowledge", "article", "source")
_REPLIES = (
    *("hypothesis", "response", "actualoutput", "answer", "output", "reply", "completion"),
    *("claim", "summary"),
)
_ANSWER_PAIRS: list[tuple[str, ...]] = list(product((*PASSAGE_LISTS, *_PREMISES), _REPLIES))
_OTHERS = {
    "id": ("id", "pairid", "idx", "uid", "guid", "index"),
    "label": (
        *("goldlabel", "label", "entailmentjudgment", "entailmentlabel", "entailment"),
        *("quality", "isduplicate", "labels", "isparaphrase", "gold", "class", "judgment"),
        *("score", "goldscore", "similarity", "similarityscore", "relatednessscore", "consistency"),
    ),
    "sure": ("links", "surealign", "surelinks", "alignment", "alignments", "sure"),
    "possible": ("possiblelinks", "possiblealign", "possible"),
}


class ColumnPositions(NamedTuple):
    """Positions counted from 0."""

    source: int
    target: int
    id: int | None = None
    label: int | None = None
    sure: int | None = None
    possible: int | None = None


def plain_name(name: str) -> str:
    """A name without what differs between spellings of it: case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def chosen(options: ReadOptions) -> dict[str, str]:
    """The columns that the user named, by role."""
    named = {
        "source": options.source_column,
        "target": options.target_column,
        "id": options.id_column,
        "label": options.label_column,
        "sure": options.links_column,
    }
    return {role: str(name) for role, name in named.items() if name is not None}


def text_pairs(names: Sequence[str], for_checking: bool = False) -> list[tuple[str, ...]]:
    """The usual pairs of names for the two texts that are among `names`."""
    plain = set(map(plain_name, names))
    pairs = [pair for pair in _TEXT_PAIRS if plain.issuperset(pair)]
    if not for_checking or pairs[:1] == _TEXT_PAIRS[:1]:
        return pairs
    answers = [
        pair
        for pair in _ANSWER_PAIRS
        if plain.issuperset(pair) and (pair[0] in PASSAGE_LISTS or not pairs)
    ]
    # Beside a list of passages, "reference" and "source" are no premise.
    return answers[:1] or pairs


def chosen_by_name(options: ReadOptions) -> bool:
    return any(not name.isdecimal() for name in chosen(options).values())


def names_texts(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether these are the names of columns, with the two texts among them."""
    given = [name for name in (options.source_column, options.target_column) if name is not None]
    by_name = [name for name in map(str, given) if not name.isdecimal()]
    if by_name:
        return all(_positions(names, name) for name in by_name)
    return bool(text_pairs(names, options.for_checking))


def find_columns(names: Sequence[str], options: ReadOptions) -> ColumnPositions:
    found = {role: position_of(names, name) for role, name in chosen(options).items()}
    free = ["" if position in found.values() else name for position, name in enumerate(names)]
    for side, role in enumerate(("source", "target")):
        if role not in found:
            pairs = text_pairs(names, options.for_checking)
            if not pairs and found.keys() & {"source", "target"}:
                pairs = _TEXT_PAIRS + (_ANSWER_PAIRS if options.for_checking else [])
            name = next((pair[side] for pair in pairs if _positions(free, pair[side])), None)
            if name is None:
                raise InputError(
                    f"cannot tell which of {listed(names)} are the two texts; "
                    "give --source-column and --target-column"
                )
            found[role] = position_of(free, name)
    return ColumnPositions(**other_columns(free) | found)


def other_columns(names: Sequence[str]) -> dict[str, int]:
    """Where the usual names put the id, the label and the links."""
    if "edits" in names or "sureAlign" in names:
        # In our own output and in Jacana's, the score is the alignment's.
        names = ["" if name == "score" else name for name in names]
    places = {
        role: [place for name in usual for place in _positions(names, name)]
        for role, usual in _OTHERS.items()
    }
    return {role: found[0] for role, found in places.items() if found}


def text_keys(keys: Sequence[Key]) -> tuple[Key, Key]:
    """Which columns of a data frame, or keys of a dict, hold the source and the target."""
    names = [str(key) for key in keys]
    if text_pairs(names):
        found = find_columns(names, ReadOptions())
        return keys[found.source], keys[found.target]
    others = {name for usual in _OTHERS.values() for name in usual}
    rest = [key for key in keys if plain_name(str(key)) not in others]
    if len(rest) != 2:
        raise InputError(
            f"cannot tell which of {listed(names)} are the two texts; "
            "name them 'source' and 'target'"
        )
    return rest[0], rest[1]


def position_of(names: Sequence[str], name: str) -> int:
    places = _positions(names, name)
    if name.isdecimal() and not places and 1 <= int(name) <= len(names):
        return int(name) - 1
    if not places:
        raise InputError(f"there is no column or key {name!r}; choose from {listed(names)}")
    if len(places) > 1:
        raise InputError(f"two columns or keys are named {name!r}; choose one by its position")
    return places[0]


def listed(names: Sequence[str]) -> str:
    shown = [excerpt(name) for name in names[:12]]
    return ", ".join(shown) + (", ..." if len(names) > 12 else "") or "no columns"


def _positions(names: Sequence[str], name: str) -> list[int]:
    exact = [k for k, other in enumerate(names) if other == name]
    plain = plain_name(name)
    return exact or [k for k, other in enumerate(names) if plain and plain_name(other) == plain]
