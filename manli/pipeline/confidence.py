"""Each edit's confidence: a logistic function of its gain, its rivals and its link scores."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from manli.core.columns import FeatureBlock
from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.decoders.problem import Problem
from manli.text import tokens_in

STATED_INPUTS = ("stated", "stated log-odds")
INPUTS = (
    "bias", "gain", "gain (compressed)", "rival", "size", "equal", "link score", *STATED_INPUTS,
)  # fmt: skip
_STATED = "log-odds"
"""A feature whose name ends so states its own belief in an edit, which replaces the other inputs.

Gains and link scores say little about a long paraphrase.
"""


def are_equal(pair: Pair, match: PhrasePair) -> bool:
    """Whether it is an EQ edit: the same lemmas, or the same words however they were tagged."""
    source, target = pair.source, pair.target
    rows, columns = tokens_in(match[0]), tokens_in(match[1])
    if len(rows) != len(columns):
        return False
    for i, j in zip(rows, columns, strict=True):
        is_same_lemma = source.lemmas[i] == target.lemmas[j]
        if not is_same_lemma and source.tokens[i].casefold() != target.tokens[j].casefold():
            return False
    return True


def confidence_inputs(
    problem: Problem,
    matches: np.ndarray,
    link_scores: np.ndarray | None,
    blocks: Iterable[FeatureBlock] = (),
) -> np.ndarray:
    """(matches, INPUTS) for the ascending matches of one alignment."""
    if not len(matches):
        return np.zeros((0, len(INPUTS)))
    candidates = problem.candidates
    links, link_owners = candidates.links_of(matches)
    tokens, token_owners = candidates.covered_tokens(matches)
    areas, sizes = np.bincount(link_owners), np.bincount(token_owners)
    others = problem.gains.take(candidates.singles).reshape(candidates.pair.shape)
    others.put(links, 0)
    by_token = np.concatenate([others.max(axis=1, initial=0), others.max(axis=0, initial=0)])
    rivals = np.maximum.reduceat(by_token[tokens], sizes.cumsum() - sizes)
    gains = 2 * problem.gains[matches] / sizes
    chances = np.full(len(matches), 0.5)
    if link_scores is not None:
        chances = np.bincount(link_owners, link_scores.take(links)) / areas
    columns = [
        np.ones(len(matches)),
        gains,
        np.arcsinh(gains),
        rivals / (abs(gains) + rivals + 1e-9),
        np.log(areas),
        [are_equal(candidates.pair, match) for match in candidates.parts_of(matches)],
        np.log((chances + 1e-3) / (1 - chances + 1e-3)),
    ]
    stated = _stated(blocks, matches)
    table = np.array([*columns, stated != 0, stated]).T
    table[stated != 0, 1:-2] = 0
    return table


def _stated(blocks: Iterable[FeatureBlock], matches: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(matches))
    for block in blocks:
        if places := _stating(tuple(block.names)):
            sums += [block.total(match)[places].sum() for match in matches[:, None]]
    return sums


@lru_cache(maxsize=256)
def _stating(names: tuple[str, ...]) -> list[int]:
    return [place for place, name in enumerate(names) if name.endswith(_STATED)]


def confidences(inputs: np.ndarray, calibration: Mapping[str, float]) -> np.ndarray:
    logits = (inputs * [calibration.get(name, 0.0) for name in INPUTS]).sum(axis=1)
    return 0.5 + 0.5 * np.tanh(logits / 2)
