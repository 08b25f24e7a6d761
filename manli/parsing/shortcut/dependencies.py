"""The dependency trees of ``en_core_web_sm``, from spaCy's weights but with less work.

All sentences take each step together, in a few array operations. spaCy's own loop calls BLAS for
every context token of every step, and takes about twice as long.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from manli._util.blas import one_thread
from manli.parsing.analyser import Arcs
from manli.parsing.shortcut import transitions
from manli.parsing.shortcut.extraction import Extract
from manli.parsing.shortcut.transitions import CONTEXT_TOKENS, NO_TOKEN, Action, Forest, Question
from manli.text import ROOT

_MOVES = {
    "S": transitions.SHIFT,
    "D": transitions.REDUCE,
    "L": transitions.LEFT,
    "R": transitions.RIGHT,
    "B": transitions.BREAK,
}
_PLACES = np.arange(CONTEXT_TOKENS)[:, None]
_LIFTED = "||"
"""In the relation of a token that crosses an arc, and hangs from a higher head for now."""


class Dependencies:
    def __init__(self, extract: Extract) -> None:
        self._actions = [(_MOVES[name[0]], name[2:]) for name in extract.rules["actions"]]
        narrow, self._narrow_bias = extract.layer("narrow", "W", "b")
        hidden, absent, hidden_bias = extract.layer("hidden", "W", "pad", "b")
        output, output_bias = extract.layer("output", "W", "b")

        def by_piece(parameter: np.ndarray) -> np.ndarray:
            """With maxout's two pieces as halves of a row."""
            values = parameter.reshape(CONTEXT_TOKENS, len(hidden_bias), 2, -1)
            return values.swapaxes(1, 2).reshape(-1, values.shape[-1])

        self._narrow = np.ascontiguousarray(narrow.T)
        self._widen = np.ascontiguousarray(by_piece(hidden).T)
        self._absent = by_piece(absent).ravel()
        self._hidden_bias = hidden_bias.T.ravel()
        # In double precision, so that a row's place in the product cannot tip a choice.
        self._output = output.T.astype(float, order="C")
        allowed = np.arange(transitions.ANY_MOVE + 1)[:, None] & [move for move, _ in self._actions]
        self._output_bias = np.where(allowed, output_bias, -np.inf)

    def __call__(self, vectors: Sequence[np.ndarray]) -> list[Arcs]:
        """A tree for each sentence's (tokens, width) array, whatever the other sentences are."""
        sentences = [range(*ends) for ends in pairwise(accumulate(map(len, vectors), initial=1))]
        forest = Forest(sum(map(len, vectors)))
        walks = [forest.walk(sentence).send for sentence in sentences]
        actions: Sequence[Any] = [None] * len(walks)
        with one_thread():
            parts = self._hidden_parts(vectors, sentences)
            while True:
                unfinished, questions = [], []
                for walk, action in zip(walks, actions, strict=True):
                    try:
                        questions.append(walk(action))
                    except StopIteration:
                        continue
                    unfinished.append(walk)
                if not unfinished:
                    return [self._tree(forest, sentence) for sentence in sentences]
                walks, actions = unfinished, self._choose(parts, questions)

    def _hidden_parts(self, vectors: Sequence[np.ndarray], sentences: list[range]) -> np.ndarray:
        """What each token adds to the hidden layer, for each place in the context."""
        parts = np.empty((sentences[-1].stop, len(self._absent)), dtype=np.float32)
        parts[NO_TOKEN] = self._absent
        # One product a sentence: BLAS rounds a row by its place in the matrix.
        for rows, sentence in zip(vectors, sentences, strict=True):
            narrow = rows @ self._narrow + self._narrow_bias
            np.dot(narrow, self._widen, out=parts[sentence.start : sentence.stop])
        # A context has exactly one first token, so the bias can ride with it.
        parts[:, : len(self._hidden_bias)] += self._hidden_bias
        return parts.reshape(-1, len(self._hidden_bias))

    def _choose(self, parts: np.ndarray, questions: list[Question]) -> list[Action]:
        asked = np.fromiter(chain.from_iterable(questions), np.intp).reshape(len(questions), -1).T
        pieces = np.add.reduce(parts.take(asked[:-1] * CONTEXT_TOKENS + _PLACES, axis=0))
        width = len(self._output)
        scores = np.maximum(pieces[:, :width], pieces[:, width:]).astype(float) @ self._output
        scores += self._output_bias.take(asked[-1], axis=0)
        return [self._actions[best] for best in scores.argmax(axis=1).tolist()]

    def _tree(self, forest: Forest, sentence: range) -> Arcs:
        part = slice(sentence.start, sentence.stop)
        heads = [head - sentence.start if head else ROOT for head in forest.heads[part]]
        relations = forest.relations[part]
        if _LIFTED in "".join(relations):
            lower_lifted(heads, relations)
        return tuple(heads), tuple(relations)


def lower_lifted(heads: list[int], relations: list[str]) -> None:
    """Hang each X||Y from the nearest Y below its head, as in Nivre and Nilsson (2005)."""
    children: dict[int, list[int]] = {}
    for token, head in enumerate(heads):
        children.setdefault(head, []).append(token)
    for token, (head, relation) in enumerate(zip(heads, relations, strict=True)):
        relations[token], _, wanted = relation.partition(_LIFTED)
        below = [child for child in children[head] if child != token] if wanted else []
        for candidate in below:
            if relations[candidate] == wanted:
                heads[token] = candidate
                children[head].remove(token)
                break
            below += children.get(candidate, ())
