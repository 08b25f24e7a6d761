"""Spans written as one tag for each token, in the schemes BIO, IOB1, BILOU and BIOES."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from manli.alignment import LabelledSpan

Scheme = Literal["BIO", "IOB1", "BILOU", "BIOES"]

TAG = re.compile(r"O|([BILUES])(?:-(.+))?")
TAG_ADVICE = "tags are O, or B-, I-, L-, U-, E- or S- and a label"

_LAST_AND_ONLY = {"BIO": "IB", "IOB1": "II", "BILOU": "LU", "BIOES": "ES"}


def spans_of(tags: Sequence[str]) -> list[LabelledSpan]:
    """From valid tags in any scheme. A tag that continues nothing starts a span."""
    spans: list[LabelledSpan] = []
    for token, tag in enumerate(tags):
        continues = tag[0] in "ILE" and token > 0 and tags[token - 1][0] in "BI"
        if continues and spans[-1].label == tag[2:]:
            spans[-1] = spans[-1]._replace(end=token + 1)
        elif tag != "O":
            spans.append(LabelledSpan(token, token + 1, tag[2:]))
    return spans


def tags_of(spans: Iterable[LabelledSpan], size: int, scheme: Scheme) -> list[str]:
    """For spans that do not overlap."""
    tags = ["O"] * size
    last, only = tuple(_LAST_AND_ONLY[scheme])
    for start, end, label in sorted(spans):
        positions = ["B", *"I" * (end - start - 2), last] if end - start > 1 else [only]
        if scheme == "IOB1":
            positions[0] = "B" if _follows_its_like(tags, start, label) else "I"
        tags[start:end] = [f"{position}-{label}" if label else position for position in positions]
    return tags


def scheme_of(sentences: Iterable[Sequence[str]]) -> Scheme | None:
    """The scheme of these sentences' tags, or None if they hold no span."""
    positions: set[str] = set()
    openings = []
    for tags in sentences:
        positions.update(tag[0] for tag in tags)
        for start, _, label in spans_of(tags):
            if not _follows_its_like(tags, start, label):
                openings.append(tags[start][0])
    if positions & {"L", "U"}:
        return "BILOU"
    if positions & {"E", "S"}:
        return "BIOES"
    if not openings:
        return None
    # By the majority, since a file in BIO often has a stray I-.
    return "IOB1" if openings.count("I") > openings.count("B") else "BIO"


def _follows_its_like(tags: Sequence[str], token: int, label: str) -> bool:
    return token > 0 and tags[token - 1] != "O" and tags[token - 1][2:] == label
