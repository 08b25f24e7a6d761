import os
import shutil
from functools import cache

import pytest

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}
# That channel drives an ordinary Firefox, through WebDriver BiDi. Playwright 1.58 works with
# Firefox 153; 1.66 sends a command that it lacks.
LAUNCH = {"chromium": {"args": ["--disable-gpu"]}, "firefox": {"channel": "moz-firefox"}}


@pytest.fixture(scope="package")
def browser():
    """Chromium, or Firefox if MANLI_BROWSER says so."""
    name = os.environ.get("MANLI_BROWSER", "chromium")
    variable = f"MANLI_{name.upper()}"
    program = os.environ.get(variable) or next(
        filter(None, map(shutil.which, PROGRAMS[name])), None
    )
    if not program:
        pytest.skip(f"needs {name} on PATH, or {variable}")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = getattr(playwright, name).launch(executable_path=program, **LAUNCH[name])
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tab_with(browser):
    """One tab for each set of the browser's options, since opening a tab is most of a test."""
    return cache(lambda **options: browser.new_page(**options))


@pytest.fixture
def show(browser, tab_with, tmp_path):
    """Opens HTML, and afterwards checks that it logged nothing and asked for nothing else."""
    path, problems, listening = tmp_path / "page.html", [], set()
    listeners = {
        "request": lambda sent: sent.url == path.as_uri() or problems.append(sent.url),
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error.message),
    }

    def show(html, size=(1200, 700), scheme="light", **options):
        is_ordinary = scheme == "light" and options.get("java_script_enabled", True)
        if not is_ordinary and browser.browser_type.name != "chromium":
            pytest.skip("Playwright cannot give Firefox dark colours, or switch off its scripts")
        path.write_text(html, encoding="utf-8")
        page = tab_with(**options)
        if page not in listening:
            listening.add(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        page.bring_to_front()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=scheme)
        page.mouse.move(0, 0)
        page.goto(path.as_uri())
        return page

    yield show
    for page in listening:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert problems == []
