from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from nltk import Tree
from samples import PAIRS
from small_problems import assert_whole, seeds

from manli import Aligner
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.voting import EVERY_CHUNKING, blocks, chunk_weights, elected, votes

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
    assert chunk_weights(chunks) @ chunks.members() == pytest.approx(np.ones(1199))


def test_a_token_takes_the_largest_k_that_passes():
    scores = np.array([[6, 3, 1, 0], [4, 4, 2, 0], [3, 3, 3, 1], [0, 0, 0, 0.0]])
    chosen = elected(scores)
    assert chosen.tolist() == [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0]]
    assert [(a.tolist(), b.tolist()) for a, b in blocks(chosen)] == [([0, 1, 2], [0, 1, 2])]


def longest_edit(alignment):
    return max(
        (edit.source[1] - edit.source[0] for edit in alignment.edits if edit.links), default=0
    )


def test_spans_aligns_a_paraphrase_as_a_whole_and_not_unrelated_texts(load):
    assert longest_edit(load("spans").align(*PAIRS[4])) > 6
    assert longest_edit(load("spans").align(PAIRS[4][0], PAIRS[1][0])) < 4


@pytest.mark.parametrize(("model", "pointer"), [("broad", True), ("spans", False)])
def test_the_pointer_can_be_switched(precise, model, pointer):
    aligner = Aligner.load(model, pointer=pointer)
    names = set()
    for pair in PAIRS:
        alignment = aligner.align(*precise.parser.parse_many(pair), explain=True)
        assert_whole(alignment)
        names |= {name.partition(":")[0] for edit in alignment.edits for name, _ in edit.reasons}
    assert ("pointer" in names) == pointer
