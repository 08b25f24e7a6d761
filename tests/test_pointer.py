"""The chunk pointer, which every word model has."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from nltk import Tree
from samples import PAIRS
from small_problems import assert_whole, seeds

from manli import Aligner
from manli.model import ENGLISH
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.voting import chunk_weights, elected, link_groups, votes
from manli.neural.sentences import SentenceEncoder

EVERY_CHUNKING = 2.0
WEDDING = ["I", "attended", "a wedding", "which", "offered", "no dinner", "at", "the reception"]


def smallest_chunks(text):
    return [text.phrase(span) for span in pairwise(Chunks.of(text).boundaries.tolist())]


def test_chunks_from_a_dependency_parse(classic):
    text = classic.parser.parse(" ".join(WEDDING))
    assert smallest_chunks(text) == WEDDING
    assert len(Chunks.of(text)) == 8 * 9 // 2


def test_chunks_from_a_bracketed_tree(classic):
    tree = Tree.fromstring(
        "(S (NP (NNP Ann) (CC and) (NNP Bob)) (VP (VBD left) (NP (DT the) (NN town))) (. .))"
    )
    assert smallest_chunks(classic.parser.parse(tree)) == ["Ann and Bob", "left", "the town", "."]


def chunkings(boundaries):
    first, *inner, last = boundaries.tolist()
    cuts = (kept for size in range(len(inner) + 1) for kept in combinations(inner, size))
    return [list(pairwise([first, *kept, last])) for kept in cuts]


@given(seed=seeds)
def test_the_closed_form_equals_enumeration(seed):
    rng = np.random.default_rng(seed)
    sides = [Chunks.between(np.cumsum([0, *rng.integers(1, 4, rng.integers(1, 6))])) for _ in "st"]
    scores = rng.random((len(sides[0]), len(sides[1])))
    rows, columns = (
        {span: k for k, span in enumerate(zip(s.starts, s.ends, strict=True))} for s in sides
    )
    sources, targets = (chunkings(side.boundaries) for side in sides)
    total = np.zeros([side.boundaries[-1] for side in sides])
    for source in sources:
        for target in targets:
            for e in source:
                for c in target:
                    total[slice(*e), slice(*c)] += scores[rows[e], columns[c]]
    assert votes(*sides, scores, EVERY_CHUNKING) == pytest.approx(
        total / len(sources) / len(targets)
    )


def test_the_weights_do_not_overflow_on_long_text():
    chunks = Chunks.between(np.arange(1200))
    assert chunk_weights(chunks, EVERY_CHUNKING) @ chunks.members() == pytest.approx(np.ones(1199))


def test_a_token_takes_the_largest_k_that_passes():
    scores = np.array([[6, 3, 1, 0], [4, 4, 2, 0], [3, 3, 3, 1], [0, 0, 0, 0.0]])
    chosen = elected(scores)
    assert chosen.tolist() == [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0]]
    assert [(a.tolist(), b.tolist()) for a, b in link_groups(chosen)] == [([0, 1, 2], [0, 1, 2])]


def test_the_sentence_encoder_gives_the_vectors_that_released_pointers_saw(classic):
    vectors = SentenceEncoder()(classic.parser.parse("Ann passed away unexpectedly.")).in_context
    released = [[-0.9537, 0.1665, 0.8608], [-0.3482, 0.1902, 0.1894], [-0.4497, 0.2175, 0.0533]]
    assert vectors[::2, :3] == pytest.approx(np.array(released), abs=2e-4)


@pytest.mark.parametrize("model", [name for name in ENGLISH if name != "spans"])
def test_every_word_model_takes_the_pointer_and_keeps_its_word_links(classic, model):
    aligner, names, found = Aligner.load(model, pointer=True), set(), []
    for pair in PAIRS:
        found.append(aligner.align(*classic.parser.parse_many(pair), explain=True))
        assert_whole(found[-1])
        names |= {name.partition(":")[0] for edit in found[-1].edits for name, _ in edit.reasons}
    assert "pointer" in names
    acme_and_startup = {(0, 5), (3, 1)}
    assert acme_and_startup <= set(found[1].links) and len(found[1].links) < 12
