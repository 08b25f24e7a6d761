"""The editor and the page to try the jobs, in a browser, on a server of their own."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from serving import process

from manli import Aligner

MARKUP = "<img/src=x/onerror=alert(1)>"
ROWS = [
    "payroll\tThe payroll system worried staff .\tStaff were anxious about Bluebird .",
    "storm\tThousands of homes lost power .\tMany houses had no electricity .",
    "dogs\tThe dog saw the dog .\tThe dog slept .",
    f"{MARKUP}\t{MARKUP} left .\t{MARKUP} went .",
]

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


def write_pairs(folder):
    (path := folder / "pairs.tsv").write_text("\n".join(["id\tsource\ttarget", *ROWS]))
    return path, "-o", folder / "corrected.jsonl", "--tokenized"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with process(*write_pairs(tmp_path_factory.mktemp("served")), "--token", "sesame") as server:
        yield server.url


@pytest.fixture
def visit(tab_with):
    """Opens an address, and afterwards checks that no script failed or called another server."""
    pages, servers, problems = set(), set(), []
    listeners = {
        "pageerror": lambda error: problems.append(error.message),
        "request": lambda sent: urlsplit(sent.url).netloc in servers or problems.append(sent.url),
    }

    def visit(url, size=(1200, 700), **options):
        servers.add(urlsplit(url).netloc)
        if (page := tab_with(**options)) not in pages:
            pages.add(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        page.set_default_timeout(PATIENCE_MS)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(url)
        return page

    yield visit
    for page in pages:
        page.goto("about:blank")
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert problems == []


def word(page, side, token):
    return page.locator(f"[data-side={side}][data-token='{token}']")


def click_cell(page, i, j, shape=(6, 6)):
    box = (cells := page.locator(".cells")).bounding_box()
    place = {"x": box["width"] * (i + 0.5) / shape[0], "y": box["height"] * (j + 0.5) / shape[1]}
    cells.click(position=place)


def test_corrections_outlast_a_killed_server_and_train_a_model(visit, run, tmp_path):
    arguments = write_pairs(tmp_path)
    given = arguments[0].read_bytes()
    with process(*arguments) as server:
        page = visit(server.url + "#1")
        for side, token in (("source", 1), ("source", 2), ("target", 4)):
            word(page, side, token).click()
        page.get_by_role("button", name="Link", exact=True).click()
        expect(page.locator("#texts .by-user.word")).to_have_text(["payroll", "system", "Bluebird"])
        page.get_by_role("button", name="Accept and next").click()
        expect(page.locator("#done")).to_have_text("1 of 4 accepted")
        page.locator("#pairs").get_by_text("storm").click()
        expect(page.locator("#name")).to_have_text("Pair storm")
        click_cell(page, 0, 0)
        expect(page.locator("#texts .by-user.word")).to_have_text(["Thousands", "Many"])
        server.kill()
        server.wait()
        page.goto("about:blank")
    with process(*arguments) as server:
        page = visit(server.url)
        expect(page.locator("#name")).to_have_text("Pair storm")
        expect(page.locator("#texts .by-user.word")).to_have_text(["Thousands", "Many"])
        page.keyboard.press("a")
        expect(page.locator("#done")).to_have_text("2 of 4 accepted")
    assert arguments[0].read_bytes() == given
    assert run("train corrected.jsonl --init classic -o mine").status == 0
    for row, wanted in zip(ROWS, ({(1, 4), (2, 4)}, {(0, 0)}), strict=False):
        texts = row.split("\t")[1:]
        assert not wanted & set(Aligner.load("classic").align(*texts).links)
        assert wanted <= set(Aligner.load("mine").align(*texts).links)


def test_all_of_it_works_by_keyboard_and_has_names(visit, url):
    page = visit(f"{url}?token=sesame#3")
    expect(word(page, "source", 0)).to_be_focused()
    for key in ("End", "ArrowLeft", "Space", "ArrowDown", "Home", "ArrowRight", "Enter", "l"):
        page.keyboard.press(key)
    expect(word(page, "source", 4)).to_have_accessible_name(
        "dog, linked by you with “\u2068dog\u2069”"
    )
    expect(page.locator("#moved li.removed")).to_contain_text("dog")
    expect(word(page, "source", 1)).to_have_class("word shifted")
    for key in ("x", "ArrowLeft", "ArrowLeft", "ArrowDown", "m"):
        page.keyboard.press(key)
    expect(page.locator("#texts .only-possible.word")).to_have_text(["saw", "slept"])
    page.keyboard.press("a")
    expect(page.locator("#name")).not_to_have_text("Pair dogs")
    page.keyboard.press("Control+z")
    expect(page.locator("#state")).to_have_text("changed, not accepted yet")
    for key in "zzy":
        page.keyboard.press(key)
    expect(page.locator("#moved")).to_contain_text("Redone")
    expect(page.locator("#texts .by-user.word")).to_have_text(["dog", "dog"])
    page.keyboard.type("/onerror\n")
    expect(page.locator("#name")).to_have_text(f"Pair {MARKUP}")
    expect(word(page, "target", 0)).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_step_that_is_not_saved_says_so_on_a_tablet(visit, url):
    tablet = {"size": (768, 1024), "has_touch": True}
    page, other = visit(f"{url}?token=sesame#2", **tablet), visit(f"{url}?token=sesame#2")
    expect(other.locator("#name")).to_have_text("Pair storm")
    word(page, "source", 5).tap()
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    page.route("**/step", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Unlink").tap()
    expect(page.get_by_role("alert")).to_contain_text("Not saved: the server does not answer")
    page.get_by_role("button", name="Try again").tap()
    expect(word(page, "source", 5)).to_have_accessible_name("., unlinked by you")
    other.get_by_role("button", name="Accept and next").click()
    expect(other.get_by_role("alert")).to_contain_text("another tab")
    expect(word(other, "source", 5)).to_have_accessible_name("., unlinked by you")


def test_each_job_can_be_tried(visit, url):
    page = visit(f"{url}?token=sesame")
    page.goto(f"{url}try")
    for job, shown in (("Align", "Acme"), ("Check", "400"), ("Diff", "60")):
        page.get_by_role("button", name=job, exact=True).click()
        field = page.locator("form:visible textarea").last
        field.fill(f"{field.input_value()} {MARKUP}")
        field.press("Control+Enter")
        result = page.frame_locator("iframe").locator("body.live main")
        expect(result).to_contain_text(shown)
        expect(result).to_contain_text("onerror")
        expect(page.locator("iframe")).to_be_visible()
        assert result.locator("img").count() == 0
