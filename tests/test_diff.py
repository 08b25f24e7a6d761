"""Comparing two documents, from Python and with the command."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import docx
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ROOT

import manli
from manli.errors import LimitError, UsageError
from manli.judges import judge_for

OLD, NEW = ROOT / "examples/terms-old.md", ROOT / "examples/terms-new.md"
APACHE = Path("/usr/share/common-licenses/Apache-2.0")


@pytest.fixture(scope="module")
def diff(classic):
    return lambda old, new, **options: manli.diff(old, new, aligner=classic, **options)


def rewrapped(text, width):
    return "\n\n".join(textwrap.fill(" ".join(part.split()), width) for part in text.split("\n\n"))


def quoted(result):
    """Each record as (status, kind, old words, new words)."""
    columns = "status", "kind", "source_text", "target_text"
    return [tuple(" ".join(row[name].split()) for name in columns) for row in result.to_records()]


def test_rewrapping_is_no_change_and_loads_no_model():
    text = (ROOT / "LICENSE").read_text() + "\nSteps\n- mix the well-known flour\n- bake it\n"
    text += f"\n{'*' * 72}\n* *\n* No warranty is given. *\n* *\n{'*' * 72}\n"
    for width in (24, 37, 61, 500):
        result = manli.diff(text, rewrapped(text, width), aligner="no such model")
        assert result.blocks and not result.differs


def test_a_label_that_rewrapping_leaves_inside_a_line_is_no_change():
    old = "1. Terms\n\nA. Keep the title.\nB. For any section, keep its name.\nC. Drop the rest.\n"
    new = old.replace("\nB.", " B.").replace("rest", "others")
    changed = [block for block in manli.diff(old, new, judge="rules").blocks if block.differs]
    assert [old[slice(*block.source[0])] for block in changed] == ["C. Drop the rest."]


def test_small_changes_are_found_among_sentences_that_repeat(diff):
    clause = (
        "Tenant {0} may use the {1} room. The rent is due within 30 days. "
        "The deposit is returned at the end. Notice is given in writing by either party."
    )
    rooms = ["red", "blue", "green", "white", "north", "south", "east", "west", "upper", "lower"]
    old = [clause.format(number, room) for number, room in enumerate(rooms, 1)]
    new = list(old)
    new[1] = new[1].replace("30", "60")
    new[3] = new[3].replace("may", "must")
    new[5] = new[5].replace("is returned", "is not returned")
    new[7] = new[7].replace("The rent is due within 30 days. ", "")
    result = diff("\n\n".join(old), rewrapped("\n\n".join(new), 50))
    assert quoted(result) == [
        ("changed", "replaced", "30", "60"),
        ("changed", "replaced", "may", "must"),
        ("changed", "inserted", "", "not"),
        ("deleted", "deleted", "The rent is due within 30 days.", ""),
    ]
    starts = [row["source_start"] for row in result.to_records()]
    assert [result.source.count("\n\n", 0, start) for start in starts] == [1, 3, 5, 7]


@pytest.mark.skipif(not APACHE.exists(), reason="needs Debian's copy of the Apache licence")
def test_every_change_planted_in_a_licence_is_found(diff):
    old = APACHE.read_text()
    paragraphs = [" ".join(part.split()) for part in old.split("\n\n")]
    moved = next(part for part in paragraphs if part.startswith('"Object" form'))
    paragraphs.insert(-6, paragraphs.pop(paragraphs.index(moved)))
    dropped = "(Don't include the brackets!)"
    new = "\n\n".join(paragraphs)
    for before, after in [
        ("fifty percent (50%)", "fifty percent (60%)"),
        ("You may add Your own copyright", "You must add Your own copyright"),
        ("This License does not grant", "This License does grant"),
        (dropped, ""),
    ]:
        new = new.replace(before, after)
    assert quoted(diff(old, rewrapped(new, 58))) == [
        ("changed", "replaced", "50", "60"),
        ("changed", "replaced", "may", "must"),
        ("changed", "deleted", "not", ""),
        ("same", "moved", moved, moved),
        ("deleted", "deleted", dropped, ""),
    ]


SENTENCES = st.sampled_from([
    "The fee is 30 euros.", "The fee is 35 euros a month.", "Guests are welcome.", "Notes\n\n",
    "On Sundays, guests are welcome.", "Guests are welcome on Sundays!", "\n- a non-\nstop bus",
    "Bring a towel, and lock the door.", "Bring a towel.", "Lock the door.", "…", "\n\n",
])  # fmt: skip


@settings(max_examples=40)
@given(st.lists(SENTENCES, max_size=6), st.lists(SENTENCES, max_size=6))
def test_the_blocks_hold_both_texts_whole(diff, old, new):
    result = diff(" ".join(old), " ".join(new))

    def letters(parts):
        return "".join("".join(parts).split())

    sources = sorted(span for block in result.blocks for span in block.source)
    targets = [span for block in result.blocks for span in block.target]
    assert letters(result.source[a:b] for a, b in sources) == letters(old)
    assert letters(result.target[a:b] for a, b in targets) == letters(new)
    staying = [block.source for block in result.blocks if block.source and not block.moved]
    assert staying == sorted(staying)
    for block in result.blocks:
        for text, spans, kinds in (
            (result.source, block.source, ("kept", "deleted", "moved_from")),
            (result.target, block.target, ("kept", "inserted", "moved_to")),
        ):
            shown = (piece.text for piece in block.pieces if piece.kind in kinds)
            assert letters(shown) == letters(text[a:b] for a, b in spans)


def test_an_unrelated_sentence_in_the_same_place_is_no_revision(diff):
    frame = "The shop opens at nine. {} It closes at five."
    result = diff(frame.format("Dogs must wait outside."), frame.format("We accept all cards."))
    assert [block.status for block in result.blocks] == ["same", "deleted", "added", "same"]


def test_markdown_is_compared_without_its_markup_and_placed_in_the_file(diff):
    old = "Fees\n====\n\n* Pay *30* euros to the well-known\n  [club](http://a.org).\n"
    new = "# Fees\n\n> - Pay **35** euros to the well-\n>   known [club](http://b.org).\n"
    result = diff(old, new, input_format="markdown")
    assert (result.source, result.target) == (old, new)
    assert [(block.status, block.heading) for block in result.blocks] == [
        ("same", True),
        ("changed", False),
    ]
    assert [row[2:] for row in quoted(result)] == [("30", "35"), ("http://a.org", "http://b.org")]


def test_a_pair_past_the_aligners_limits_is_still_compared():
    small = manli.Aligner.load("classic", limits=manli.Limits(max_token_pairs=10))
    result = manli.diff("The fee is 30 euros.", "The fee is 35 euros.", aligner=small)
    assert quoted(result) == [("changed", "replaced", "30", "35")]


def test_pandas_reads_the_records(diff):
    frame = pandas.DataFrame(diff(OLD, NEW).to_records())
    assert set(frame.kind) == {"replaced", "inserted", "deleted", "moved"}
    number = frame[frame.reasons == "number"].iloc[0]
    assert OLD.read_text("utf-8")[int(number.source_start) : int(number.source_end)] == "30"


def test_wrong_calls_say_what_is_wrong(diff, caplog):
    with pytest.raises(UsageError, match="new must be a string of text or a pathlib.Path"):
        diff("Hello.", ["Hello."])
    with pytest.raises(UsageError, match="unknown input format 'odt'"):
        diff("a", "b", input_format="odt")
    with pytest.raises(LimitError, match="the new text: past the limit of 2 sentences"):
        diff("Go.", "Go on. Stop it. Wait here.", max_sentences=2)
    diff(str(OLD), str(NEW))
    assert "give Paths to compare the files" in caplog.text


def test_the_terminal_output_reads_like_a_word_diff(run):
    Path("a.txt").write_text(
        "Keep left.\nThe fee is\n30 euros.\n\nBring a \x1b[2Jtowel. Be kind.\n"
    )
    Path("b.txt").write_text("Keep left. The fee is 35 euros.\n\nBe kind.\n")
    outcome = run("diff a.txt b.txt --model classic")
    assert outcome.status == 0
    assert outcome.out.splitlines() == [
        "--- a.txt",
        "+++ b.txt",
        "@@ -2 +1 @@ changed: number",
        "The fee is [-30-]{+35+} euros.",
        "@@ -5 @@ deleted",
        r"[-Bring a \x1b[2Jtowel.-]",
        "1 changed, 1 deleted",
    ]


def test_a_phrase_that_moved_shows_at_both_places(run):
    Path("a.txt").write_text("Ann sold the old house in early May.")
    Path("b.txt").write_text("Ann in late May sold the old house.")
    assert (
        "Ann {+in late May+} sold the old house [-in early May-].\n"
        in run("diff a.txt b.txt --judge rules").out
    )


def test_explain_says_what_accounted_for_each_edit(run):
    Path("a.txt").write_text("Hello.\n\nThe colour costs thirty euros a day.")
    Path("b.txt").write_text("Hello.\n\nThe color costs 30 euros a week.")
    command = "diff a.txt b.txt --model classic --judge rules --explain --format"
    lines = run(f"{command} text").out.splitlines()
    assert '  "colour" → "color": the same, by letters' in lines
    assert "the same, by letters</small>" in run(f"{command} html").out
    result = json.loads(run(f"{command} json").out)
    edits = result["blocks"][1]["account"]
    found = {edit["by"]: result["target_text"][slice(*edit["target_chars"])] for edit in edits}
    assert found["letters"] == "color" and "week" in found[None]
    assert "account" not in run("diff a.txt b.txt --model classic --format json").out


def test_the_judge_may_be_an_object(diff, classic):
    asked = []

    def judge(pairs):
        asked.extend(pairs)
        return judge_for("rules", classic)(pairs)

    diff("Members can purchase timber here.", "Members can buy timber here.", judge=judge)
    assert asked


def test_colour_is_for_terminals(run, monkeypatch):
    Path("a.txt").write_text("Keep left. Be kind.")
    Path("b.txt").write_text("Keep left.")
    assert "\x1b" not in run("diff a.txt b.txt").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[31m[-Be kind.-]\x1b[0m" in run("diff a.txt b.txt").out


def test_exit_codes(run):
    Path("a.txt").write_text("Keep left. Be kind.")
    Path("b.txt").write_bytes("Keep left.\r\nBe kind.\r\n".encode("utf-16"))
    Path("c.txt").write_text("")
    assert run("diff a.txt b.txt --exit-code") == (0, "", "")
    assert run("diff a.txt c.txt --exit-code").status == 1
    assert run("diff a.txt c.txt").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt missing.txt", "missing.txt"),
        ("a.txt missing.docx", "missing.docx"),
        ("a.txt .", "cannot read ."),
        ("a.txt a.txt --judge bass", "unknown judge 'bass'"),
        ("- -", "only one of the two"),
        ("a.txt a.txt -o a.txt", "is also an input"),
        ("a.txt a.txt -o out.pdf", "writes no .pdf"),
        ("a.txt a.txt --format docx", "docx needs a file of its own"),
        ("a.txt a.txt --format json -o out.docx", "cannot go into out.docx"),
        ("a.txt a.txt --max-chars 5 -o out.json", "a.txt: past the limit of 5 characters"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    Path("a.txt").write_text("Keep left.")
    outcome = run(f"diff {arguments} --exit-code --model classic")
    assert outcome.status == 2
    assert message in outcome.err and outcome.err.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["a.txt"]


def test_word_files_give_json_and_a_page(run):
    for name, fee in (("old", 30), ("new", 35)):
        file = docx.Document()
        file.add_heading("Fees")
        file.add_paragraph(f"The fee is {fee} euros. Be kind.")
        file.save(f"{name}.docx")
    assert run("diff old.docx new.docx -o changes.json --model classic").status == 0
    result = json.loads(Path("changes.json").read_text("utf-8"))
    assert result["target_text"] == "Fees\n\nThe fee is 35 euros. Be kind."
    assert result["blocks"][1] == {
        "status": "changed", "moved": False, "source": [[6, 26]], "target": [[6, 26]],
        "changes": [{"kind": "replaced", "source": [3, 4], "target": [3, 4],
                     "source_chars": [17, 19], "target_chars": [17, 19]}],
        "reasons": ["number"], "notes": [],
        "place": {"headings": ["Fees"], "clause": None, "row": None, "column": None},
    }  # fmt: skip
    assert run("diff old.docx new.docx -o changes.html --model classic").status == 0
    assert re.search(r"<ins[^>]*>35</ins>", Path("changes.html").read_text("utf-8"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_serves_as_a_git_difftool(tmp_path):
    def git(*arguments):
        identity = "-c", "user.name=Test", "-c", "user.email=test@example.org"
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    (tmp_path / "notes.md").write_text("* Keep *left*.\n* Be kind.\n")
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "-m", "First")
    (tmp_path / "notes.md").write_text("- Keep\n  **left**.\n")
    shown = git("difftool", "-y", "-x", f"{shlex.quote(sys.executable)} -m manli diff").stdout
    assert shown.splitlines()[2:] == ["@@ -2 @@ deleted", "[-Be kind.-]", "1 deleted"]
