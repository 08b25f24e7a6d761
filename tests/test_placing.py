"""Where a span lands, given the links: its edges, and the other spans of its sentence."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.alignment import LabelledSpan
from manli.derived.placing import overlap, place_together
from manli.derived.projection import Projector
from manli.derived.ranges import Ranges
from manli.derived.tags import scheme_of, spans_of, tags_of
from manli.text import Tokens


def landed(source, target, links, *spans, scores=None):
    """The words on which each span of tokens lands."""
    target = Tokens.split(target)
    pairs = [tuple(map(int, link.split("-"))) for link in links.split()]
    places = Projector(Tokens.split(source), target, pairs, scores).places(spans, chars=False)
    return [place and target.phrase(place.tokens) for place in places]


@pytest.mark.parametrize(
    ("source", "span", "target", "links", "right"),
    [
        ("Parliament voted", (0, 1), "El Parlamento votó", "0-0 0-1 1-2", "Parlamento"),
        ("a Union law", (1, 2), "una legge dell' Unione", "0-0 1-2 1-3 2-1", "Unione"),
        ("Council said", (0, 1), "szerint a Tanács", "0-1 0-2 1-0", "Tanács"),
        ("for Kosovo", (1, 2), "kwa ya Kosovo", "0-0 1-1 1-2", "Kosovo"),
        ("cats sleep", (0, 1), "los gatos duermen", "0-0 0-1 1-2", "gatos"),
        ("Ann left", (0, 1), "Ann , weg", "0-0 0-1 1-2", "Ann"),
        ("in Cairo", (1, 2), "en El Cairo", "0-0 1-1 1-2", "El Cairo"),
        ("Mrs de Groot", (1, 3), "Frau de Groot", "0-0 1-1 2-2", "de Groot"),
        ("in the house", (1, 3), "en la casa", "0-0 1-1 2-2", "la casa"),
        ("I saw it", (2, 3), "lo vi", "1-1 2-0", "lo"),
        ("the Black Sea", (1, 3), "il mar Nero", "0-0 1-2 2-1", "mar Nero"),
        ("Acme Inc. won", (0, 2), "Acme Inc . gewann", "0-0 1-1 1-2 2-3", "Acme Inc ."),
        ("up 5 percent", (1, 3), "um 5 %", "0-0 1-1 2-2", "5 %"),
        ("Bank of Italy", (0, 3), "della Banca d' Italia", "0-1 1-0 1-2 2-3", "Banca d' Italia"),
        ("the Blue Cup", (1, 3), "la Copa « Azul » .", "0-0 1-3 2-1", "Copa « Azul »"),
        ("EU citizens", (0, 1), "EU-Bürger", "0-0 1-0", "EU-Bürger"),
        ("the Commission acts", (1, 2), "la actúa", "0-0 1-0 2-1", None),
    ],
)
def test_the_edges_of_a_range(source, span, target, links, right):
    assert landed(source, target, links, span) == [right]


def test_a_span_gives_way_where_another_has_no_other_place():
    """The shorter span, if it chose first, would take both words and leave the longer none."""
    links = "0-0 0-1 1-1 2-1"
    found = landed("German tax law", "deutsches Steuerrecht", links, (0, 1), (1, 3))
    assert found == ["deutsches", "Steuerrecht"]


def test_a_link_that_nearly_won_places_a_span_with_less_confidence():
    source, target = Tokens.split("Ann left Rome"), Tokens.split("Ann verließ Rom")
    scores = np.diag([0.99, 0.99, 0.4])
    ann, rome = Projector(source, target, [(0, 0), (1, 1)], scores).places(
        [(0, 1), (2, 3)], chars=False
    )
    assert rome.tokens == (2, 3)
    assert 0 < rome.confidence < 0.9 < ann.confidence <= 1


spans = st.tuples(st.integers(0, 4), st.integers(1, 3)).map(lambda s: (s[0], s[0] + s[1]))


@given(
    st.lists(st.tuples(spans, st.dictionaries(spans, st.integers(-2, 9), max_size=4)), max_size=4)
)
def test_no_other_choice_of_ranges_scores_higher(problem):
    given_spans, tables = [span for span, _ in problem], [table for _, table in problem]

    def total(places):
        placed = [(span, place) for span, place in zip(given_spans, places, strict=True) if place]
        if any(overlap(p, q) and not overlap(a, b) for (a, p), (b, q) in combinations(placed, 2)):
            return -1
        return sum(table[place] for table, place in zip(tables, places, strict=True) if place)

    options = [
        Ranges(*np.array([*table], int).reshape(-1, 2).T, np.array([*table.values()], float))
        for table in tables
    ]
    best = max(map(total, product(*([None, *table] for table in tables))))
    assert total(place_together(given_spans, options)) == best


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("BIO", "B-X I-X I-X B-X B-Y O"),
        ("IOB1", "I-X I-X I-X B-X I-Y O"),
        ("BILOU", "B-X I-X L-X U-X U-Y O"),
        ("BIOES", "B-X I-X E-X S-X S-Y O"),
    ],
)
def test_each_scheme_is_known_read_and_written(scheme, tags):
    found = [LabelledSpan(0, 3, "X"), LabelledSpan(3, 4, "X"), LabelledSpan(4, 5, "Y")]
    assert scheme_of([tags.split()]) == scheme
    assert spans_of(tags.split()) == found
    assert tags_of(found, 6, scheme) == tags.split()
