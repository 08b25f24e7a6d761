"""Running the judge's network on two strings."""

import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from manli._util.cache import built_file
from manli.neural.encoder.fetching import Published, encoder_folder
from manli.neural.encoder.subwords import TOKENIZER_FILE, WEIGHTS_FILE, map_arrays
from manli.neural.judge.narrowing import kept_counts
from manli.neural.judge.weights import EMBEDDINGS, LONGEST, Arrays, joined
from manli.neural.runtime import Graph
from manli.parsing.words import encodable
from manli.text import Span

MARKS = 3

_LONGEST_CLAIM = 250
_CLOSE_BREADTH = 4.0


class Subwords(NamedTuple):
    ids: list[int]
    """The evidence and then the claim, with a mark before, between and after them."""
    offsets: list[Span]
    """The characters of each subword of the claim."""
    is_whole: bool
    """False if the end of the claim had to be left out."""

    @property
    def claim(self) -> int:
        """How many of them are the claim's, or marks."""
        return len(self.offsets) + MARKS

    @property
    def places(self) -> np.ndarray:
        """The order in which the network holds them: the marks, the claim, the evidence."""
        last = len(self.ids) - 1
        middle = last - len(self.offsets) - 1
        return np.r_[0, middle, last, middle + 1 : last, 1:middle]


class Logits(NamedTuple):
    verdicts: np.ndarray
    """Entailment, neutral and contradiction."""
    faults: np.ndarray
    """For each subword of the claim, that the evidence does not back it."""
    subwords: Subwords


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    return map_arrays(path, ("F32", "F16", "I8"))


class Splitter:
    """Cuts a pair of strings into subwords."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A user's "[SEP]" is text.
        self._start, self._end = (self._tokenizer.token_to_id(m) or 0 for m in ("[CLS]", "[SEP]"))

    def __call__(self, evidence: str, claim: str) -> Subwords:
        first, second = (
            self._tokenizer.encode(encodable(text), add_special_tokens=False)
            for text in (evidence, claim)
        )
        claimed = second.ids[:_LONGEST_CLAIM]
        stated = first.ids[: LONGEST - len(claimed) - MARKS]
        ids = [self._start, *stated, self._end, *claimed, self._end]
        return Subwords(ids, second.offsets[:_LONGEST_CLAIM], len(claimed) == len(second.ids))


def feed(checkpoint: Arrays, subwords: Subwords, breadth: float) -> dict[str, np.ndarray]:
    places = subwords.places
    return {
        "embedded": checkpoint[EMBEDDINGS][np.take(subwords.ids, places)].astype(np.float32),
        "places": places,
        "claim": np.array([subwords.claim]),
        "counts": np.minimum(kept_counts(subwords.claim, breadth), len(places)),
    }


@dataclass(frozen=True)
class NetworkFiles:
    published: Published
    graph: Path
    difference: Path
    breadth: float = 1.0
    """How much of the evidence goes on at each cut. More is slower, and a little better."""


class JudgeNetwork:
    """It loads when first called. Threads may share one, and it can be pickled."""

    def __init__(self, files: NetworkFiles, folder: str | None = None) -> None:
        self._files, self._folder = files, folder
        self._lock = threading.Lock()
        self._loaded: tuple[Splitter, Arrays, Graph] | None = None

    def __reduce__(self) -> tuple[Any, Sequence[Any]]:
        return JudgeNetwork, (self._files, self._folder)

    def __call__(self, evidence: str, claim: str, closely: bool = False) -> Logits:
        splitter, checkpoint, graph = self.load()
        subwords = splitter(evidence, claim)
        breadth = max(self._files.breadth, _CLOSE_BREADTH if closely else 0)
        found = graph.run(feed(checkpoint, subwords, breadth))
        return Logits(found["verdicts"], found["faults"], subwords)

    def fetch(self) -> Path:
        return encoder_folder(self._files.published, self._folder)

    def load(self) -> tuple[Splitter, Arrays, Graph]:
        with self._lock:
            if self._loaded is None:
                folder = self.fetch()
                checkpoint = read_arrays(folder / WEIGHTS_FILE)
                weights = read_arrays(self._rounded(checkpoint))
                graph = Graph(
                    self._files.graph.read_bytes(), str(self._files.graph), weights=weights
                )
                self._loaded = Splitter(folder), checkpoint, graph
            return self._loaded

    def _rounded(self, checkpoint: Arrays) -> Path:
        def build(draft: Path) -> None:
            from safetensors.numpy import save_file

            save_file(joined(checkpoint, read_arrays(self._files.difference)), draft)

        files = self._files.graph, self._files.difference
        recipe = self._files.published.sha256, [zlib.crc32(file.read_bytes()) for file in files]
        return built_file(self._files.difference.name, recipe, build)
