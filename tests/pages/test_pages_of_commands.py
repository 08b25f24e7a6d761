"""Each command's real output, opened in the browser."""

import io
from pathlib import Path

from samples import ROOT

from manli.report import ShownPair, write_page
from pages.looking import in_view, shown


def page_written_by(run, command, *more):
    outcome = run(command, *more, "-o", "written.html")
    assert outcome.status == 0, outcome.err
    return Path("written.html").read_text("utf-8")


def test_diff_lists_a_changed_number_first_and_keeps_headings(run, show):
    files = (ROOT / "examples" / f"terms-{version}.md" for version in ("old", "new"))
    page = show(page_written_by(run, "diff --model classic", *files))
    assert shown(page, "nav li:first-child :is(del, ins):visible")[:2] == ["30", "35"]
    assert "Membership" in shown(page, "#redline :is(h2, h3)")
    page.click(".origin")
    assert shown(page, "#redline .current") == ["Please keep the fire doors closed."]
    assert in_view(page, "#redline .current")


def test_check_leads_from_a_changed_number_to_the_source(run, show):
    Path("source.txt").write_text("🚚 It rained.\r\nAcme bought 40 trucks.\r\n", "utf-8")
    Path("text.txt").write_text("🚚 It rained. Acme bought **400** trucks.", "utf-8")
    page = show(page_written_by(run, "check --model classic --files source.txt text.txt"))
    page.click(".claim")
    assert shown(page, ".current .conflict") == ["400"]
    assert shown(page, ".disputed") == ["40"]


def test_check_puts_a_files_worst_pair_first_with_its_label(run, show):
    rows = [
        "premise,hypothesis,label",
        "Ann left.,Ann left.,yes",
        "Ann left.,Ann did not leave.,no",
    ]
    Path("pairs.csv").write_text("\n".join(rows), "utf-8")
    page = show(page_written_by(run, "check --model classic pairs.csv"))
    assert shown(page, "header > .verdict") == ["contradicted", "supported"]
    assert shown(page, ".label") == ["no", "yes"]


def test_a_page_shows_a_gap_that_the_aligner_made(classic, show):
    gapped = (((1, 2), (4, 5)), (1, 2))
    alignment = classic.align("She turned the offer down.", "She rejected it.", require=[gapped])
    stream = io.StringIO()
    write_page([ShownPair("1", alignment)], stream)
    page = show(stream.getvalue())
    page.hover(".source .after-gap")
    assert shown(page, ".lit") == ["turned", "down", "rejected"]
