"""A trained pointer: from a pair to scored chunk pairs, votes and proposals."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from zipfile import BadZipFile

import numpy as np

from manli._util.blas import one_thread
from manli.core.candidates import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError
from manli.neural.pointer import voting
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import Embedder, GlossLstm, pooled
from manli.neural.pointer.inputs import Inputs
from manli.neural.pointer.network import Network
from manli.neural.pointer.sentences import word_vectors
from manli.neural.scorer.inference import LinkScorer

PART = "pointer"
WEIGHTS_FILE = "pointer.npz"
GLOSS_FILE = "gloss.npz"
"""If a pointer has this file, its chunk embeddings come from the LSTM."""

_LEAST_SCORE = 0.03
_LEAST_RELATED = 0.5
_PARTNERS = 2
_SHARPNESS = 100


@dataclass(frozen=True)
class Opinion:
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
        """(boxes, 4) and their scores: each chunk's best partners, and the voted blocks."""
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
        for down, across in voting.blocks(self.voted):
            found.setdefault((down[0], down[-1] + 1, across[0], across[-1] + 1), 0.0)
        boxes = np.array(list(found), dtype=np.intp).reshape(-1, 4)
        phrases = boxes @ (-1, 1, -1, 1) > 2
        return boxes[phrases], np.array(list(found.values()))[phrases]


class Pointer:
    def __init__(self, part: Part, scorer: LinkScorer) -> None:
        self._scorer = scorer
        self._network = Network(unpacked(part, WEIGHTS_FILE), embedder_of(part))

    @classmethod
    def from_resources(cls, resources: Resources) -> "Pointer":
        if PART not in resources.parts:
            raise ModelError("the model has no pointer; train one with manli-train --pointer")
        return cls(resources.parts[PART], resources.once(LinkScorer.from_resources))

    def __call__(self, pair: Pair) -> Opinion:
        inputs = read(pair, self._scorer)
        with one_thread():
            return opinion(self._network, inputs)


def read(pair: Pair, scorer: LinkScorer) -> Inputs:
    evidence = pair.once(scorer)
    with one_thread():
        return Inputs.of(pair, evidence, word_vectors(pair, scorer.encoder))


def opinion(network: Network, inputs: Inputs) -> Opinion:
    found = network(inputs)
    source, target = found.shortlists
    tokens, pairs, related = map(network.sigmoid, (found.tokens, found.pairs, found.related))
    return Opinion(tokens, inputs.chunks[0][source], inputs.chunks[1][target], pairs, related)


def embedder_of(part: Part) -> Embedder:
    return GlossLstm(unpacked(part, GLOSS_FILE)) if GLOSS_FILE in part else pooled


def packed(arrays: Mapping[str, np.ndarray]) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **{k: v.astype(np.float32) for k, v in arrays.items()})
    return file.getvalue()


def unpacked(part: Part, name: str) -> dict[str, np.ndarray]:
    try:
        with np.load(io.BytesIO(part[name]), allow_pickle=False) as arrays:
            return {key: arrays[key].astype(float) for key in arrays}
    except (KeyError, ValueError, OSError, EOFError, BadZipFile) as error:
        raise ModelError(f"the model's {PART}/{name} is missing or damaged") from error
