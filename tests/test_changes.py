"""Changes as an editor would mark them."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manli.derived.changes import find_changes
from manli.derived.order import unmoved
from manli.text import ROOT, Text, Tokens

CLASSES = {"the": "DET", "The": "DET", "of": "ADP", ",": "PUNCT"}


def text_of(words):
    tokens = Tokens.join(words)
    classes = tuple(CLASSES.get(word, "NOUN") for word in words)
    blank = ("",) * len(words)
    return Text(*vars(tokens).values(), blank, blank, classes, (ROOT,) * len(words), blank)


@st.composite
def linked_texts(draw):
    """Any links that edits can give, gapped ones too, with a liking for equal words."""
    words = st.lists(st.sampled_from([*CLASSES, "cat", "Cat", "dog", "sat"]), max_size=14)
    source, target = draw(words), draw(words)
    edits = st.integers(-1, 9)
    old = [draw(edits) for _ in source]
    new = []
    for word in target:
        alike = [edit for edit, other in zip(old, source, strict=True) if other == word]
        new.append(draw(st.sampled_from(alike) | edits if alike else edits))
    links = [(i, j) for i, a in enumerate(old) for j, b in enumerate(new) if a == b >= 0]
    return text_of(source), text_of(target), links


def applied(source, target, changes):
    """Rewrite the source. Of the target, only the words that a change brings in are read."""
    cells = [[token] for token in source.tokens]
    rewritten = {}
    for change in changes:
        if change.kind != "moved":
            assert all(cells[i] for i in range(*change.source)), "changed twice"
            cells[slice(*change.source)] = [[] for _ in range(*change.source)]
            if change.kind != "deleted":
                rewritten[change.target[0]] = target.tokens[slice(*change.target)]
    carried = {}
    for change in changes:
        if change.kind == "moved":
            words = [token for cell in cells[slice(*change.source)] for token in cell]
            carried.update(dict.fromkeys(range(*change.target), iter(words)))
            cells[slice(*change.source)] = [[] for _ in range(*change.source)]
    staying = iter([token for cell in cells for token in cell])
    result = []
    while words := rewritten.pop(len(result), None) or [
        next(carried.get(len(result), staying), "")
    ]:
        if words == [""]:
            break
        result += words
    assert not rewritten and not [word for rest in (staying, *carried.values()) for word in rest]
    return tuple(result)


@settings(max_examples=400)
@given(linked_texts())
def test_applying_the_changes_gives_the_target(case):
    source, target, links = case
    changes = find_changes(source, target, links)
    assert applied(source, target, changes) == target.tokens
    for change in changes:
        old, new = source.tokens[slice(*change.source)], target.tokens[slice(*change.target)]
        assert (not old, not new) == (change.kind == "inserted", change.kind == "deleted")
        assert old != new or change.kind == "moved"
        assert tuple(source.string[slice(*change.source_chars)].split()) == old
        assert tuple(target.string[slice(*change.target_chars)].split()) == new
    if all(change.kind != "moved" for change in changes):
        spliced = list(source.tokens)
        for change in reversed(changes):
            spliced[slice(*change.source)] = target.tokens[slice(*change.target)]
        assert tuple(spliced) == target.tokens


@given(st.permutations(range(7)), st.lists(st.integers(1, 5), min_size=7, max_size=7))
def test_what_stays_in_order_is_the_heaviest_choice(places, weights):
    def rises(chosen):
        return all(places[a] < places[b] for a, b in pairwise(chosen))

    choices = (each for size in range(8) for each in combinations(range(7), size) if rises(each))
    found = sorted(unmoved(places, weights))
    assert rises(found)
    assert sum(weights[k] for k in found) == max(sum(weights[k] for k in each) for each in choices)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Ann left.", "Ann left.", []),
        ("Ann passed away.", "Ann died.", [("replaced", "passed away", "died")]),
        ("The dog runs home.", "The dog ran home.", [("replaced", "runs", "ran")]),
        ("We use the internet.", "We use the Internet.", [("replaced", "internet", "Internet")]),
        ("She left.", "She left!", [("replaced", ".", "!")]),
        ("It is a very old car.", "It is a car.", [("deleted", "very old", "")]),
        ("We left.", "At noon, we left.", [("inserted", "", "At noon,"), ("replaced", "We", "we")]),
        ("", "Hello there", [("inserted", "", "Hello there")]),
        (
            "Ann sold the old house in early May.",
            "Ann in late May sold the old house.",
            [("moved", "in early May", "in late May"), ("replaced", "early", "late")],
        ),
    ],
)
def test_everyday_changes(precise, source, target, expected):
    changes = precise.align(source, target).changes
    quoted = [
        (c.kind, source[slice(*c.source_chars)], target[slice(*c.target_chars)]) for c in changes
    ]
    assert quoted == expected


def test_a_gapped_edit_leaves_the_words_in_its_gap_alone():
    source, target = text_of(["turn", "the", "offer", "down"]), text_of(["reject", "the", "offer"])
    changes = find_changes(source, target, [(0, 0), (3, 0), (1, 1), (2, 2)])
    assert [(c.kind, c.source, c.target) for c in changes] == [
        ("replaced", (0, 1), (0, 1)),
        ("deleted", (3, 4), (3, 3)),
    ]
