import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manli.documents.sentences import after_marker, sentence_spans


def sentences(text, **options):
    return [text[start:end] for start, end in sentence_spans(text, **options)]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee met Mr. J. R. Okafor on Jan. 5 at 3 p.m. in St. Louis.¦ They talked.",
        "She moved to the U.S.¦ The U.S. Senate objected, e.g. in Art. 4.",
        "It cost $3.50.¦ Is that all?¦ Yes!",
        '"Why?" he asked.¦ "Because."¦ She left.',
        "the pier closed in may .¦ it reopened in june .¦ nobody came",
        "the pier closed.¦ it cost 3. 5 million.",
        'he spoke .¦ " we left . "¦ " all lies . "¦ then he sat',
        "It ended in 2012.¦ 15 people stayed.",
        "It rained.[1]¦ It snowed. [2, 3]¦ **It froze.**¦ It thawed.",
        "1. Boil the water.¦ 2. Add the rice.",
        "1. Boil the water¦ 2. Add the rice¦ 3. Wait",
        "Do this:¦ 1. Boil it.¦ 2. Stir it.",
        "# Title¦\nSome words¦\n\n- one item¦\n- another\n  that wraps¦\n\n| a | b |¦\n| c | d |",
        "Shopping¦\nWe bought pears, plums and a great many other things at the market.",
        "It hurts the joints.¦Arthritis is common, says www.example.com or java.util.List here.",
        "Terms¦\r\n\r\n4.1 Rent is due monthly;¦\r\n4.2 The tenant pays it.",
        "He said no.¦ Then he left... and came back.",
    ],
)
def test_where_sentences_end(marked):
    assert sentences(marked.replace("¦", "")) == [part.strip() for part in marked.split("¦")]


@pytest.mark.parametrize("width", [35, 48, 60, 72, 80])
def test_wrapping_changes_nothing(width):
    text = (
        "The treaty was signed on Monday by President Ana Ruiz and Prime Minister Tom Berg in "
        "Geneva. It takes effect in 2031. Critics in Norway, Chile and New Zealand want Article "
        "12 struck out. Dr. Ruiz disagrees."
    )
    wrapped = sentences(textwrap.fill(text, width))
    assert [" ".join(sentence.split()) for sentence in wrapped] == sentences(text)


def test_markers_can_be_skipped():
    text = "## Plan\n- 3 eggs\n2) Whisk\n-5 degrees is cold"
    found = [text[after_marker(text, span) : span[1]] for span in sentence_spans(text)]
    assert found[:2] == ["Plan", "3 eggs"]
    assert found[2].startswith("Whisk")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(" \n\r\t.!?:\"'*#-|•[]()1aAbé\u2028\xa0", max_size=80), st.integers(3, 40))
def test_sentences_hold_everything_but_white_space(text, longest):
    found = sentences(text, longest=longest)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(each) <= longest and each == each.strip() for each in found)
