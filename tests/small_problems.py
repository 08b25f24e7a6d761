"""Tiny random pairs and problems, and the slow, obvious way to solve them."""

import numpy as np
from hypothesis import strategies as st

from manli.constraints import lineage, modifier
from manli.core.candidates import Candidates, Pair
from manli.core.program import Rows
from manli.decoders.problem import Problem
from manli.text import ROOT, Text, Tokens

CONSTRAINTS = {"modifier": modifier, "lineage": lineage}
CONSTRAINT_SETS = [(), ("modifier",), ("lineage",), ("modifier", "lineage")]
_WORDS = {
    "the": ("DT", "DET"),
    "and": ("CC", "CCONJ"),
    "in": ("IN", "ADP"),
    "up": ("RP", "ADP"),
    "dog": ("NN", "NOUN"),
    "hound": ("NN", "NOUN"),
    "ran": ("VBD", "VERB"),
}
seeds = st.integers(0, 2**32)


def random_text(rng, size):
    words = tuple(rng.choice(list(_WORDS), size).tolist())
    order, heads = rng.permutation(size).tolist(), [ROOT] * size
    for place, token in enumerate(order[1:], 1):
        heads[token] = order[rng.integers(place)] if rng.random() < 0.9 else ROOT
    tokens = Tokens.join(words)
    tags, classes = (tuple(_WORDS[word][k] for word in words) for k in (0, 1))
    relations = tuple("ROOT" if head == ROOT else "dep" for head in heads)
    return Text(tokens.string, words, tokens.offsets, words, tags, classes, tuple(heads), relations)


def random_pair(rng, least=0, most=4):
    return Pair(*(random_text(rng, int(rng.integers(least, most + 1))) for _ in range(2)))


def random_problem(seed, constraints=(), least=0, most=4):
    rng = np.random.default_rng(seed)
    pair = random_pair(rng, least, most)
    candidates = Candidates(pair, np.array(all_boxes(pair))[::7], int(rng.integers(1, 4)))
    sizes = candidates.source_sizes + candidates.target_sizes
    # Scores that grow with size make the relaxation fractional more often.
    scores = rng.normal(rng.choice([-1, 0, 1]), 1, len(candidates)) + 0.5 * sizes * (sizes > 2)
    rows = Rows(row for name in constraints for row in CONSTRAINTS[name](candidates))
    return Problem(candidates, scores, rows)


def all_boxes(pair):
    rows, columns = ([(a, b) for b in range(n + 1) for a in range(b)] for n in pair.shape)
    return [(*source, *target) for source in rows for target in columns]


def links_of(boxes):
    return {(i, j) for a, b, c, d in boxes for i in range(a, b) for j in range(c, d)}


def obeys(text, active, constraints):
    """The constraints as the paper words them, but that a word does not modify its copy."""
    for token in active:
        tag, head = text.tags[token], text.heads[token]
        needs_head = "modifier" in constraints and tag in ["CC", "CD", "MD", "DT", "PDT", "WDT"]
        is_copy = text.tokens[head] == text.tokens[token]
        if needs_head and head != ROOT and not is_copy and head not in active:
            return False
        kin = {k for k in active if k in text.ancestors(token) or token in text.ancestors(k)}
        if "lineage" in constraints and tag in ("IN", "TO", "RP") and not kin:
            return False
    return True


def enumerate_alignments(problem, constraints=()):
    """(score, boxes) for every valid alignment, the best first."""
    candidates, scores = problem.candidates, problem.scores.tolist()
    pair, (n, m) = candidates.pair, candidates.pair.shape
    spans = list(map(tuple, candidates.spans.tolist()))
    found = []

    def extend(row, rows, columns, chosen):
        if row < n:
            extend(row + 1, rows, columns, [*chosen, row])
            for k in range(n + m, len(spans)):
                a, b, c, d = spans[k]
                if a == row and columns.isdisjoint(range(c, d)):
                    extend(b, rows | set(range(a, b)), columns | set(range(c, d)), [*chosen, k])
        elif obeys(pair.source, rows, constraints) and obeys(pair.target, columns, constraints):
            inserted = [n + j for j in range(m) if j not in columns]
            boxes = {spans[k] for k in chosen if k >= n}
            found.append((sum(scores[k] for k in chosen + inserted), boxes))

    extend(0, set(), set(), [])
    return sorted(found, key=lambda alignment: -alignment[0])


def assert_valid(problem, decoding, constraints=()):
    candidates, pair = problem.candidates, problem.candidates.pair
    spans = candidates.spans[decoding.chosen].tolist()
    assert sorted(i for a, b, _, _ in spans for i in range(a, b)) == list(range(pair.shape[0]))
    assert sorted(j for _, _, c, d in spans for j in range(c, d)) == list(range(pair.shape[1]))
    links = links_of(spans)
    assert obeys(pair.source, {i for i, _ in links}, constraints)
    assert obeys(pair.target, {j for _, j in links}, constraints)
    assert np.isclose(decoding.score, problem.scores[decoding.chosen].sum())


def assert_whole(alignment):
    """Each token lies in one edit, whose offsets cut its tokens from the original string."""
    for side in ("source", "target"):
        text = getattr(alignment, side)
        edits = [e for e in alignment.edits if getattr(e, side)]
        parts = sorted(part for e in edits for part in getattr(e, f"{side}_parts"))
        assert [k for part in parts for k in range(*part)] == list(range(len(text)))
        for edit in edits:
            (start, end), (first, last) = getattr(edit, side), getattr(edit, f"{side}_chars")
            cut = text.string[first:last]
            assert cut.startswith(text.tokens[start]) and cut.endswith(text.tokens[end - 1])
            assert "".join(cut.split()) == "".join("".join(text.tokens[start:end]).split())
    assert np.isclose(alignment.score, sum(edit.score for edit in alignment.edits))
