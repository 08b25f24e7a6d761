"""Labelled claims that the network has never seen, each with its signals.

They come from a quarter of the sources of the training corpora, from sentences of those sources
altered by program, and from RTE1 test and RTE2 development.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from claim_examples import LabelledText, indexed, labelled_texts, marked, synthetic_examples

from manli.formats import read_records
from manli.rte import Checker
from manli.rte.claims import AlignedClaim, aligned_claims
from manli.rte.signals import claim_signals, word_signals


class LabelledClaim(NamedTuple):
    corpus: str
    group: int
    text: int
    """The number of the text that it is a sentence of."""
    supported: bool
    is_short: bool
    has_reliable_clash: bool
    signals: dict[str, float]
    words: dict[str, np.ndarray]
    at_fault: np.ndarray | None
    """For each token, if that is known."""
    sizes: np.ndarray
    """Each token's characters."""
    is_repeat: bool
    """Whether an earlier text had the same claim, as a summary and its correction do."""


def held_out_texts(data: Path) -> Iterator[LabelledText]:
    texts = [item for item in labelled_texts(data) if item.held_out]
    yield from texts
    sources = {item.group: item.source for item in texts}
    for each in synthetic_examples(data, held_out=True):
        if each["corpus"] != "altered-lacking":
            spans = each["unsupported"]
            for source in (each["premise"], sources[each["group"]]):
                yield LabelledText("altered", source, each["hypothesis"], not spans, spans)
    for name in ("rte1_test.xml", "rte2_dev.xml"):
        for record in read_records(data / "rte" / name):
            entailed = record.label in ("YES", "TRUE")
            texts = str(record.source), str(record.target)
            yield LabelledText(name[:4], *texts, entailed, () if entailed else None)


def labelled_claims(texts: Iterable[LabelledText], checker: Checker) -> Iterator[LabelledClaim]:
    """All but the claims that quote their source, which need no estimate."""
    judgements = {}
    for number, item in enumerate(texts):
        claims = list(aligned_claims(indexed(item.source), item.text, checker.aligner))
        if item.unsupported is None and len(claims) > 1:
            continue
        for aligned in claims:
            if not isinstance(aligned, AlignedClaim) or aligned.is_quoted:
                continue
            key = aligned.with_context.source.string, aligned.claim.string, aligned.source.is_short
            if not (is_repeat := key in judgements):
                judgements[key] = checker.network(aligned.with_context)
            at_fault = _at_fault(aligned, item)
            yield LabelledClaim(
                item.corpus,
                item.group,
                number,
                at_fault is not None and not at_fault.any(),
                aligned.source.is_short,
                bool(aligned.reliable_clashes),
                claim_signals(aligned, judgements[key]),
                word_signals(aligned, judgements[key]),
                at_fault,
                np.array([len(token) for token in aligned.pair.hypothesis.text.tokens]),
                is_repeat,
            )


def _at_fault(aligned: AlignedClaim, item: LabelledText) -> np.ndarray | None:
    if item.unsupported is None:
        return None
    spans, offsets = marked(aligned.claim, item.unsupported), aligned.pair.hypothesis.text.offsets
    return np.array([any(a < end and start < b for a, b in spans) for start, end in offsets])
