"""Awkward texts give valid alignments, whose offsets cut the original strings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_problems import assert_whole

from manli import Aligner, Limits
from manli.errors import InputError, LimitError
from manli.model import SHIPPED

PARAGRAPH = (
    "The council met on Monday to discuss the budget. Several members objected to the cuts. "
    "After a long debate, the mayor withdrew the plan. A new vote is expected in May."
)
CASES = {
    "empty source": ("", "Ann died."),
    "empty target": ("Ann died.", "  "),
    "both empty": ("", ""),
    "no-break space": ("It is 10\u00a0km away", "It is 10 km away"),
    "spaces": ("  Ann  left \t early\n today.  ", "Ann\u2028left.\r\n"),
    "invisible tokens": ("Ann \u200b left \u00ad for \ufe0f Oslo", "Ann left for Oslo"),
    "accents and emoji": ("Rene\u0301e loves 👩‍👩‍👧 cafe\u0301s 🎉", "Renée loves cafés 🎉"),
    "other scripts": ("北京 is the capital 首都", "العاصمة هي 北京"),
    "contraction": ("I can't go.", "I ca n't go ."),
    "split contraction": (["I", "ca", "n't", "go", "."], ["I", "can't", "go."]),
    "money": ("It cost $4.2m.", "It cost $ 4.2 m ."),
    "escapes": ("Ann -LRB- 40 -RRB- left", "Ann (40) left"),
    "long URL": ("See https://example.org/" + "a1/" * 1660 + " now", "See the page now"),
    "lone surrogate": ("Ann \ud83d left", "Ann left"),
    "encoder's marks": ("Ann [SEP] left [CLS]", "Ann left"),
    "one word 80 times": ("the " * 80, "the " * 80),
    "paragraph": (PARAGRAPH, "The mayor withdrew the plan."),
}


@pytest.fixture(scope="module", params=SHIPPED)
def aligner(request, load):
    return load(request.param)


@pytest.fixture(scope="module", params=["classic", "precise", "broad"])
def word_aligner(request, load):
    return load(request.param)


@pytest.mark.parametrize("case", CASES)
def test_the_alignment_is_whole(aligner, case):
    source, target = CASES[case]
    alignment = aligner.align(source, target)
    assert_whole(alignment)
    assert alignment.optimal
    if isinstance(source, str):
        assert (alignment.source.string, alignment.target.string) == (source, target)


def linked_words(alignment):
    return {(alignment.source.tokens[i], alignment.target.tokens[j]) for i, j in alignment.links}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("invisible tokens", ("Oslo", "Oslo")),
        ("no-break space", ("km", "km")),
        ("accents and emoji", ("Rene\u0301e", "Renée")),
        ("escapes", ("-LRB-", "(")),
        ("long URL", ("now", "now")),
        ("paragraph", ("withdrew", "withdrew")),
    ],
)
def test_the_words_after_an_oddity_do_not_shift(word_aligner, case, words):
    assert words in linked_words(word_aligner.align(*CASES[case]))


def test_each_repeated_name_goes_to_its_own_copy(word_aligner):
    text = "Ann left. Ann returned."
    assert word_aligner.align(text, text).links == [(k, k) for k in range(6)]


def test_a_word_past_the_encoders_length_is_found(aligner):
    words = (PARAGRAPH.replace(".", "").replace(",", "").split() * 20)[:600]
    alignment = aligner.align([*words, "Oslo"], ["Oslo"])
    assert_whole(alignment)
    if not aligner.model.pointer_default:
        assert (600, 0) in alignment.links


def test_a_long_text_aligns_with_itself_on_the_narrower_candidates(word_aligner):
    text = " ".join(f"Ann{k} sold {k + 2} cars to Bob{k} in May." for k in range(26))
    alignment = word_aligner.align(text, text)
    assert len(alignment.source) ** 2 > 40_000
    assert sum(i == j for i, j in alignment.links) >= 0.98 * len(alignment.source)


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_unicode_aligns(precise, source, target):
    assert_whole(precise.align(source, target))


def test_limits_refuse_before_parsing(monkeypatch):
    aligner = Aligner.load("classic", limits=Limits(max_tokens=5, max_token_pairs=12))
    monkeypatch.setattr(aligner.parser, "parse_many", None)
    with pytest.raises(LimitError, match="--max-tokens"):
        aligner.align(["a"] * 6, ["a"])
    with pytest.raises(LimitError, match="--max-token-pairs"):
        aligner.align(["a"] * 4, ["a"] * 4)


@pytest.mark.parametrize("side", [None, 3, b"bytes", ["a", 1]])
def test_what_is_no_text_is_refused(classic, side):
    with pytest.raises(InputError, match="must be a string"):
        classic.align(side, "a")
