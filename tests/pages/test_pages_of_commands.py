"""Each command's real output, opened in the browser."""

from pathlib import Path

from samples import ROOT

from pages.looking import in_view, shown


def page_written_by(run, command, *more):
    outcome = run(command, *more, "-o", "written.html")
    assert outcome.status == 0, outcome.err
    return Path("written.html").read_text("utf-8")


def test_diff_lists_a_changed_number_first_and_keeps_headings(run, show):
    files = (ROOT / "examples" / f"terms-{version}.md" for version in ("old", "new"))
    page = show(page_written_by(run, "diff --model classic", *files))
    assert shown(page, "nav li:first-child :is(del, ins):visible")[:2] == ["30", "35"]
    assert "Membership" in shown(page, "#redline [role=heading]")
    page.click(".origin")
    assert shown(page, "#redline .current") == ["Please keep the fire doors closed."]
    assert in_view(page, "#redline .current")
