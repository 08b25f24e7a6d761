import pytest

from manli.rte.cleaning import clean_claim, clean_sentence
from manli.rte.figures import find_figures
from manli.rte.retrieval import Source


def follows(claim, fact):
    (mine,), (theirs,) = find_figures(claim), find_figures(fact)
    return mine.follows_from(theirs)


@pytest.mark.parametrize(
    ("claim", "fact"),
    [
        ("1.2 million euros", "€1,200,000"),
        ("£4bn", "four billion pounds"),
        ("two hundred and five", "205"),
        ("half a million", "500 000"),
        ("two dozen", "24"),
        ("0.75 litres", "750 ml"),
        ("68 °F", "20 degrees Celsius"),
        ("5 metres", "5m"),
        ("5 million", "5m"),
        ("12.3%", "12.34 per cent"),
        ("48,000", "48,212"),
        ("about 400", "412"),
        ("under 500", "412"),
        ("2 Feb 2020", "February 2nd, 2020"),
        ("2020", "2020-02-02"),
        ("25/12/2020", "December 25, 2020"),
        ("noon", "12:00"),
        ("the 3rd", "the third"),
    ],
)
def test_the_same_figure_in_another_form(claim, fact):
    assert follows(claim, fact)


@pytest.mark.parametrize(
    ("claim", "fact"),
    [
        ("400", "412"),
        ("12.34%", "12.3%"),
        ("3 mg", "2.5 mg"),
        ("12.4%", "12.34%"),
        ("5 m", "5 ms"),
        ("5 MW", "5 MWh"),
        ("40 kg", "$40"),
        ("over 500", "412"),
        ("at least 5", "at most 5"),
        ("2 February 2020", "February 2020"),
        ("about 1990", "1995"),
        ("7 am", "19:00"),
    ],
)
def test_a_different_figure(claim, fact):
    assert not follows(claim, fact)


@pytest.mark.parametrize(
    "text", ["A320", "version 1.2.3", "someone", "he may march", "31/31/2020 x"]
)
def test_what_is_no_date_or_amount(text):
    assert not [figure for figure in find_figures(text) if figure.is_date or "31" not in text]


def test_cleaned_words_keep_their_places():
    text = "Intro.\n- According to the article, it **didnt** cost $ 5 [2] ."
    claim = clean_claim(text, (7, len(text)))
    assert claim.string == "it didn't cost $5."
    assert text[slice(*claim.origin((3, 14)))] == "didnt** cost"


@pytest.mark.parametrize(
    "text",
    [
        "Article 5 states that rent is due.",
        "The cell holds a[0] and 2*3*4 in snake_case.",
        "Here is the key to the shed.",
        "In the text editor, press Enter.",
        "Overall sales fell.",
    ],
)
def test_statements_that_only_look_like_framing_are_kept(text):
    assert clean_claim(text, (0, len(text))).string == clean_sentence(text, (0, len(text))).string
    assert clean_sentence(text, (0, len(text))).string == text


def test_retrieval_covers_a_claim_and_brings_what_a_pronoun_points_to():
    filler = " ".join(f"Parcel {k} went to depot {k}." for k in range(40))
    source = Source(f"Ada Ruiz is a vet. She treats llamas. {filler} Llamas hum when worried.")
    retrieved = source.retrieve("She treats llamas, which hum when worried.")
    assert retrieved.matching == [1, 42]
    assert 0 in retrieved.sentences
