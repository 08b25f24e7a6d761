"""The entailment corpora, with one spelling of their labels."""

import re
from pathlib import Path
from typing import NamedTuple

from manli.formats import read_records

RTE_TEST = "rte2_test.xml"
_LABELS = {"TRUE": "YES", "FALSE": "NO"}


class LabelledPair(NamedTuple):
    premise: str
    hypothesis: str
    label: str


def read_examples(path: Path) -> list[LabelledPair]:
    return [
        LabelledPair(str(record.source), str(record.target), _LABELS.get(label, label))
        for record in read_records(path)
        for label in [str(record.label)]
    ]


def without_overlap(training: list[LabelledPair], test: list[LabelledPair]) -> list[LabelledPair]:
    """Drop the test's pairs, whatever their case, punctuation and order."""

    def key(example: LabelledPair) -> frozenset[str]:
        return frozenset(re.sub(r"\W", "", text.lower()) for text in example[:2])

    taken = set(map(key, test))
    return [example for example in training if key(example) not in taken]
