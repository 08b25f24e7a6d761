"""Reading the text that is checked. The cases in reply_cases.tsv are model-labelled."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manli.checking.reply import Excerpt, as_statement, plain, read_reply

_LINES = (Path(__file__).parent / "reply_cases.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.split("\t") for line in _LINES[1:]]
TALK = [sentence for kind, sentence in CASES if kind != "claim"]
SSO = "Does the plan include SSO?"


def claims(text, question=None):
    return [each.excerpt.string for each in read_reply(text, question).assertions]


def skipped(text, question=None):
    return [(text[slice(*each.chars)], each.kind) for each in read_reply(text, question).skipped]


def cited(text, ids=()):
    return [
        (text[slice(*mark.chars)], mark.passages, each.excerpt.string[slice(*mark.covers)])
        for each in read_reply(text, ids=ids).assertions
        for mark in each.citations
    ]


def test_talk_is_skipped_and_what_only_looks_like_it_is_kept():
    def kind(sentence):
        kinds = [kind for _, kind in skipped(sentence)]
        return "claim" if claims(sentence) else "refusal" if "refusal" in kinds else "talk"

    assert [(want, sentence) for want, sentence in CASES if kind(sentence) != want] == []


def test_no_fact_is_lost_beside_any_talk():
    facts = ["the shop is shut", "refunds take weeks", "prices doubled", "the fee is 9 euros"]
    joints = [", but ", "; ", " because ", ", and ", " — ", ", as ", ". ", ": "]
    draw = random.Random(0)
    for talk in TALK:
        for fact in facts:
            joint, words = draw.choice(joints), talk.rstrip(".!?:")
            for text in (f"{words}{joint}{fact}.", f"{fact.capitalize()}{joint}{talk}"):
                assert fact in " ".join(claims(text)).lower(), text


@pytest.mark.parametrize("literal", ["by Friday", "on 555-0100", "at help@acme.com", "for $5"])
def test_a_number_a_date_or_an_address_makes_talk_a_claim(literal):
    texts = [f"{talk.rstrip('.!?:')} {literal}." for talk in TALK]
    assert [text for text in texts if literal not in " ".join(claims(text))] == []


def test_a_number_that_the_question_gave_is_no_new_fact():
    text = "I couldn't find the revenue for 2023."
    assert claims(text) == [text]
    assert skipped(text, "What was the revenue in 2023?") == [(text, "refusal")]


def test_clauses_are_skipped_one_by_one():
    text = (
        "Hi Ann, the passage does not mention a discount, but the fee is 400 euros. Any questions?"
    )
    assert claims(text) == ["the fee is 400 euros."]
    assert skipped(text) == [
        ("Hi Ann", "courtesy"),
        ("the passage does not mention a discount", "refusal"),
        ("Any questions?", "question"),
    ]


@pytest.mark.parametrize("ending", ["Best regards,\nAcme Support", "Thanks,\n\nAcme Support"])
def test_a_signature_is_no_claim(ending):
    assert claims(f"It is red.\n\n{ending}") == ["It is red."]


@pytest.mark.parametrize(
    "text",
    [
        "Article 5 states that rent is due.",
        "The cell holds a[0] and 2*3*4 in snake_case.",
        "Here is the key to the shed.",
        "In the text editor, press Enter.",
        "Overall sales fell.",
        "To cancel, please contact support.",
        "If you get a rash, contact your doctor.",
        "The food is fresh, great and cheap.",
        "Sit back and enjoy the view.",
        "It is unclear why he left.",
        "Document 7 must be signed.",
    ],
)
def test_statements_that_only_look_like_framing_stay_whole(text):
    assert (claims(text), cited(text)) == ([text], [])


@pytest.mark.parametrize(
    "text",
    [
        "1. It is red. 2. It is big.",
        "1) It is red. 2) It is big.",
        "1. It is red 2. It is big",
        "Key points: 1. It is red 2. It is big",
        "The article can be summarized as follows: It is red. It is big. (6 words)",
        "Summary (6 words): It is red. It is big.\n\nWord count: 6",
        "It is red (step 1). It is big (step 2).",
        'The answer to the question "Is 2 big?" is:\n\nIt is red. It is big.',
        "Step 1 - It is red.\nStep 2: It is big.",
        "Follow these 2 steps:\n- It is red.\n- It is big.",
        "Here are 2 facts:\n- It is red.\n- It is big.",
        "## Step 1\n\n- It is red.\n\n## Step 2\n\n- It is big.",
    ],
)
def test_the_numbers_of_the_reply_itself_are_in_no_claim(text):
    assert [claim.rstrip(".") for claim in claims(text)] == ["It is red", "It is big"]
    assert not any("2" in each.lead_in for each in read_reply(text).assertions)


def test_a_passage_that_is_spoken_of_keeps_its_number_in_the_mark():
    assert cited("Passage 2 describes a quilt.") == [
        ("Passage 2", ("2",), "The passage describes a quilt")
    ]


def test_cleaned_words_keep_their_places():
    text = "Intro.\n- According to the article, it **didnt** cost $ 5 [2] ."
    claim = read_reply(text).assertions[-1].excerpt
    assert claim.string == "it didn't cost $5."
    assert text[slice(*claim.origin((3, 14)))] == "didnt** cost"
    assert plain(Excerpt.of("2**10 is “big”", (0, 14))).string == '2**10 is "big"'


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("It is red [1].", ["1"]),
        ("It is red.[1, 2]", ["1", "2"]),
        ("It is red [1][3].", ["1", "3"]),
        ("It is red [1], [3].", ["1", "3"]),
        ("It is red [1-3].", ["1", "2", "3"]),
        ("It is red[^1].", ["1"]),
        ("It is red [[2]](https://a.example/b).", ["2"]),
        ("It is red [doc2].", ["2"]),
        ("It is red (Passages 1 and 2).", ["1", "2"]),
        ("It is red. (Passage 2)", ["2"]),
        ("It is red (Source: faq-7, p. 3).", ["faq-7"]),
        ("It is red [colours.pdf].", ["colours.pdf"]),
        ("It is red【2†source】.", ["2"]),
        ("It is red<sup>2</sup>.", ["2"]),
        ("According to passage 3, It is red.", ["3"]),
        ("Passage 3 states that It is red.", ["3"]),
        ("It is red, as stated in the second passage.", ["2"]),
        ("It is red.\n\nSource: doc2", ["2"]),
        ("It is red [KB-17].", ["KB-17"]),
    ],
)
def test_marks_leave_the_claim_and_name_their_passages(text, passages):
    (claim,) = read_reply(text, ids=["kb-17"]).assertions
    assert claim.excerpt.string == "It is red."
    assert [name for mark in claim.citations for name in mark.passages] == passages


def test_a_mark_covers_the_words_since_the_last_one():
    assert cited("It is red [1] and has wheels [2][3].") == [
        ("[1]", ("1",), "It is red"),
        ("[2]", ("2",), "and has wheels"),
        ("[3]", ("3",), "and has wheels"),
    ]
    assert cited("It is red. It is big.\n\nSources: [1], [2]") == []


def test_a_name_is_an_id_before_it_is_a_position():
    (mark,) = read_reply("It is red (Source: 2, FAQ, 9, doc1).").assertions[0].citations
    assert mark.resolve(["2", "faq", None]) == (0, 1, None, 0)
    assert mark.resolve([None, None]) == (1, None, None, 0)


def test_no_fact_is_lost_in_a_lead_in_or_a_tick():
    assert claims("The shop is shut, so here are the options:\n- wait") == [
        "The shop is shut",
        "wait",
    ]
    assert claims("| Plan | SSO | API |\n|---|---|---|\n| Team | ✔️ | ❌ |") == ["Yes", "No"]


def test_items_and_cells_have_their_lead_in():
    text = (
        "Here is a summary in 50 words:\n\n## Limits\n\n"
        "You cannot return:\n- gift cards\n- food\n"
        "\nHere are the plans:\n\n"
        "| Plan | Help |\n|---|---|\n| Team | Excellent |\n\n## It costs $9"
    )
    assert [(each.lead_in, each.excerpt.string) for each in read_reply(text).assertions] == [
        ("You cannot return:", "gift cards"),
        ("You cannot return:", "food"),
        ("the plans: Team: Help:", "Excellent"),
        ("", "It costs $9"),
    ]
    assert ("Limits", "heading") in skipped(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She worked at Google.", True),
        ("Before that Ann was at Google.", True),
        ("This costs 5 euros.", True),
        ("Acme sold it in May.", True),
        ("Includes 15 seats.", True),
        ("Acme sold its trucks.", False),
        ("It is important to wash the fruit.", False),
        ("Brooke tries to convince Deacon.", False),
        ("There are 40 trucks.", False),
    ],
)
def test_what_needs_the_sentence_before(text, expected):
    assert read_reply(text).assertions[0].needs_previous == expected


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        (SSO, "Yes, it does, and it costs $5.", [("Yes, it does", True), ("it costs $5.", False)]),
        (SSO, "No - only Business has it.", [("No", True), ("only Business has it.", False)]),
        (SSO, "Great question! Unfortunately, no.", [("no.", True)]),
        (SSO, "I'm afraid not.", [("I'm afraid not.", True)]),
        (SSO, "Absolutely!", [("Absolutely!", True)]),
        (SSO, "Sure! It has no SSO.", [("It has no SSO.", False)]),
        (SSO, "No problem! I don't know.", []),
        ("Can you tell me the fee?", "Yes, the fee is 5.", [("the fee is 5.", False)]),
        ("What share agreed?", "About 40%", [("About 40%", True)]),
        ("What is the fee?", "The show airs on CBS.", [("The show airs on CBS.", False)]),
        (
            "What is the fee?",
            "It is low. Cash only.",
            [("It is low.", False), ("Cash only.", False)],
        ),
        ("How long?", "5 working days from now", [("5 working days from now", True)]),
        ("How was it rated?", "Excellent.", [("Excellent.", True)]),
        ("How do I cancel?", "Contact support.", [("Contact support.", True)]),
        (None, "Yes, it is red.", [("it is red.", False)]),
        (None, "Yes.", [("Yes.", False)]),
    ],
)
def test_short_answers(question, text, expected):
    found = read_reply(text, question).assertions
    assert [(each.excerpt.string, each.is_short_answer) for each in found] == expected


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        (SSO, "No.", "The plan does not include SSO."),
        (SSO, "Yes, it does", "The plan includes SSO."),
        ("Hi. Can I return my card?", "No", "You cannot return your card."),
        ("Are gift cards refundable?", "Yes", "Gift cards are refundable."),
        ("When is the library closed?", "Sundays", "The library is closed on Sundays."),
        ("What share of staff work at home?", "About 40%", "About 40% of staff work at home."),
        ("How many seats does Team have?", "15", "Team has 15 seats."),
        ("How many people died?", "12", "12 people died."),
        ("Who is the CFO?", "Maria Chen", "The CFO is Maria Chen."),
        ("What is the fee charged for?", "parking", "The fee is charged for parking."),
        ("Must I pay?", "No", None),
        ("Do all plans include SSO?", "No", None),
        ("Doesn't it include SSO?", "Yes", None),
        ("Does customer support work late?", "Yes", None),
        ("Is it open? Is it free?", "Yes", None),
        ("Who did Acme sue?", "Volvo", None),
    ],
)
def test_a_statement_is_made_only_where_that_is_safe(question, answer, statement):
    assert as_statement(question, answer) == (statement or f"{question} {answer}")


PIECES = [*TALK[::9], "Yes", "No", "it is", "what", "40", "[1]", "(Passage 2)", *"*-|#,.?:\n—"]
ANY_REPLY = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=10).map(" ".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(ANY_REPLY, st.sampled_from([None, SSO]) | ANY_REPLY)
def test_any_text_gives_ranges_that_lie_apart(text, question):
    reply = read_reply(text, question)
    spans = sorted(each.chars for each in (*reply.assertions, *reply.skipped))
    ends = [0, *(at for span in spans for at in span), len(text)]
    assert ends == sorted(ends)
    assert isinstance(as_statement(question or "", text), str)
