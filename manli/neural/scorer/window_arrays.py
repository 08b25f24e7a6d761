"""The arrays that the network reads, built the same way for training and for inference."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from manli.features.words import CLASSES
from manli.neural.encoder import Encoder
from manli.text import Span, Text

# Trained scorers depend on these names and their order.
_RELATIONS = (
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass cc ccomp compound conj csubj "
    "dative det dobj expl mark neg nmod npadvmod nsubj nsubjpass nummod oprd pcomp pobj poss case "
    "prep prt punct quantmod relcl xcomp"
)
_TAGS = "NNS NNPS VB VBD VBG VBN VBP VBZ MD TO POS PRP$ WDT WP JJR JJS"
TRAITS = ("capital", "capitals", *CLASSES, *_RELATIONS.split(), *(f"/{t}" for t in _TAGS.split()))
_TRAIT_NUMBERS = {name: number for number, name in enumerate(TRAITS)}


def traits_of(text: Text) -> np.ndarray:
    """(tokens, TRAITS) of 0s and 1s."""
    traits = np.zeros((len(text), len(TRAITS) + 1), dtype=np.float32)
    traits[:, 0] = [token[:1].isupper() for token in text.tokens]
    traits[:, 1] = [token.isupper() for token in text.tokens]
    words = np.arange(len(text))
    for names in (text.classes, text.relations, [f"/{tag}" for tag in text.tags]):
        traits[words, [_TRAIT_NUMBERS.get(name, -1) for name in names]] = 1
    return traits[:, :-1]


class ScorerInputs(NamedTuple):
    """One window of a pair, as the sequence ``[CLS] source [SEP] target [SEP]``."""

    subwords: np.ndarray
    """(subwords,) ids, which the network gets as their pretrained embeddings."""
    sides: np.ndarray
    """(subwords,) 0 for the source and 1 for the target."""
    tables: np.ndarray
    """(source words, target words, TABLE_NAMES)."""
    source_pieces: np.ndarray
    """(source words, subwords): 1 where the subword belongs to the word."""
    source_traits: np.ndarray
    """(source words, TRAITS)."""
    source_heads: np.ndarray
    """(source words, source words): 1 where the second word is the head of the first."""
    target_pieces: np.ndarray
    target_traits: np.ndarray
    target_heads: np.ndarray


@dataclass(frozen=True)
class EncodedText:
    """What the network needs to know of one whole text."""

    subwords: list[tuple[int, ...]]
    sizes: np.ndarray
    traits: np.ndarray
    heads: np.ndarray

    @staticmethod
    def of(text: Text, encoder: Encoder) -> "EncodedText":
        subwords = encoder.subwords(text.tokens)
        sizes = np.array([len(pieces) for pieces in subwords], dtype=np.intp)
        return EncodedText(subwords, sizes, traits_of(text), np.array(text.heads, dtype=np.intp))

    def arrays(self, span: Span, offset: int, length: int) -> tuple[np.ndarray, ...]:
        """Pieces, traits and heads for words that begin at `offset` in the sequence."""
        part, words = slice(*span), np.arange(*span)
        owners = np.repeat(words - span[0], self.sizes[part])
        pieces = np.zeros((len(words), length), dtype=np.float32)
        pieces[owners, np.arange(offset, offset + len(owners))] = 1
        return pieces, self.traits[part], (self.heads[part, None] == words).astype(np.float32)


def window_inputs(
    encoder: Encoder,
    source: EncodedText,
    target: EncodedText,
    tables: np.ndarray,
    rows: Span,
    columns: Span,
) -> ScorerInputs:
    """`tables` covers the whole pair, as (TABLE_NAMES, source words, target words)."""
    first = [encoder.start, *chain(*source.subwords[slice(*rows)]), encoder.separator]
    subwords = np.array([*first, *chain(*target.subwords[slice(*columns)]), encoder.separator])
    return ScorerInputs(
        subwords,
        (np.arange(len(subwords)) >= len(first)).astype(np.int64),
        np.ascontiguousarray(tables[:, slice(*rows), slice(*columns)].transpose(1, 2, 0)),
        *source.arrays(rows, 1, len(subwords)),
        *target.arrays(columns, len(first), len(subwords)),
    )
