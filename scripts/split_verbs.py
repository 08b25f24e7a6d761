"""Training pairs for gapped phrases, which the corpora have too few of.

A language model wrote and labelled `split_verbs.tsv`. A row's bracketed words are one edit, and its
other words link where they are equal. The last rows look like split verbs and are not.
"""

import csv
from dataclasses import replace
from pathlib import Path

from manli.formats import Record
from manli.model import GAPPED, Model
from manli.text import Tokens
from manli.training import Settings
from manli.training.fitting import Fold, fit

_ROWS = Path(__file__).with_suffix(".tsv")
FOR_GAPS = Settings(epochs=8, rate=0.1, margin=1, miss_cost=1.2, only=GAPPED, shards=1)


def marked_record(name: str, source: str, target: str) -> Record:
    sides = source.split(), target.split()
    rows, columns = ([k for k, word in enumerate(side) if word[0] == "["] for side in sides)
    links = {(i, j) for i in rows for j in columns}
    free = [j for j in range(len(sides[1])) if j not in columns]
    for i, word in enumerate(sides[0]):
        if partners := [j for j in free if sides[1][j] == word]:
            links.add((i, partners[0]))
            free.remove(partners[0])
    tokens = (Tokens.join(word.strip("[]") for word in side) for side in sides)
    return Record(name, *tokens, frozenset(links))


def split_verb_records(path: Path = _ROWS) -> list[Record]:
    """Each row in both directions."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [
        marked_record(f"split-verb-{number}{mark}", *texts)
        for number, row in enumerate(rows, 1)
        for mark, texts in (("", row), ("r", row[::-1]))
    ]


def with_gap_weights(model: Model, records: list[Record], *, pointer: bool = False) -> Model:
    """Learn the weights of gapped phrases alone, so that nothing changes without gaps."""
    slot, own = "pointer_scoring" if pointer else "scoring", model.scoring_for(pointer)
    start = {name: value for name, value in own.weights.items() if not name.startswith(GAPPED)}
    gapped = replace(model, **{slot: replace(own, weights=start, gaps=True)})
    trained = fit(gapped, [Fold([*records, *split_verb_records()])], FOR_GAPS, pointer=pointer)
    weights = trained.scoring_for(pointer).weights
    learnt = {name: value for name, value in weights.items() if name.startswith(GAPPED)}
    return replace(model, **{slot: replace(own, weights=start | learnt)})
