import numpy as np
import pytest
from hypothesis import given, settings
from small_problems import all_boxes, links_of, random_pair, random_text, seeds

from manli.core.candidates import Candidates, Pair
from manli.core.weights import Weights
from manli.features.classic import classic_features
from manli.features.paper import paper_features
from manli.features.spelled_numbers import equal_numbers
from manli.features.tables import TABLE_NAMES, token_tables


def random_candidates(rng):
    pair = random_pair(rng, 1, 5)
    return Candidates(pair, np.array(all_boxes(pair))[::3], 3, grid=int(rng.choice([1, 3])))


@given(seed=seeds)
def test_sums_over_candidates_equal_plain_loops(seed):
    rng = np.random.default_rng(seed)
    candidates = random_candidates(rng)
    n, m = candidates.pair.shape
    table, values, spans = (
        rng.normal(size=(n, m)),
        rng.normal(size=n + m),
        candidates.spans.tolist(),
    )
    assert len(set(map(tuple, spans))) == len(candidates)
    by_link = [sum(table[link] for link in links_of([box])) for box in spans]
    by_token = [values[a:b].sum() + values[n + c : n + d].sum() for a, b, c, d in spans]
    assert candidates.link_sums(table) == pytest.approx(by_link)
    assert candidates.token_sums(values) == pytest.approx(by_token)
    assert candidates.find(candidates.spans[n + m :]).tolist() == list(
        range(n + m, len(candidates))
    )
    long = [k for k, (a, b, c, d) in enumerate(spans) if max(b - a, d - c) > 3]
    assert candidates.overlong.tolist() == long


@pytest.mark.parametrize("feature", [classic_features, paper_features])
@settings(max_examples=12)
@given(seed=seeds)
def test_each_score_is_the_weights_times_the_features(feature, seed):
    rng = np.random.default_rng(seed)
    candidates = random_candidates(rng)
    blocks = list(feature(candidates))
    weights = Weights({name: rng.normal() for block in blocks for name in block.names})
    scores = weights.scores(blocks, len(candidates))
    for k in rng.choice(len(candidates), 15):
        parts = weights.contributions((b.names, b.total(np.array([k]))) for b in blocks).items()
        assert sum(value for _, value in parts) == pytest.approx(scores[k], abs=1e-4)


@pytest.mark.parametrize(
    ("table", "source", "target", "link", "other"),
    [
        ("same_lemma", "Ann bought cars", "Ann buys hats", (1, 1), (2, 2)),
        ("synonym", "Ann bought cars", "Ann purchased hats", (1, 1), (2, 2)),
        ("hypernym", "A poodle barked", "A dog barked", (1, 1), (2, 1)),
        ("antonym", "Ann bought cars", "Ann sold cars", (1, 1), (2, 2)),
        ("derivation", "They destroyed it", "its destruction today", (1, 1), (1, 2)),
        ("in_multiword", "Ann passed away today", "Ann died today", (2, 1), (3, 1)),
        ("in_acronym", "The United Nations met", "The UN met", (2, 1), (3, 1)),
        ("in_compound", "It cost $ 4.2 m", "It cost $4.2m", (3, 2), (1, 2)),
        ("same_number", "twelve or 13 men", "12 men", (0, 0), (2, 0)),
        ("heads", "the dog saw the cat", "the cat", (3, 0), (0, 0)),
    ],
)
def test_a_table_tells_its_link_from_another(classic, table, source, target, link, other):
    pair = Pair(*classic.parser.parse_many([source.split(), target.split()]))
    values = token_tables(pair)[TABLE_NAMES.index(table)]
    assert values[link] > 0.4 > values[other]


@given(seed=seeds)
def test_a_subtree_spans_its_descendants(seed):
    text = random_text(np.random.default_rng(seed), 9)
    families = [[token, *text.descendants(token)] for token in range(len(text))]
    assert text.subtrees == tuple((min(family), max(family) + 1) for family in families)


@pytest.mark.parametrize(
    ("source", "target", "is_one_edit"),
    [
        ("1999-07-04", "July 4, 1999", True),
        ("the 4th of July 1999", "04/07/1999", True),
        ("1999-04-07", "July 4, 1999", False),
        ("1999-13-45", "July 4, 1999", False),
    ],
)
def test_a_date_matches_itself_in_another_spelling(classic, source, target, is_one_edit):
    found = classic.align(f"It opened on {source}.", f"It opened on {target}.")
    phrases = [(e.source_chars, e.target_chars) for e in found.edits if e.type == "SUB"]
    start = 17 if source.startswith("the") else 13
    assert (((start, 13 + len(source)), (13, 13 + len(target))) in phrases) == is_one_edit


@pytest.mark.parametrize(
    ("source", "target", "matches"),
    [
        ("The oak is sixty-four feet tall.", "The oak is 64.", [(((3, 6),), ((3, 4),))]),
        ("Room 17 is free.", "Room seventeen is free.", [(((1, 2),), ((1, 2),))]),
        ("It cost twenty million.", "It cost 20.", []),
        ("A thirty-year lease.", "It runs 30 days.", []),
        ("Forty came and forty left.", "40 came.", []),
        ("She has two cats.", "She has 2 dogs.", []),
        ("It is 64.", "It was 64.", []),
    ],
)
def test_a_number_matches_itself_in_words(classic, source, target, matches):
    assert list(equal_numbers(Pair(*classic.parser.parse_many([source, target])))) == matches
