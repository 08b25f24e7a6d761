import io
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from samples import ROOT

from manli.alignment import Alignment, Edit
from manli.decoders.why_not import Absence
from manli.errors import InputError
from manli.report import ShownPair, notebook_html, write_page
from manli.report.reasons import main_reasons, topic_of
from manli.text import Text, Tokens, tokens_in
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

LEMMAS = {"ran": "run", "runs": "run"}


def text_of(words):
    tokens = Tokens.join(words.split() if isinstance(words, str) else words)
    lemmas = tuple(LEMMAS.get(word, word.lower()) for word in tokens.tokens)
    flat = [(value,) * len(tokens) for value in ("NN", "NOUN", -1, "ROOT")]
    return Text(tokens.string, tokens.tokens, tokens.offsets, lemmas, *flat)


def build(source, target, boxes, reasons=(("same_lemma", 2.5), ("distortion", -0.5))):
    """A box is its source's ranges and then its target's one range, all in a row."""
    source, target = text_of(source), text_of(target)
    edits = []
    for *bounds, c, d in boxes:
        a, b, parts = bounds[0], bounds[-1], tuple(zip(bounds[::2], bounds[1::2], strict=True))
        kind = "EQ" if source.lemmas[a:b] == target.lemmas[c:d] else "SUB"
        chars = source.chars((a, b)), target.chars((c, d))
        confidence = 0.9 - 0.1 * (len(edits) % 9)
        edits.append(Edit(kind, (a, b), (c, d), *chars, 2.0, confidence, reasons, parts))
    for k in sorted(
        set(range(len(source))) - {i for e in edits for i in tokens_in(e.source_parts)}
    ):
        edits.append(Edit("DEL", (k, k + 1), None, source.offsets[k], None, -0.1))
    for k in sorted(
        set(range(len(target))) - {j for e in edits for j in tokens_in(e.target_parts)}
    ):
        edits.append(Edit("INS", None, (k, k + 1), None, target.offsets[k], -0.1))
    return Alignment(source, target, tuple(edits), sum(edit.score for edit in edits), True)


ANN = build(
    "Sadly Ann passed away .", "Ann died today .", [(1, 2, 0, 1), (2, 4, 1, 2), (4, 5, 3, 4)]
)
# The first word of each text is linked to the last of the other.
WORDS = [f"word{k}" for k in range(400)]
LONG = build(WORDS, WORDS[::-1], [(k, k + 1, 399 - k, 400 - k) for k in range(400)])
FIRST, PARTNER = '.source [data-edit="0"]', '.target [data-edit="0"]'


def page_of(rows, **options):
    stream = io.StringIO()
    write_page(rows, stream, **options)
    return stream.getvalue()


@given(ANY_TEXT)
def test_no_text_changes_the_structure(text):
    def structure(word):
        alignment = build([word, "b", word], ["c", word], [(0, 2, 0, 1)], reasons=((word, 1.0),))
        row = ShownPair(
            word,
            alignment,
            gold={(2, 1)},
            label=word,
            absences=[Absence((2, 1), (word, word), "score", 1.0)],
        )
        html = page_of([row, ShownPair(word, error=word)], title=word) + notebook_html(alignment)
        return elements(html.encode().decode())

    assert structure(text) == structure("plain")


def test_an_error_in_the_input_leaves_a_whole_page_of_the_rows_before_it():
    def rows():
        yield ShownPair("first", ANN)
        raise InputError("bad row")

    stream = io.StringIO()
    with pytest.raises(InputError, match="bad row"):
        write_page(rows(), stream)
    assert "Pair first" in stream.getvalue()
    assert "stopped before the end" in stream.getvalue()
    assert stream.getvalue().endswith("</html>\n")


def test_gold_links_outside_the_texts_are_named():
    with pytest.raises(InputError, match="pair '7': the gold link 9-0"):
        page_of([ShownPair("7", ANN, gold={(9, 0)})])


def test_rows_wait_on_disk(tmp_path):
    alignment = build(["long" * 2000], ["short"], [])
    path = tmp_path / "page.html"
    with path.open("w", encoding="utf-8") as stream:
        tracemalloc.start()
        write_page((ShownPair(str(k), alignment) for k in range(1000)), stream)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < path.stat().st_size / 5


def test_linked_phrases_light_up_together_on_hover(show):
    page = show(page_of([ShownPair("1", ANN), ShownPair("2", ANN)]))
    page.hover(".target .SUB")
    assert shown(page, ".lit") == ["passed away", "died"]
    assert "confidence 80%" in page.text_content("#status")
    page.hover("h1")
    assert shown(page, ".lit") == []


def test_the_keyboard_reaches_phrases_partners_and_reasons(show):
    page = show(page_of([ShownPair("1", ANN)]))
    page.focus("[data-view=matrix]")
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert shown(page, ".lit") == ["passed away", "died"]
    page.keyboard.press("ArrowDown")
    assert shown(page, ":focus") == ["died"]
    page.keyboard.press("Enter")
    assert shown(page, ".topics tr") == ["The same word+2.50", "Position in the two texts−0.50"]
    page.keyboard.press("Escape")
    assert shown(page, ".reasons") == []
    page.keyboard.press("Shift+Tab")
    assert shown(page, ":focus") == ["passed away"]


def test_edit_types_differ_in_more_than_colour(show):
    page = show(page_of([ShownPair("1", ANN)]))
    shape = """node => { const s = getComputedStyle(node);
        return [s.borderTopStyle, s.borderBottomStyle, s.textDecorationLine].join() }"""
    kinds = ("EQ", "SUB", "DEL", "INS")
    assert len({page.eval_on_selector(f".texts .{kind}", shape) for kind in kinds}) == 4


def test_the_worst_pairs_come_first_with_their_missed_and_wrong_links(show):
    links, absence = set(ANN.links), Absence((0, 2), ("Sadly", "today"), "score", 1.0)
    rows = [
        ShownPair("no gold", ANN),
        ShownPair("right", ANN, gold=links - {(3, 1)}, possible={(3, 1), (0, 2)}),
        ShownPair("close", ANN, gold=links | {(0, 2)}),
        ShownPair("far", ANN, gold={(1, 0), (0, 2)}, absences=[absence]),
    ]
    page = show(page_of(rows))
    assert shown(page, "h2") == ["Pair far", "Pair close", "Pair right", "Pair no gold"]
    assert "1 matching the gold · links: 2 missed, 3 wrong" in page.text_content("#summary")
    assert shown(page, ".wrong li") == ["passed – died", "away – died", ". – ."]
    assert shown(page, ".absent li") == [str(absence)]
    page.hover(".missed li")
    assert shown(page, ".texts .lit") == ["Sadly", "today"]
    page.select_option("#order", "position")
    assert shown(page, "h2") == [f"Pair {row.id}" for row in rows]


def test_the_matrix_and_the_table_show_every_edit(show):
    scores = np.zeros((5, 4), dtype=np.float32)
    scores[0, 2] = 0.4
    page = show(page_of([ShownPair("1", replace(ANN, link_scores=scores), gold={(1, 0), (0, 2)})]))
    page.click("[data-view=matrix]")
    assert shown(page, ".matrix text") == [*ANN.source.tokens, *ANN.target.tokens]
    kinds = ("EQ", "SUB", "missed", "wrong", "shade")
    assert [page.locator(f".matrix .{kind}").count() for kind in kinds] == [2, 1, 1, 3, 1]
    box = page.locator(".matrix .missed").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    assert shown(page, ".matrix .crossed") == ["Sadly", "today"]
    page.click("button:text('Edits')")
    assert shown(page, ".edits td:first-child") == [edit.type for edit in ANN.edits]
    page.click("button:text('Matrix')")
    assert page.locator(".matrix").count() == 0


def test_markup_stays_text_in_every_view(show):
    text = " ".join(MARKUP)
    alignment = build(MARKUP, MARKUP, [(0, 2, 0, 1), (3, 4, 3, 4)], reasons=((text, 1.0),))
    rows = [ShownPair(text, alignment, gold={(2, 2)}, label=text), ShownPair("2", error=text)]
    # Without the page's policy, which would hide a mistake in the escaping.
    page = show(page_of(rows, title=text), bypass_csp=True)
    for control in ("[data-view=matrix]", "[data-view=edits]", ".source .SUB"):
        page.click(control)
    assert shown(page, "p.source, .label, h1, .topics td:first-child") == [text] * 4
    assert text in page.text_content(".skipped")
    assert not ran_markup(page)


def test_empty_pages_and_empty_texts_work(show):
    assert show(page_of([])).text_content("#summary") == "0 pairs"
    page = show(page_of([ShownPair("1", build([], ["a", ""], []))]))
    page.click("[data-view=matrix]")
    assert shown(page, ".matrix text") == ["a", ""]


def test_a_thousand_pairs_are_laid_out_only_when_reached(show):
    page = show(page_of(ShownPair(str(k), ANN) for k in range(1000)))
    last = page.locator("article:last-child .target .SUB")
    assert not last.evaluate("node => node.checkVisibility({contentVisibilityAuto: true})")
    last.click()
    assert shown(page, "article:last-child .lit") == ["passed away", "died"]


def test_a_narrow_screen_does_not_scroll_sideways(show):
    rows = [ShownPair("x" * 200, build(["y" * 300, *"abcdefghijklmnopqrstuvwxyz"], ["z"], []))]
    page = show(page_of(rows), PHONE)
    page.click("[data-view=matrix]")
    assert not scrolls_sideways(page)


def test_the_page_can_be_read_without_scripts(show):
    page = show(page_of([ShownPair("1", ANN)]), java_script_enabled=False)
    assert page.inner_text("p.source") == "Sadly Ann passed away ."
    assert not page.is_visible("[data-view=matrix]")


def test_a_notebook_lights_partners_within_one_output_and_without_scripts(show):
    page = show(f"<meta charset=utf-8>{ANN._repr_html_() * 2}", java_script_enabled=False)
    colours = "nodes => nodes.map(node => getComputedStyle(node).backgroundColor)"
    before = page.eval_on_selector_all(".target .SUB", colours)
    page.hover(".source .SUB")
    after = page.eval_on_selector_all(".target .SUB", colours)
    assert [a != b for a, b in zip(before, after, strict=True)] == [True, False]
    assert "confidence 80%" in page.get_attribute(".source .SUB", "title")


def test_a_clicked_link_stays_lit_on_the_way_to_its_partner(show):
    page = show(page_of([ShownPair("1", LONG)]))
    page.click(FIRST)
    assert not in_view(page, PARTNER)
    page.hover('.source [data-edit="200"]')
    page.locator(PARTNER).scroll_into_view_if_needed()
    page.hover('.target [data-edit="1"]')
    assert shown(page, ".lit") == ["word0", "word0"]
    assert shown(page, ".pointed") == ["word1", "word1"]
    page.keyboard.press("Escape")
    page.hover('.target [data-edit="2"]')
    assert shown(page, ".lit") == ["word2", "word2"]


@pytest.mark.parametrize("size", [(1200, 700), PHONE])
def test_a_button_brings_the_partner_into_view_and_back(show, size):
    page = show(page_of([ShownPair("1", LONG)]), size)
    page.click(FIRST)
    page.click("text=To partner")
    assert (in_view(page, FIRST), in_view(page, PARTNER)) == (False, True)
    page.click("text=To partner")
    assert (in_view(page, FIRST), in_view(page, PARTNER)) == (True, False)


@pytest.mark.parametrize("size", [(1200, 700), PHONE])
def test_the_views_of_a_long_pair_open_in_view(show, size):
    page = show(page_of([ShownPair("1", LONG)]), size)
    page.click(FIRST)
    assert in_view(page, ".reasons tr")
    assert in_view(page, FIRST)
    for name in ("edits", "matrix"):
        page.click(f"[data-view={name}]")
        assert in_view(page, f".{name}")
        assert in_view(page, f"[data-view={name}]")


def test_the_matrix_keeps_its_labels_while_it_scrolls(show):
    page = show(page_of([ShownPair("1", LONG)]))
    page.click("[data-view=matrix]")
    cell = page.locator(".matrix .EQ").nth(200)
    cell.evaluate("node => node.scrollIntoView({block: 'center', inline: 'center'})")
    cell.hover()
    assert shown(page, ".crossed") == ["word200", "word200"]
    pane = page.locator(".matrix").bounding_box()
    for label in page.locator(".crossed").all():
        box = label.bounding_box()
        assert pane["x"] <= box["x"] < pane["x"] + pane["width"]
        assert pane["y"] <= box["y"] < pane["y"] + pane["height"]


def test_reasons_come_as_a_few_plain_topics_with_every_feature_a_click_away(show, classic):
    alignment = classic.align("Acme purchased it.", "Acme bought it.", explain=True)
    edit = alignment.edits[1]
    page = show(page_of([ShownPair("1", alignment)]))
    page.click(".source .SUB")
    topics = page.locator(".reasons tr:visible td:first-child").all_text_contents()
    assert 2 <= len(topics) <= 5 < len(edit.reasons)
    assert not any("_" in topic or ":" in topic for topic in topics)
    assert sum(part for _, part in main_reasons(edit.reasons)) == pytest.approx(
        edit.score, abs=0.02
    )
    page.click("text=All features")
    features = page.locator(".reasons details tr:visible td:first-child").all_text_contents()
    assert features == [name for name, _ in edit.reasons]


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("manli/models/*/model.json")), ids=lambda p: p.parent.name
)
def test_every_feature_of_a_shipped_model_has_plain_words(path):
    model = json.loads(path.read_text("utf-8"))
    scorings = [part for part in model.values() if isinstance(part, dict) and "weights" in part]
    names = {name for scoring in scorings for name in scoring["weights"]}
    assert names
    assert {name for name in names if topic_of(name) == name} == set()


def test_joint_terms_gaps_and_a_plugins_features_are_among_the_reasons():
    reasons = [("joint:arcs", 1.0), ("my feature", 1.5), ("joint:next", 1.0), ("gapped:size", -1.0)]
    assert main_reasons(reasons) == [
        ("Agreement with the links around it", 2.0),
        ("my feature", 1.5),
        ("The gap in the phrase", -1.0),
    ]


def test_changed_forms_and_moves_are_marked_and_in_the_legend(show):
    boxes = [(0, 1, 1, 2), (1, 2, 2, 3), (2, 3, 3, 4), (3, 4, 4, 5), (4, 5, 0, 1)]
    alignment = build("the dog ran home today", "today the dog runs home", boxes)
    page = show(page_of([ShownPair("1", alignment)]))
    assert shown(page, ".texts .reformed") == ["ran", "runs"]
    assert shown(page, ".texts .moved") == ["today", "today"]
    look = """node => getComputedStyle(node).borderBottomStyle
        + getComputedStyle(node, '::before').content"""
    kinds = ("[class=EQ]", ".reformed", ".moved")
    looks = [page.eval_on_selector(f".texts {kind}", look) for kind in kinds]
    assert len(set(looks)) == 3
    assert [page.eval_on_selector(f".legend {kind}", look) for kind in kinds] == looks
    page.hover(".source .reformed")
    assert "another form" in page.text_content("#status")


def test_a_gapped_phrase_is_one_edit_in_every_view_with_its_relation(show):
    boxes = [(0, 1, 3, 4, 0, 1), (1, 2, 1, 2), (2, 3, 2, 3)]
    alignment = build("turn the offer down", "reject the offer", boxes)
    edits = (replace(alignment.edits[0], relation="more_specific"), *alignment.edits[1:])
    alignment = replace(alignment, edits=edits)
    page = show(page_of([ShownPair("1", alignment)]))
    assert page.text_content("p.source") == "turn the offer down"
    page.hover(".source .after-gap")
    assert shown(page, ".lit") == ["turn", "down", "reject"]
    assert "“turn … down” → “reject” · more specific" in page.text_content("#status")
    tag = page.eval_on_selector(".target .SUB", "node => getComputedStyle(node, '::after').content")
    # Firefox does not work the value out.
    written = page.get_attribute(".target .SUB", "data-relation")
    assert tag.replace("attr(data-relation)", f'"{written}"') == '"more specific"'
    page.click("[data-view=matrix]")
    widths = page.eval_on_selector_all(".matrix .SUB", "all => all.map(box => box.getBBox().width)")
    assert widths == [15, 15]
    page.click("[data-view=edits]")
    assert shown(page, ".edits td")[1:3] == ["turn … down", "reject"]
    assert "turn … down → reject" in notebook_html(alignment)


def test_the_table_of_edits_fits_a_phone(show):
    source, target = "Representatives internationalized everything", "Delegates globalized it"
    alignment = build(source, target, [(0, 1, 0, 1), (1, 3, 1, 3)])
    page = show(page_of([ShownPair("1", alignment)]), PHONE)
    page.click("[data-view=edits]")
    assert not scrolls_sideways(page, ".edits")
    lines = page.locator(".edits td", has_text="Representatives").evaluate(
        "node => node.offsetHeight / parseFloat(getComputedStyle(node).lineHeight)"
    )
    assert lines < 1.5


def test_the_bar_never_covers_the_chosen_word_or_the_end_of_the_page(show):
    page = show(page_of([ShownPair("1", LONG)]), PHONE)
    lowest = page.evaluate(
        """() => all('.source [data-edit]').findLast(
        node => node.getBoundingClientRect().bottom < bar.getBoundingClientRect().top
        ).dataset.edit"""
    )
    page.click(f'.source [data-edit="{lowest}"]')
    assert in_view(page, ".reasons tr")
    assert in_view(page, ".source .lit")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert in_view(page, PARTNER)


def test_the_drawn_link_follows_its_words_after_a_resize(show):
    page = show(page_of([ShownPair("1", ANN)]))
    page.click(".source .SUB")
    page.set_viewport_size({"width": 360, "height": 700})
    assert in_view(page, ".source .SUB")
    start = page.eval_on_selector(
        ".thread path",
        "path => path.getPointAtLength(0).matrixTransform(path.getScreenCTM()).x",
    )
    word = page.locator(".source .SUB").bounding_box()
    assert start == pytest.approx(word["x"] + word["width"] / 2, abs=1)


def test_the_search_box_finds_pairs_by_their_words_id_or_label(show):
    cafe = build("The Café closed", "It shut", [(2, 3, 1, 2)])
    page = show(page_of([ShownPair("first", ANN, label="yes"), ShownPair("second", cafe)]))
    page.keyboard.press("/")
    page.keyboard.type("shut cafe")
    assert shown(page, "h2:visible") == ["Pair second"]
    assert page.text_content("#found") == "1 of 2 pairs"
    for words, found in {"first": 1, "YES": 1, "matrix": 0, "(": 0, "": 2}.items():
        page.fill("#search", words)
        assert page.locator("h2:visible").count() == found, words


def test_dark_mode_has_light_text_on_dark_cards(show):
    page = show(page_of([ShownPair("1", ANN)]), scheme="dark")
    assert brightness(page, "article", "backgroundColor") < 0.2
    assert brightness(page, ".texts .EQ", "color") > 0.8
