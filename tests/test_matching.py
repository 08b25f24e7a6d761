"""Matching the sentences of two documents."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.differences import match_program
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
    monkeypatch.delattr(match_program, "OrToolsSolver")
    assert len(match_sentences(STORY, STORY[3:] + STORY[:3])) == len(STORY)


@pytest.mark.parametrize("kinds", [3_000, 40, 4])
def test_shuffled_lines_that_are_nearly_equal_keep_their_equals(kinds):
    old = [f"The part {k % kinds} is kept on the shelf by the door." for k in range(3_000)]
    new = random.Random(0).sample(old, len(old))
    new[70] = new[70].replace("door", "front door")
    pairs = [(old[a[0]], new[b[0]]) for a, b in match_sentences(old, new)]
    assert sum(a == b for a, b in pairs) == len(old) - 1


@given(st.lists(st.sampled_from(STORY), max_size=30), st.lists(st.sampled_from(STORY), max_size=30))
def test_no_sentence_is_matched_twice(old, new):
    matches = match_sentences(old, new)
    used = [(side, k) for match in matches for side in (0, 1) for k in range(*match[side])]
    assert len(used) == len(set(used))


RUNS = st.tuples(st.integers(0, 3), st.integers(1, 2)).map(lambda run: (run[0], sum(run)))


@given(st.dictionaries(st.builds(Match, RUNS, RUNS), st.floats(-0.3, 1), min_size=1, max_size=7))
def test_the_program_finds_the_best_matches(scores):
    def is_disjoint(chosen):
        used = [(side, k) for match in chosen for side in (0, 1) for k in range(*match[side])]
        return len(used) == len(set(used))

    def worth(chosen):
        steps = {
            (a, b): match_program._STEP * match_program._SKIP_DECAY ** sum(skips)
            for a in chosen
            for b in chosen
            for skips in [(b.old[0] - a.old[1], b.new[0] - a.new[1])]
            if min(skips) >= 0 and max(skips) <= match_program._LONGEST_SKIP
        }
        paths = (
            path
            for size in range(len(chosen) + 1)
            for path in combinations(steps, size)
            if len({a for a, _ in path}) == len({b for _, b in path}) == size
        )
        return sum(map(scores.get, chosen)) + max(sum(map(steps.get, path)) for path in paths)

    everything = (each for size in range(6) for each in combinations(scores, size))
    found = match_program._best_matches(scores)
    assert is_disjoint(found)
    assert worth(found) == pytest.approx(max(map(worth, filter(is_disjoint, everything))), abs=1e-5)


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("a non-\nexclusive  right", "a non-exclusive right", True),
        ("Stop .\r\n\tGo", "Stop. Go", True),
        ("5\u00a0km to the cafe\u0301", "5 km to the café", True),
        ("It is 5–6 °C, or −2", "It is 5-6 °C, or -2", True),
        ("“It’s so”", '"It\'s so"', False),
        ("late—or never", "late -- or never", True),
        ("rm /tmp/x", "rm / tmp/x", False),
        ("1 .5", "1.5", False),
        ("10²", "102", False),
        ("eat, Ann", "eat Ann", False),
        ("5 -3", "5 - 3", False),
        ("-3", "3", False),
        ("ls -l", "ls - l", False),
        ("push --force", "push -force", False),
        ("rm *.txt", "rm * .txt", False),
        ("5' tall", '5" tall', False),
        ("a part", "apart", False),
        ("items 1, 500", "items 1,500", False),
    ],
)
def test_what_counts_as_layout(one, other, equal):
    assert (without_layout(one) == without_layout(other)) == equal
