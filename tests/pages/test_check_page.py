import io
from types import SimpleNamespace

import pytest
from hypothesis import given

from manli.accounting.entries import Entry
from manli.checking import Claim, Conflict, Evidence, Quote
from manli.checking.reply import read_reply
from manli.report import write_check_page
from pages.looking import (
    ANY_TEXT,
    MARKUP,
    PHONE,
    brightness,
    elements,
    in_view,
    ran_markup,
    scrolls_sideways,
    shown,
)

# JavaScript counts the first character as two, and Python as one.
FILLER = "🚚 Nothing else of note happened in the town on that day. " * 80
TRUCKS, GRAIN, MAYOR = "Acme bought 40 trucks.", "They carry grain.", "The mayor agreed."
SOURCE = f"{MAYOR} {FILLER}{TRUCKS} {FILLER}{GRAIN}"
TEXT = "Sure! 🚚 The mayor agreed. The trucks carry grain to Spain. Acme bought 400 trucks."


def quote(text, words):
    return Quote(words, text.index(words), text.index(words) + len(words))


def checked(source, text, claims, name="1", passages=(), label=None, account=(), **more):
    """A result with verdicts of our choosing. A claim is (words, support, sources, finding)."""
    built = []
    for words, support, sources, finding in claims:
        sentences = tuple(quote(source, each) for each in sources)
        verdict, unsupported, conflicts = "entailment", (), ()
        if isinstance(finding, str):
            verdict, unsupported = "neutral", (quote(text, finding),)
        elif finding:
            kind, new, old = finding
            conflict = Conflict(kind, quote(text, new), quote(source, old), sentences[-1])
            verdict, conflicts = "contradiction", (conflict,)
        found = sentences, (), unsupported, conflicts, None, verdict, support
        built.append(Claim(quote(text, words), *found, account=account))
    support = min((claim.support for claim in built), default=1)
    evidence = Evidence(tuple(built), support, source, text, passages, **more)
    return SimpleNamespace(id=name, label=label, evidence=evidence, error=None)


SUMMARY = checked(
    SOURCE,
    TEXT,
    [
        (MAYOR, 0.98, [MAYOR], None),
        ("The trucks carry grain to Spain.", 0.2, [TRUCKS, GRAIN], "to Spain"),
        ("Acme bought 400 trucks.", 0.03, [MAYOR, TRUCKS], ("number", "400", "40")),
    ],
)
FAITHFUL = checked(MAYOR, MAYOR, [(MAYOR, 0.99, [MAYOR], None)], "faithful", label="yes")


def page_of(*results, **options):
    stream = io.StringIO()
    write_check_page(iter(results), stream, **options)
    return stream.getvalue()


def lit_in_source(page):
    return "".join(shown(page, ".source .evidence"))


def test_the_worst_claims_come_first_beside_the_source(show):
    page = show(page_of(SUMMARY))
    assert shown(page, ".claim .verdict") == ["contradicted", "not supported", "supported"]
    assert shown(page, ".claim mark") == ["400", "to Spain"]
    assert shown(page, ".finding")[0] == "Number: 400, but the source has 40"
    assert shown(page, ".source .prose, .whole .prose") == [TEXT, SOURCE]
    claim, source = (page.locator(each).first.bounding_box() for each in (".claim", ".scroller"))
    assert claim["x"] + claim["width"] <= source["x"]
    assert claim["y"] == pytest.approx(source["y"], abs=2)


@pytest.mark.parametrize("size", [(1200, 700), PHONE])
def test_a_click_on_a_claim_goes_to_its_evidence(show, size):
    page = show(page_of(SUMMARY), size)
    assert not in_view(page, ".source .conflict")
    page.click(".claim.contradiction")
    assert shown(page, ".disputed") == ["40"]
    assert lit_in_source(page) == MAYOR + TRUCKS
    assert in_view(page, ".disputed")
    assert in_view(page, ".claim.current")
    page.click(".claim.entailment")
    assert lit_in_source(page) == MAYOR
    assert in_view(page, ".source .evidence")
    assert in_view(page, ".claim.current")
    assert not scrolls_sideways(page)


def test_another_click_goes_to_the_next_sentence_of_the_evidence(show):
    page = show(page_of(SUMMARY))
    for expected in (False, True, False):
        page.click(".claim.neutral")
        assert in_view(page, f".source mark:text('{GRAIN}')") == expected


def test_a_click_in_the_source_or_the_whole_text_goes_to_the_claim(show):
    page = show(page_of(SUMMARY))
    page.click(f".source mark:text('{GRAIN}')")
    assert shown(page, ".current .verdict") == ["not supported"]
    assert in_view(page, f".source mark:text('{GRAIN}')")
    page.click(".whole summary")
    page.click(".whole .conflict")
    assert shown(page, ".current .verdict") == ["contradicted"]


def test_the_keyboard_goes_through_the_claims(show):
    page = show(page_of(SUMMARY))
    for key, number in [("n", "3"), ("n", "2"), ("p", "3"), ("p", "1"), ("Shift+Tab", "2")]:
        page.keyboard.press(key)
        assert page.get_attribute(":focus", "data-claim") == number
    page.keyboard.press("Enter")
    assert lit_in_source(page) == TRUCKS + GRAIN


def test_a_file_of_pairs_is_worst_first_and_can_be_searched(show):
    skipped = SimpleNamespace(id="bad", label=None, evidence=None, error="too long")
    page = show(page_of(FAITHFUL, SUMMARY, skipped))
    assert shown(page, "h2") == ["Pair bad", "Pair 1", "Pair faithful"]
    assert page.text_content("#summary") == (
        "3 pairs · 1 skipped · 4 claims: 1 contradicted, 1 not supported, 2 supported"
    )
    page.select_option("#order", "position")
    assert shown(page, "h2") == ["Pair faithful", "Pair 1", "Pair bad"]
    page.click("#search")
    page.keyboard.type("spain")  # Its p and n are letters here, and no commands.
    assert shown(page, "h2:visible") == ["Pair 1"]
    page.click("#next")
    assert shown(page, ".current .verdict") == ["contradicted"]
    assert in_view(page, ".disputed")


def test_passages_are_numbered_and_wrapped_lines_are_joined(show):
    wrapped = "The trucks that Acme bought in the spring will\r\ncarry these:\n- grain\n- coal"
    source = f"{MAYOR}\n\n{wrapped}"
    passages = ((0, len(MAYOR)), (len(MAYOR) + 2, len(source)))
    page = show(page_of(checked(source, "Coal.", [("Coal.", 1, ["coal"], None)], "1", passages)))
    assert shown(page, ".source h4") == ["Passage 1", "Passage 2"]
    assert page.inner_text(".source p:has(+ ul)") == wrapped.split("\n-")[0].replace("\r\n", " ")
    assert shown(page, ".source li > div") == ["grain", "coal"]
    assert shown(page, ".source mark") == ["coal"]


def test_a_claim_without_evidence_and_a_text_without_claims_say_so(show):
    page = show(page_of(checked("", "Hi.", [("Hi.", 0, [], "Hi.")]), checked(MAYOR, "", [])))
    page.click(".claim")
    assert shown(page, ".finding") == ["Not in the source: the claim as a whole"]
    assert "nothing in the source" in page.text_content("#status")
    assert page.is_visible("text=The text makes no claim.")


PLANS = "# Plans\n\n| Plan | Seats |\n|---|---|\n| **Solo** | 1 |\n| Team | 15 |\n"
REPLY = "Great question! It has:\n\n1. **50** seats"


def plans():
    seats, fifty = (quote(REPLY, words) for words in ("seats", "50"))
    at = PLANS.index("Seats")
    account = [
        Entry(None, (fifty.start, fifty.end), None, "number"),
        Entry((at, at + 5), (seats.start, seats.end), "letters"),
    ]
    claims = [("**50** seats", 0.04, ["15"], ("number", "50", "15"))]
    more = {"question": "How large is Team?", "skipped": read_reply(REPLY).skipped}
    return checked(PLANS, REPLY, claims, account=account, **more)


def test_tables_lists_the_question_and_unchecked_words_are_shown(show):
    page = show(page_of(plans()))
    assert shown(page, ".question span") == ["How large is Team?"]
    assert shown(page, ".source th, .source td") == ["Plan", "Seats", "Solo", "1", "Team", "15"]
    assert shown(page, ".claim .prose, .whole li > div") == ["50 seats"] * 2
    assert shown(page, ".finding") == ["Number: 50, but the source has 15 (Team, Seats)"]
    assert shown(page, ".not-checked") == ["Not checked: Great question! (courtesy)"]
    assert shown(page, ".whole .unchecked") == ["Great question!", "It has:"]
    page.click(".claim")
    assert shown(page, "td .disputed") == ["15"]
    page.click("text=1 of 2 edits accounted for")
    assert shown(page, ".account td:visible") == [
        *("50", "", "nothing: number"),
        *("seats", "Seats", "its letters"),
    ]


def test_a_record_shows_its_keys_and_a_wide_table_fits_a_phone(show):
    record = '{"name": "Leeds", "vans": [{"make": "Ford"}]}'
    wide = "|" + " heading |" * 12 + "\n|" + "-|" * 12 + "\n|" + " Ford |" * 12
    results = [checked(each, "Ford.", [("Ford.", 1, ["Ford"], None)]) for each in (record, wide)]
    page = show(page_of(*results), PHONE)
    assert shown(page, "dt") == ["name", "vans", "make"]
    assert shown(page, "dd dd mark") == ["Ford"]
    assert not scrolls_sideways(page)


def test_a_text_without_claims_is_not_supported(show):
    page = show(page_of(checked(MAYOR, "", [])))
    assert shown(page, "article > header :not(h2)") == ["nothing to check"]
    assert page.text_content("#summary") == "1 pair · 1 with nothing to check · 0 claims"


def test_the_counts_follow_the_filter_and_the_search(show):
    page = show(page_of(FAITHFUL, SUMMARY, checked(MAYOR, "", [], "empty")))
    whole = page.text_content("#summary")
    for wanted, pairs, verdicts, counts in [
        (
            "flagged",
            ["1"],
            ["contradicted", "not supported"],
            "2 of 4 claims: 1 contradicted, 1 not",
        ),
        ("unanswered", ["empty"], [], "1 of 3 pairs · 1 with nothing to check · 0 of 4 claims"),
        ("entailment", ["1", "faithful"], ["supported"] * 2, "2 of 4 claims: 2 supported"),
    ]:
        page.select_option("#filter", wanted)
        assert shown(page, "h2:visible") == [f"Pair {name}" for name in pairs]
        assert shown(page, ".claim:visible .verdict") == verdicts
        assert counts in page.text_content("#summary")
    page.click("#next")
    assert shown(page, ".current .verdict") == ["supported"]
    page.fill("#search", "spain")
    assert page.text_content("#tally") == "1 of 4 claims: 1 supported"
    page.fill("#search", "zebra")
    assert page.is_visible("#no-match")
    page.fill("#search", "")
    page.select_option("#filter", "all")
    assert page.text_content("#summary") == whole


def test_on_a_phone_a_button_leads_back_to_the_list(show):
    page = show(page_of(*[SUMMARY] * 4), PHONE)
    page.locator(".claim").first.click()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert not in_view(page, ".claim.current")
    page.click("#back")
    assert in_view(page, ".claim.current")


def test_on_paper_each_claim_quotes_its_evidence_and_the_source_is_whole(show):
    page = show(page_of(SUMMARY, plans()))
    assert not page.is_visible(".cited")
    page.emulate_media(media="print")
    try:
        assert "Team, Seats: 15" in shown(page, ".cited:visible")
        assert not page.eval_on_selector(".scroller", "e => e.scrollHeight > e.clientHeight + 1")
        assert not page.is_visible("#filter")
    finally:
        page.emulate_media(media="screen")


def hostile(word):
    source, text = f"a {word} b", f"c {word} d e"
    claims = [(f"c {word} d", 0.1, [source], (word, f" {word} ", f" {word} "))]
    skipped = SimpleNamespace(id=word, label=word, evidence=None, error=word)
    account = [Entry((0, len(source)), (0, len(text)), None, word)]
    more = {"question": word, "passage_ids": [word]}
    result = checked(source, text, claims, word, [(0, len(source))], word, account, **more)
    return page_of(result, skipped, title=word)


OWN_ELEMENTS = elements(page_of(plans(), SUMMARY) + hostile("plain"))


@given(ANY_TEXT)
def test_no_text_changes_the_structure(text):
    line = f"x{''.join(text.splitlines())}x"
    assert elements(hostile(line).encode().decode()) == elements(hostile("plain"))


@given(ANY_TEXT)
def test_line_breaks_and_bullets_make_only_the_pages_own_elements(text):
    found = elements(hostile(text).encode().decode())
    assert {tag for tag, _ in found} <= {tag for tag, _ in OWN_ELEMENTS} | {"pre"}
    assert {n for _, names in found for n in names} <= {
        n for _, names in OWN_ELEMENTS for n in names
    }


def test_markup_stays_text(show):
    text = " ".join(MARKUP)
    page = show(hostile(text), bypass_csp=True)
    page.click(".claim")
    assert lit_in_source(page) == f"a {text} b"
    assert not ran_markup(page)


def test_the_page_can_be_read_in_the_dark_and_without_scripts(show):
    page = show(page_of(SUMMARY), scheme="dark", java_script_enabled=False)
    assert page.is_visible(".finding")
    assert not page.is_visible("#next")
    assert brightness(page, "article", "backgroundColor") < 0.2
    assert brightness(page, ".claim mark", "color") > 0.8
