"""The dependency trees of ``en_core_web_sm``, from spaCy's weights but with less work.

All sentences take each step together, in a few array operations. spaCy's own loop calls BLAS for
every context token of every step, and takes about twice as long.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

from manli._util.blas import one_thread
from manli.parsing.analyser import Arcs, arcs_of
from manli.parsing.shortcut import transitions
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
    def __init__(self, nlp: Any) -> None:
        self._vocab, self._parser = nlp.vocab, nlp.get_pipe("parser")
        vectors, hidden, output = self._parser.model.layers
        names = map(self._parser.moves.get_class_name, range(output.get_dim("nO")))
        self._actions = [(_MOVES[name[0]], name[2:]) for name in names]

        def by_piece(name: str) -> np.ndarray:
            """With maxout's two pieces as halves of a row."""
            values = hidden.get_param(name).reshape(CONTEXT_TOKENS, hidden.get_dim("nO"), 2, -1)
            return values.swapaxes(1, 2).reshape(-1, values.shape[-1])

        self._narrow = np.ascontiguousarray(vectors.layers[-1].get_param("W").T)
        self._narrow_bias = vectors.layers[-1].get_param("b")
        self._widen = np.ascontiguousarray(by_piece("W").T)
        self._absent = by_piece("pad").ravel()
        self._hidden_bias = hidden.get_param("b").T.ravel()
        # In double precision, so that a row's place in the product cannot tip a choice.
        self._output = output.get_param("W").T.astype(float, order="C")
        allowed = np.arange(transitions.ANY_MOVE + 1)[:, None] & [move for move, _ in self._actions]
        self._output_bias = np.where(allowed, output.get_param("b"), -np.inf)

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
        if _LIFTED not in "".join(relations):
            return tuple(heads), tuple(relations)
        own_roots = [token if head == ROOT else head for token, head in enumerate(heads)]
        doc = Doc(self._vocab, words=["a"] * len(heads), heads=own_roots, deps=relations)
        for lower in self._parser.postprocesses:
            lower(doc)
        return arcs_of(doc)
