"""Matching the sentences of two documents."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.differences import matching
from manli.differences.equal import without_layout
from manli.differences.matching import Match, match_sentences

STORY = [
    "The council met on Monday to discuss the new bridge.",
    "Engineers warned that the old steel had begun to rust.",
    "A vote was postponed until the survey is finished.",
    "Shopkeepers fear losing customers during the works.",
    "The ferry will run twice an hour in the meantime.",
    "Cyclists asked for a separate lane.",
]


def matched(old, new):
    return [tuple(match) for match in match_sentences(old, new)]


def test_sentences_are_split_merged_added_and_deleted():
    new = [
        "The council met on Monday.",
        "It discussed the new bridge.",
        "Engineers warned that the old steel was rusting, and a vote was postponed until the "
        "survey is finished.",
        STORY[4],
        STORY[5],
        "Rain is expected all week.",
    ]
    expected = [((0, 1), (0, 2)), ((1, 3), (2, 3)), ((4, 5), (3, 4)), ((5, 6), (4, 5))]
    assert matched(STORY, new) == expected
    assert matched(new, STORY) == [(b, a) for a, b in expected]


def test_a_reworded_sentence_is_followed_when_it_moves():
    new = ["Cyclists have asked for a lane of their own.", *STORY[:5]]
    assert matched(STORY, new)[-1] == ((5, 6), (0, 1))


def test_numbers_that_trade_places_are_changes_and_not_moves():
    def version(first, second):
        terms = [f"The rent is due within {days} days of the invoice." for days in (first, second)]
        return [STORY[0], terms[0], *STORY[1:5], terms[1], STORY[5]]

    assert matched(version(30, 60), version(60, 30)) == [((k, k + 1),) * 2 for k in range(8)]


def test_equal_sentences_need_no_solver(monkeypatch):
    monkeypatch.delattr(matching, "OrToolsSolver")
    assert len(match_sentences(STORY, STORY[3:] + STORY[:3])) == len(STORY)


RUNS = st.tuples(st.integers(0, 3), st.integers(1, 2)).map(lambda run: (run[0], sum(run)))


@given(st.dictionaries(st.builds(Match, RUNS, RUNS), st.floats(-0.3, 1), min_size=1, max_size=7))
def test_the_program_finds_the_best_matches(scores):
    def is_disjoint(chosen):
        used = [(side, k) for match in chosen for side in (0, 1) for k in range(*match[side])]
        return len(used) == len(set(used))

    def worth(chosen):
        steps = {
            (a, b): matching._STEP * matching._SKIP_DECAY ** sum(skips)
            for a in chosen
            for b in chosen
            for skips in [(b.old[0] - a.old[1], b.new[0] - a.new[1])]
            if min(skips) >= 0 and max(skips) <= matching._LONGEST_SKIP
        }
        paths = (
            path
            for size in range(len(chosen) + 1)
            for path in combinations(steps, size)
            if len({a for a, _ in path}) == len({b for _, b in path}) == size
        )
        return sum(map(scores.get, chosen)) + max(sum(map(steps.get, path)) for path in paths)

    everything = (each for size in range(6) for each in combinations(scores, size))
    found = matching._best_matches(scores)
    assert is_disjoint(found)
    assert worth(found) == pytest.approx(max(map(worth, filter(is_disjoint, everything))), abs=1e-5)


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("a non-\nexclusive  right", "a non-exclusive right", True),
        ("Stop .\r\n\tGo", "Stop. Go", True),
        ("5\u00a0km to the cafe\u0301", "5 km to the café", True),
        ("a part", "apart", False),
        ("items 1, 500", "items 1,500", False),
    ],
)
def test_what_counts_as_layout(one, other, equal):
    assert (without_layout(one) == without_layout(other)) == equal
