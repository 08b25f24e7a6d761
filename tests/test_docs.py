"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest
from docutils.core import publish_string
from samples import ROOT

PAGES = [ROOT / "README.rst", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".md":
        return re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", text)
    blocks = re.findall(r"(?m)^\.\. code:: (python|sh)\n((?:\n|    .*\n)+)", text)
    return [(language, re.sub(r"(?m)^    ", "", code)) for language, code in blocks]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, run):
    shutil.copytree(ROOT / "examples", "examples")
    names = {"__name__": "example"}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        for command in re.findall(r"(?m)(?:^|/bin/)manli-(.*)", code if language == "sh" else ""):
            outcome = run(*shlex.split(command))
            assert outcome.status == 0, outcome.err


@each_page
def test_the_links_lead_somewhere(page):
    for name, section in re.findall(
        r"(?:\]\(|<)([\w/]+\.md)(?:#([\w-]+))?[)>]", page.read_text("utf-8")
    ):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / name).read_text("utf-8"))
        assert not section or section in [title.lower().replace(" ", "-") for title in headings]


def test_the_readme_renders():
    strict = {"halt_level": 2, "syntax_highlight": "none"}
    assert b"manli-decode" in publish_string(PAGES[0].read_text("utf-8"), settings_overrides=strict)
