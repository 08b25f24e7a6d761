"""Labels carried across an alignment, and alignments as records."""

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.derived.projection import Projector
from manli.errors import UsageError
from manli.text import Tokens


def projector(source, target, links):
    return Projector(Tokens.split(source), Tokens.split(target), links)


def test_tags_follow_their_words(precise):
    alignment = precise.align("Ann Lee flew to New York on Monday", "New York welcomed Ann Lee")
    tags = ["B-PER", "I-PER", "O", "O", "B-LOC", "I-LOC", "O", "B-DATE"]
    projected, unplaced = alignment.project_tags(tags)
    assert projected == ["B-LOC", "I-LOC", "O", "B-PER", "I-PER"]
    assert unplaced == [(7, 8, "DATE")]
    assert alignment.project_tags(projected, side="target").tags == [*tags[:-1], "O"]


def test_spans_of_characters_may_nest(precise):
    alignment = precise.align("Ann passed away in Rome.", "Sadly, Ann died.")
    found = alignment.project_spans([(0, 15, "event"), (4, 15, 7), (19, 23, "place")], chars=True)
    assert [(alignment.target.string[a:b], label) for a, b, label in found.spans] == [
        ("Ann died", "event"),
        ("died", 7),
    ]
    assert found.unplaced == [(19, 23, "place")]


def test_a_token_takes_only_one_span():
    merged = projector("Ann and Bob", "they", [(0, 0), (1, 0), (2, 0)])
    assert merged.tags(["B-PER", "O", "B-PER"]) == (["B-PER"], [(2, 3, "PER")])


def test_a_span_takes_in_new_words_but_not_the_way_to_a_stray_link():
    links = [(0, 0), (1, 2), (2, 6), (3, 3), (4, 4), (5, 5)]
    found = projector("Ann Lee Jr sang it well", "Ann B. Lee sang it well junior", links)
    assert found.spans([(0, 3, "PER")], chars=False).spans == [(0, 3, "PER")]


@given(
    st.lists(st.sampled_from(["O", "B-X", "I-X", "B-Y", "I-Y"]), min_size=6, max_size=6),
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 4)), max_size=8),
)
def test_the_tags_are_valid_and_no_span_is_lost_in_silence(tags, links):
    projected, unplaced = projector("a b c d e f", "g h i j k", links).tags(tags)
    for before, tag in zip(["O", *projected], projected, strict=False):
        assert tag[0] != "I" or before[2:] == tag[2:]
    for label in "XY":
        starts = zip(["O", *tags], tags, strict=False)
        given_spans = sum(b[2:] == label and (b[0] == "B" or a[2:] != label) for a, b in starts)
        lost = sum(span.label == label for span in unplaced)
        assert projected.count(f"B-{label}") + lost == given_spans


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.project_tags(["O"]), "1 tags for 2 tokens"),
        (lambda a: a.project_tags("OO"), "tags must be a list"),
        (lambda a: a.project_tags(["O", "PER"]), "tag 1 is 'PER'"),
        (lambda a: a.project_spans((0, 1, "PER")), r"list of \(start, end, label\), not 0"),
        (lambda a: a.project_spans([(1, 3, "PER")]), "1:3 is empty or outside the 2 tokens"),
        (lambda a: a.to_records("rows"), "choose from edits, changes, links"),
    ],
)
def test_wrong_calls_say_what_is_wrong(classic, call, message):
    with pytest.raises(UsageError, match=message):
        call(classic.align("Ann left", "Ann went"))


def test_pandas_reads_the_records(precise):
    alignment = precise.align("Ann passed away.", "Ann died today.")
    edits = pandas.DataFrame(alignment.to_records())
    assert edits[["type", "source_text", "target_text"]].values.tolist() == [
        ["EQ", "Ann", "Ann"],
        ["SUB", "passed away", "died"],
        ["INS", "", "today"],
        ["EQ", ".", "."],
    ]
    assert edits.loc[1, ["source_start", "source_end", "source_token_end"]].tolist() == [4, 15, 3]
    changes = pandas.DataFrame(alignment.to_records("changes"))
    assert changes[["kind", "target_text"]].values.tolist() == [["replaced", "died today"]]
    links = pandas.DataFrame(alignment.to_records("links"))
    assert list(zip(links.source_token_start, links.target_token_start, strict=True)) == (
        alignment.links
    )
