"""Searching, pointing and reading on the page of alignments, in any script."""

from dataclasses import replace

import pytest

from manli.report import ShownPair
from manli.report.alignment_texts import shown_edits
from pages.looking import in_view, shown
from pages.test_alignment_page import ANN, FIRST, LONG, build, page_of


def left_edges(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(n => n.getBoundingClientRect().x)")


def test_search_finds_text_as_it_is_typed_and_not_the_pages_own_words(show):
    rows = [
        ShownPair(
            "a", build("`` I ca n't pay $ 5 , '' Ann 's son said -LRB- twice -RRB- .", "", [])
        ),
        ShownPair("b", build("“She won’t” – a well-known pair", "said son", [])),
        ShownPair("c", error="bad row"),
    ]
    page = show(page_of(rows))
    expected = {
        "can't": "a", "Ann’s": "a", "$5,": "a", "(twice).": "a", '"I can’t pay $5,"': "a",
        "won't": "b", "\"She won't\" -": "b", "well‑known": "b", "son said": "ab",
        '"son said"': "a", "“said son”": "b", "'son'": "ab", "Pair": "b", "skipped": "",
        "no text": "", "bad": "c", "sonsaid": "",
    }  # fmt: skip
    for words, ids in expected.items():
        page.fill("#search", words)
        assert shown(page, "h2:visible") == [f"Pair {id}" for id in ids], words


def test_the_legend_is_in_plain_words_and_has_gaps_and_relations_when_the_page_does(show):
    plain = ["same word", "another form", "reworded", "left out", "added", "moved"]
    assert shown(show(page_of([ShownPair("1", ANN)])), ".key") == plain
    gapped = build("turn it down", "reject it", [(0, 1, 2, 3, 0, 1), (1, 2, 1, 2)])
    edits = (replace(gapped.edits[0], relation="opposite"), *gapped.edits[1:])
    page = show(page_of([ShownPair("1", ANN), ShownPair("2", replace(gapped, edits=edits))]))
    assert shown(page, ".key .after-gap") == ["with a gap"]
    assert "relation" in page.text_content(".key:has([data-relation])")


@pytest.mark.parametrize(
    ("source", "marked"),
    [
        ("The", False), ("It rained . The", False), ("“ The", False), ("He said : `` The", False),
        ("Why ? ( The", False), ("in The", True), ("so , The", True), ("THE", True),
    ],
)  # fmt: skip
def test_a_capital_is_another_form_unless_it_opens_a_sentence(source, marked):
    last = len(source.split()) - 1
    assert shown_edits(build(source, "a the", [(last, last + 1, 1, 2)]))[0].reformed == marked
    assert shown_edits(build("a the", source, [(1, 2, last, last + 1)]))[0].reformed == marked


def test_a_resting_mouse_leaves_the_light_to_the_keyboard(show):
    page = show(page_of([ShownPair("1", LONG)]))
    page.focus(FIRST)
    page.hover('.source [data-edit="20"]')
    page.keyboard.press("End")
    page.wait_for_function("() => !document.querySelector('.source [data-edit=\"20\"]:hover')")
    assert in_view(page, ":focus") and shown(page, ".lit") == ["word399", "word399"]
    page.hover('.source [data-edit="398"]')
    assert shown(page, ".lit") == ["word398", "word398"]


def test_a_click_on_a_missed_link_leads_to_its_words(show):
    page = show(page_of([ShownPair("1", LONG, gold={*LONG.links, (1, 390)})]))
    page.click(".missed li")
    assert (in_view(page, ".source .lit"), in_view(page, ".target .lit")) == (True, False)
    page.click("text=To partner")
    assert (in_view(page, ".source .lit"), in_view(page, ".target .lit")) == (False, True)


def test_the_matrix_and_the_texts_light_up_together(show):
    page = show(page_of([ShownPair("1", ANN)]))
    page.click("[data-view=matrix]")
    page.hover(".target .SUB")
    assert shown(page, ".crossed") == ["passed", "away", "died"]
    page.hover(".matrix .EQ")
    assert shown(page, ".texts .lit") == shown(page, ".crossed") == ["Ann", "Ann"]
    corner = page.locator(".cells").bounding_box()
    page.mouse.move(corner["x"] + 10, corner["y"] + 50)
    assert shown(page, ".texts .lit") == shown(page, ".crossed") == ["Sadly", "today"]
    page.hover("h1")
    assert shown(page, ".lit, .crossed") == []
    page.mouse.click(corner["x"] + 10, corner["y"] + 50)
    page.hover("h1")
    assert shown(page, ".texts .lit") == ["Sadly", "today"]
    page.click("[data-view=matrix]")
    assert shown(page, ".lit") == []


def test_a_large_matrix_follows_the_keyboard(show):
    page = show(page_of([ShownPair("1", LONG)]))
    page.click("[data-view=matrix]")
    page.focus('.source [data-edit="0"]')
    page.keyboard.press("ArrowRight")
    page.locator(".matrix").scroll_into_view_if_needed()
    assert page.evaluate("document.querySelector('.matrix').scrollTop") > 7000
    assert shown(page, ".crossed") == ["word1", "word1"]


def test_right_to_left_text_is_read_from_the_right_with_its_foreign_names_in_order(show):
    hebrew = "New York אישרה את ההצעה"
    page = show(page_of([ShownPair("1", build(hebrew, "قال مرحبا", [(2, 3, 0, 1)]))]))
    new, york, *rest = left_edges(page, ".source .t")
    assert york > new > rest[0] > rest[1] > rest[2] > 600
    page.hover(".source .SUB")
    source, target = left_edges(page, "#status bdi")
    assert source < target


@pytest.mark.parametrize("key", ["Enter", "Escape"])
def test_the_search_box_lets_go_of_the_keyboard(show, key):
    page = show(page_of([ShownPair("1", ANN), ShownPair("2", ANN)]))
    page.keyboard.type("/ann")
    assert page.locator("#search:focus").input_value() == "ann"
    page.keyboard.press(key)
    assert page.locator("#search:focus").count() == 0
