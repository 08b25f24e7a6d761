import io
import os
import shutil
import tracemalloc
from dataclasses import dataclass, replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.alignment import Alignment, Edit
from manli.errors import InputError
from manli.report import Row, notebook_html, write_page
from manli.text import Tokens

MARKUP = [
    "<script>window.hit=1</script>",
    '"><img/src="picture.png"/onerror="window.hit=1">',
    "</style></article><!--",
    "&amp;",
    "'onfocus='window.hit=1",
]


@dataclass
class Absence:
    link: tuple
    line: str

    def __str__(self):
        return self.line


def build(source, target, boxes, reasons=(("same_lemma", 2.5), ("distortion", -0.5))):
    source, target = (Tokens.join(s.split() if isinstance(s, str) else s) for s in (source, target))
    edits = []
    for a, b, c, d in boxes:
        kind = "EQ" if source.tokens[a:b] == target.tokens[c:d] else "SUB"
        chars = source.chars((a, b)), target.chars((c, d))
        edits.append(Edit(kind, (a, b), (c, d), *chars, 2.0, 0.9 - 0.1 * len(edits), reasons))
    for k in range(len(source)):
        if not any(a <= k < b for a, b, _, _ in boxes):
            edits.append(Edit("DEL", (k, k + 1), None, source.offsets[k], None, -0.1))
    for k in range(len(target)):
        if not any(c <= k < d for _, _, c, d in boxes):
            edits.append(Edit("INS", None, (k, k + 1), None, target.offsets[k], -0.1))
    return Alignment(source, target, tuple(edits), sum(edit.score for edit in edits), True)


ANN = build(
    "Sadly Ann passed away .", "Ann died today .", [(1, 2, 0, 1), (2, 4, 1, 2), (4, 5, 3, 4)]
)


def page_of(rows, **options):
    stream = io.StringIO()
    write_page(rows, stream, **options)
    return stream.getvalue()


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, [a for a, _ in attributes]))
    parser.feed(html)
    return found


@given(st.text(st.characters(), min_size=1) | st.sampled_from([*MARKUP, "\ud800"]))
def test_no_text_changes_the_structure(text):
    def structure(word):
        alignment = build([word, "b", word], ["c", word], [(0, 2, 0, 1)], reasons=((word, 1.0),))
        row = Row(word, alignment, gold={(2, 1)}, label=word, absences=[Absence((2, 1), word)])
        html = page_of([row, Row(word, error=word)], title=word) + notebook_html(alignment)
        return elements(html.encode().decode())

    assert structure(text) == structure("plain")


def test_an_error_in_the_input_leaves_a_whole_page_of_the_rows_before_it():
    def rows():
        yield Row("first", ANN)
        raise InputError("bad row")

    stream = io.StringIO()
    with pytest.raises(InputError, match="bad row"):
        write_page(rows(), stream)
    assert "Pair first" in stream.getvalue()
    assert "stopped before the end" in stream.getvalue()
    assert stream.getvalue().endswith("</html>\n")


def test_gold_links_outside_the_texts_are_named():
    with pytest.raises(InputError, match="pair '7': the gold link 9-0"):
        page_of([Row("7", ANN, gold={(9, 0)})])


def test_rows_wait_on_disk(tmp_path):
    alignment = build(["long" * 2000], ["short"], [])
    path = tmp_path / "page.html"
    with path.open("w", encoding="utf-8") as stream:
        tracemalloc.start()
        write_page((Row(str(k), alignment) for k in range(1000)), stream)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < path.stat().st_size / 5


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("MANLI_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("needs Chromium on PATH, or MANLI_CHROMIUM")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML, and afterwards checks that it logged nothing and asked for nothing else."""
    path, problems, pages = tmp_path / "page.html", [], []

    def show(html, **options):
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent.url))
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.goto(path.as_uri())
        return page

    yield show
    for page in pages:
        page.close()
    assert problems == []


def shown(page, selector):
    return page.locator(selector).all_text_contents()


def test_linked_phrases_light_up_together_on_hover(show):
    page = show(page_of([Row("1", ANN), Row("2", ANN)]))
    page.hover(".target .SUB")
    assert shown(page, ".lit") == ["passed away", "died"]
    assert "confidence 80%" in page.text_content("#status")
    page.hover("h1")
    assert shown(page, ".lit") == []


def test_the_keyboard_reaches_phrases_partners_and_reasons(show):
    page = show(page_of([Row("1", ANN)]))
    page.focus("[data-view=matrix]")
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert shown(page, ".lit") == ["passed away", "died"]
    page.keyboard.press("ArrowDown")
    assert shown(page, ":focus") == ["died"]
    page.keyboard.press("Enter")
    assert shown(page, ".reasons tr") == ["same_lemma+2.50", "distortion−0.50"]
    page.keyboard.press("Escape")
    assert shown(page, ".reasons") == []
    page.keyboard.press("Shift+Tab")
    assert shown(page, ":focus") == ["passed away"]


def test_edit_types_differ_in_more_than_colour(show):
    page = show(page_of([Row("1", ANN)]))
    shape = """node => { const s = getComputedStyle(node);
        return [s.borderTopStyle, s.borderBottomStyle, s.textDecorationLine].join() }"""
    kinds = ("EQ", "SUB", "DEL", "INS")
    assert len({page.eval_on_selector(f".texts .{kind}", shape) for kind in kinds}) == 4


def test_the_worst_pairs_come_first_with_their_missed_and_wrong_links(show):
    links = set(ANN.links)
    rows = [
        Row("no gold", ANN),
        Row("right", ANN, gold=links - {(3, 1)}, possible={(3, 1), (0, 2)}),
        Row("close", ANN, gold=links | {(0, 2)}),
        Row("far", ANN, gold={(1, 0), (0, 2)}, absences=[Absence((0, 2), "lost on score")]),
    ]
    page = show(page_of(rows))
    assert shown(page, "h2") == ["Pair far", "Pair close", "Pair right", "Pair no gold"]
    assert "1 matching the gold · links: 2 missed, 3 wrong" in page.text_content("#summary")
    assert shown(page, ".wrong li") == ["passed – died", "away – died", ". – ."]
    assert shown(page, ".absent li") == ["lost on score"]
    page.hover(".missed li")
    assert shown(page, ".texts .lit") == ["Sadly", "today"]
    page.select_option("#order", "position")
    assert shown(page, "h2") == [f"Pair {row.id}" for row in rows]


def test_the_matrix_and_the_table_show_every_edit(show):
    scores = np.zeros((5, 4), dtype=np.float32)
    scores[0, 2] = 0.4
    page = show(page_of([Row("1", replace(ANN, link_scores=scores), gold={(1, 0), (0, 2)})]))
    page.click("text=Matrix")
    assert shown(page, ".matrix text") == [*ANN.source.tokens, *ANN.target.tokens]
    kinds = ("EQ", "SUB", "missed", "wrong", "shade")
    assert [page.locator(f".matrix .{kind}").count() for kind in kinds] == [2, 1, 1, 3, 1]
    box = page.locator(".matrix .missed").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    assert shown(page, ".matrix .lit") == ["Sadly", "today"]
    page.click("button:text('Edits')")
    assert shown(page, ".edits td:first-child") == [edit.type for edit in ANN.edits]
    page.click("button:text('Matrix')")
    assert page.locator(".matrix").count() == 0


def test_markup_stays_text_in_every_view(show):
    text = " ".join(MARKUP)
    alignment = build(MARKUP, MARKUP, [(0, 2, 0, 1), (3, 4, 3, 4)], reasons=((text, 1.0),))
    rows = [Row(text, alignment, gold={(2, 2)}, label=text), Row("2", error=text)]
    # Without the page's policy, which would hide a mistake in the escaping.
    page = show(page_of(rows, title=text), bypass_csp=True)
    for control in ("[data-view=matrix]", "[data-view=edits]", ".source .SUB"):
        page.click(control)
    assert shown(page, "p.source, .label, h1, .reasons td:first-child") == [text] * 4
    assert text in page.text_content(".skipped")
    assert page.evaluate("[window.hit, document.images.length, document.scripts.length]") == [
        None,
        0,
        1,
    ]


def test_empty_pages_and_empty_texts_work(show):
    assert show(page_of([])).text_content("#summary") == "0 pairs"
    page = show(page_of([Row("1", build([], ["a", ""], []))]))
    page.click("[data-view=matrix]")
    assert shown(page, ".matrix text") == ["a", ""]


def test_a_thousand_pairs_are_laid_out_only_when_reached(show):
    page = show(page_of(Row(str(k), ANN) for k in range(1000)))
    last = page.locator("article:last-child .target .SUB")
    assert not last.evaluate("node => node.checkVisibility({contentVisibilityAuto: true})")
    last.click()
    assert shown(page, "article:last-child .lit") == ["passed away", "died"]


def test_a_narrow_screen_does_not_scroll_sideways(show):
    rows = [Row("x" * 200, build(["y" * 300, *"abcdefghijklmnopqrstuvwxyz"], ["z"], []))]
    page = show(page_of(rows), viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.click("[data-view=matrix]")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_can_be_read_without_scripts(show):
    page = show(page_of([Row("1", ANN)]), java_script_enabled=False)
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
