import io
import re

import pytest
from hypothesis import given

import manli
from manli.differences.blocks import Block, Diff, Piece
from manli.report import write_diff_page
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


def block(status, old_place, *pieces, moved=False, reasons=()):
    """`old_place` orders the old sentences. A piece is its text, or its kind and its text."""
    whole = {"added": "inserted", "deleted": "deleted"}.get(status, "kept")
    pieces = tuple(Piece(*each) if type(each) is tuple else Piece(whole, each) for each in pieces)
    source = () if status == "added" else ((old_place, old_place + 1),)
    target = () if status == "deleted" else ((0, 1),)
    return Block(status, moved, source, target, (), reasons, pieces, opens_paragraph=True)


def unchanged(start, end):
    return [block("same", k, f"Clause {k} is exactly as it always was.") for k in range(start, end)]


def replaced(old, new):
    return ("deleted", old), ("inserted", new)


CONTRACT = [
    block("reworded", 0, "We ", *replaced("show", "display"), " the price."),
    *unchanged(3, 100),
    block("added", None, "Pets are welcome."),
    block("added", None, "So are children."),
    *unchanged(100, 103),
    block("deleted", 103, "Parking is free."),
    *unchanged(104, 200),
    block("same", 1, "Keys are at the desk.", moved=True),
    block("same", 2, "Ask for Ann.", moved=True),
    block("changed", 200, "Pay in ", *replaced("30", "14"), " days.", reasons=("number",)),
]


def page_of(blocks, **names):
    stream = io.StringIO()
    write_diff_page(Diff("", "", tuple(blocks)), stream, **names)
    return stream.getvalue()


def current(page):
    return page.get_attribute(".stop.current", "data-tag")


def test_changes_of_meaning_are_listed_first(show):
    page = show(page_of(CONTRACT))
    assert shown(page, "nav .why:visible") == ["changed: number", "deleted", "added: 2 sentences"]
    assert shown(page, "nav li:first-child :is(del, ins):visible") == ["30", "14"]
    page.click("nav summary")
    assert shown(page, "nav .why:visible")[3:] == ["reworded", "moved: 2 sentences"]


def test_the_redline_holds_every_sentence_in_order(show):
    page = show(page_of(CONTRACT))
    page.eval_on_selector_all(".origin", "all => all.forEach(note => note.remove())")
    expected = ["".join(piece.text for piece in each.pieces) for each in CONTRACT]
    assert [text.strip() for text in shown(page, "#redline p")] == expected
    assert shown(page, "#redline del") == ["show", "Parking is free.", "30"]


@pytest.mark.parametrize("size", [(1200, 700), PHONE])
def test_a_click_in_the_list_goes_to_the_change(show, size):
    page = show(page_of(CONTRACT), size)
    page.click("#unfold")
    assert not in_view(page, ".stop.changed")
    page.click("nav a.changed")
    assert current(page) == "changed"
    assert in_view(page, ".stop.changed")
    assert not scrolls_sideways(page)


def test_keys_and_buttons_go_to_the_next_and_previous_change(show):
    page = show(page_of(CONTRACT))
    page.click("#unfold")
    steps = "n reworded, n added, n deleted, N changed, p moved, P deleted, N changed, n reworded"
    for key, tag in map(str.split, steps.split(", ")):
        page.keyboard.press(key)
        assert current(page) == tag
        assert in_view(page, ".stop.current")
    page.click("#previous")
    assert page.text_content("#status") == "5 of 5: changed: number"


def test_a_move_shows_at_both_ends_and_its_old_place_leads_to_its_new(show):
    page = show(page_of(CONTRACT))
    assert shown(page, "#redline .moved") == ["Keys are at the desk.", "Ask for Ann."]
    assert shown(page, "#redline > p:first-child .origin q") == ["Keys are at the desk."]
    page.click(".origin")
    assert shown(page, "#redline .current") == shown(page, "#redline .moved")


def test_a_paragraph_that_moved_and_changed_has_one_old_place(show):
    moved = [
        block("same", 0, "First.", moved=True),
        block("changed", 1, *replaced("Two", "Six"), " more.", moved=True),
        block("same", 2, "Last.", moved=True),
    ]
    page = show(page_of([*unchanged(3, 9), *moved]))
    assert shown(page, ".origin q") == ["First."]
    assert shown(page, "nav .why:visible") == ["moved and changed"]


def test_long_unchanged_stretches_are_folded_but_for_a_sentence_at_each_end(show):
    page = show(page_of(CONTRACT))
    assert shown(page, ".fold summary") == ["95 unchanged sentences", "94 unchanged sentences"]
    visible = re.findall(r"Clause (\d+)", page.inner_text("#redline"))
    assert visible == ["3", "99", "100", "101", "102", "104", "199"]
    page.click(".fold summary")
    assert page.is_visible("text=Clause 50 is")


def test_equal_and_empty_documents_say_that_nothing_changed(show):
    for blocks in ([], unchanged(0, 30)):
        page = show(page_of(blocks))
        page.keyboard.press("n")
        assert page.text_content("#summary").startswith("No changes")
        assert shown(page, "nav, .current") == []


def test_a_move_is_followed_from_either_end_and_back_returns(show):
    page = show(page_of(CONTRACT))
    page.click("#unfold")
    page.locator(".back").scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    page.click(".back")
    assert in_view(page, ".origin") and not in_view(page, ".stop.moved")
    page.go_back()
    assert in_view(page, ".stop.moved") and page.evaluate("scrollY") == top


def test_the_next_change_is_the_next_from_what_is_in_view(show):
    page = show(page_of(CONTRACT))
    page.click("#unfold")
    for key, tag in (("n", "reworded"), ("n", "moved"), ("p", "deleted")):
        page.keyboard.press(key)
        assert current(page) == tag
        page.get_by_text("Clause 150 is").scroll_into_view_if_needed()


def handbook(fee, first=""):
    filler = "\n\n".join(f"Note {k} is as it always was, and will be." for k in range(20))
    rows = "\n".join(f"| spare part {k} | {k} | {fee if k == 30 else ''} |" for k in range(60))
    return (
        f"# Handbook\n\n## Rules\n\n{filler}\n\n## Fees\n\n{filler.replace('Note', 'Fee')}\n\n"
        f"| Part | Day | Week |\n|-|-|-|\n{rows}\n\n{first}1. Pay.\n1. Leave.\n   - by the door\n"
    )


@pytest.fixture
def structured(show):
    versions = handbook(""), handbook("9", first="1. Knock.\n")
    write_diff_page(manli.diff(*versions, input_format="markdown"), stream := io.StringIO())
    return show(stream.getvalue())


def test_headings_lists_and_tables_are_shown_as_such(structured):
    page = structured
    assert shown(page, "#redline :is(h2, h3):visible") == ["Handbook", "Fees"]
    assert "Rules" in page.inner_text(".fold summary")
    assert [each.strip() for each in shown(page, "#redline th:visible")] == ["Part", "Day", "Week"]
    assert page.inner_text("#redline tr:has(.added) td:nth-child(3)") == "9"
    assert shown(page, "nav .place")[0] == 'Fees, row "spare part 30", column "Week"'
    assert shown(page, "#redline li > p") == [
        "1. Knock.",
        "1.2. Pay.",
        "2.3. Leave.",
        "by the door",
    ]
    assert shown(page, "nav .why")[-1] == "renumbered: this and 1 more"
    assert page.locator("#redline tr:visible").count() < 10
    page.click("#unfold")
    assert page.is_visible("text=spare part 50")


def test_in_print_a_change_of_meaning_stands_out_without_colour(show):
    page = show(page_of(CONTRACT))
    page.emulate_media(media="print")
    bars = [
        page.eval_on_selector(f"p:has(> .{kind})", "p => getComputedStyle(p).borderLeftWidth")
        for kind in ("changed", "reworded")
    ]
    tag = page.eval_on_selector(".stop.changed", "n => getComputedStyle(n, '::before').color")
    page.emulate_media(media="null")
    assert bars == ["4px", "0px"] and tag == "rgb(0, 0, 0)"


def hostile(word):
    blocks = [
        block("changed", 1, word, *replaced(word, word), ("moved_to", word), reasons=(word,)),
        block("same", 0, word, moved=True),
        block("same", 2, word),
    ]
    return page_of(blocks, old_name=word, new_name=word)


@given(ANY_TEXT)
def test_no_text_changes_the_structure(text):
    assert elements(hostile(text).encode().decode()) == elements(hostile("plain"))


def test_markup_stays_text(show):
    text = " ".join(MARKUP)
    page = show(hostile(text), bypass_csp=True)
    page.keyboard.press("n")
    assert shown(page, "#redline :is(del, ins, .moved)") == [text] * 3
    assert text in page.text_content("#status")
    assert not ran_markup(page)


def test_the_page_works_in_the_dark_and_without_scripts(show):
    page = show(page_of(CONTRACT), scheme="dark", java_script_enabled=False)
    page.click("nav a.changed")
    assert page.text_content(":target") == "Pay in 3014 days."
    assert brightness(page, "#redline", "backgroundColor") < 0.2
    assert brightness(page, "#redline ins", "color") > 0.6
