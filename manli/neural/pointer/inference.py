"""A trained pointer: from a pair to scored chunk pairs, votes and proposals."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from zipfile import BadZipFile

import numpy as np

from manli._util.blas import one_thread
from manli.core.pair import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError
from manli.neural.pointer import voting
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import pooled
from manli.neural.pointer.feeds import PointerInputs, sigmoid
from manli.neural.pointer.network import PointerNetwork
from manli.neural.scorer import LinkScorer
from manli.neural.sentences import SentenceEncoder

PART = "pointer"
WEIGHTS_FILE = "pointer.npz"

_LEAST_SCORE = 0.03
_LEAST_RELATED = 0.5
_PARTNERS = 2
_SHARPNESS = 100


@dataclass(frozen=True)
class PointerScores:
    """What the pointer makes of one pair. Scores are from 0 to 1."""

    tokens: np.ndarray
    """(source tokens + target tokens, 2): having a link, and lying in a phrase pair."""
    source: Chunks
    target: Chunks
    scores: np.ndarray
    """(source, target): how well each of these chunk pairs is expected to match a gold one."""
    related: float
    """That the texts have anything to align. The other scores suppose that they do."""

    @property
    def abstains(self) -> bool:
        return self.related < _LEAST_RELATED

    def elect(self, base: float) -> np.ndarray:
        """(source tokens, target tokens): the links that voting alone makes."""
        # A token takes k links only if their votes are nearly equal, so one pair must stand out.
        sharpened = (self.scores / (self.scores.max() + 1e-9)) ** _SHARPNESS
        links = voting.elected(voting.votes(self.source, self.target, sharpened, base))
        return links & (self.tokens[: len(links), :1] > 0.5) & (not self.abstains)

    @cached_property
    def voted(self) -> np.ndarray:
        return self.elect(voting.FLAT)

    @cached_property
    def proposals(self) -> tuple[np.ndarray, np.ndarray]:
        """(boxes, 4) and their scores: each chunk's best partners, and the voted groups."""
        kept = np.zeros(self.scores.shape, dtype=bool)
        for axis in (0, 1):
            best = np.argsort(-self.scores, axis=axis, kind="stable")
            np.put_along_axis(
                kept, best.take(range(min(_PARTNERS, best.shape[axis])), axis), True, axis
            )
        rows, columns = np.nonzero(kept & (self.scores >= _LEAST_SCORE) & (not self.abstains))
        source, target = self.source[rows], self.target[columns]
        boxes = np.array([source.starts, source.ends, target.starts, target.ends]).T
        found = dict(zip(map(tuple, boxes.tolist()), self.scores[rows, columns], strict=True))
        for down, across in voting.link_groups(self.voted):
            found.setdefault((down[0], down[-1] + 1, across[0], across[-1] + 1), 0.0)
        boxes = np.array(list(found), dtype=np.intp).reshape(-1, 4)
        phrases = boxes @ (-1, 1, -1, 1) > 2
        return boxes[phrases], np.array(list(found.values()))[phrases]


class PairReader:
    """Runs the two networks whose outputs the pointer reads."""

    def __init__(self, resources: Resources) -> None:
        self._scorer = LinkScorer.from_resources(resources)
        self._sentences = SentenceEncoder(resources.encoder, resources.gpu)

    def __call__(self, pair: Pair) -> PointerInputs:
        # A model without link features, such as classic, has a scorer for the pointer alone.
        logits = pair.link_logits
        if logits is None:
            (logits,) = self._scorer.link_logits([pair])
        words = self._sentences(pair.source), self._sentences(pair.target)
        with one_thread():
            return PointerInputs.of(pair, logits, words)


class Pointer:
    def __init__(self, resources: Resources) -> None:
        if PART not in resources.parts:
            raise ModelError("the model has no pointer; train one with manli-train --pointer")
        self._reader = PairReader(resources)
        self._network = PointerNetwork(pointer_weights(resources.parts[PART]), pooled)

    def __call__(self, pair: Pair) -> PointerScores:
        inputs = self._reader(pair)
        with one_thread():
            return score_chunks(self._network, inputs)


def score_chunks(network: PointerNetwork, inputs: PointerInputs) -> PointerScores:
    found = network(inputs)
    source, target = (
        side[kept] for side, kept in zip(inputs.chunks, found.shortlists, strict=True)
    )
    tokens, pairs, related = map(sigmoid, (found.tokens, found.pairs, found.related))
    return PointerScores(tokens, source, target, pairs, float(related))


def pointer_part(weights: Mapping[str, np.ndarray]) -> Part:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **{k: v.astype(np.float32) for k, v in weights.items()})
    return {WEIGHTS_FILE: file.getvalue()}


def pointer_weights(part: Part) -> dict[str, np.ndarray]:
    try:
        with np.load(io.BytesIO(part[WEIGHTS_FILE]), allow_pickle=False) as arrays:
            return {key: arrays[key].astype(float) for key in arrays}
    except (KeyError, ValueError, OSError, EOFError, BadZipFile) as error:
        raise ModelError(f"the model's {PART}/{WEIGHTS_FILE} is missing or damaged") from error
