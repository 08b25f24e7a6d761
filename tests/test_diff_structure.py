"""Comparing by the tree: tables, clause numbers, references, formats and what has no text."""

import json
import random
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import docx
import pytest
from samples import ROOT

import manli


@pytest.fixture(scope="module")
def diff(classic):
    return lambda old, new, form="markdown": manli.diff(
        old, new, aligner=classic, input_format=form
    )


def table(*rows):
    lines = [f"| {' | '.join(row.split(','))} |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count(",") + 1) + "|", *lines[1:]])


def in_cells(result):
    """Each block that differs, as its fate, row, column and words."""
    return [
        (
            "moved" if block.moved else block.status,
            block.place.row,
            block.place.column,
            "".join(piece.text for piece in block.pieces),
        )
        for block in result.blocks
        if block.differs
    ]


PRICES = "Tool,Day,Week", "saw,3,15", "drill,5,20", "lathe,9,"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (
            ("Tool,Day,Week", "saw,3,15", "drill,5,20", "lathe,,9"),
            [("deleted", "lathe", "Day", "9"), ("added", "lathe", "Week", "9")],
        ),
        (
            ("Tool,Day,Week", "saw,5,15", "drill,3,20", "lathe,9,"),
            [("changed", "saw", "Day", "35"), ("changed", "drill", "Day", "53")],
        ),
        (
            ("Tool,Day,Week", "lathe,9,", "saw,3,15", "drill,5,25", "plane,2,"),
            [
                ("moved", "lathe", None, "lathe | 9"),
                ("changed", "drill", "Week", "2025"),
                ("added", "plane", None, "plane | 2"),
            ],
        ),
        (
            ("Tool,Hour,Day,Week", "saw,1,3,15", "drill,,5,20", "lathe,,9,"),
            [("added", "Tool", "Hour", "Hour"), ("added", "saw", "Hour", "1")],
        ),
        (
            ("Tool,Night,Week", "saw,3,15", "drill,5,20", "lathe,9,"),
            [("changed", "Tool", "Night", "DayNight")],
        ),
    ],
)
def test_tables_are_compared_cell_by_cell(diff, new, expected):
    assert in_cells(diff(table(*PRICES), table(*new))) == expected


def test_columns_that_trade_places_move_but_headings_that_do_change_the_values(diff):
    moved = diff(table(*PRICES), table("Tool,Week,Day", "saw,15,3", "drill,20,5", "lathe,,9"))
    assert {each[0] for each in in_cells(moved)} == {"moved"}
    renamed = diff(table(*PRICES), table("Tool,Week,Day", *PRICES[1:]))
    assert ("saw", "Day") in [b.place[2:] for b in renamed.blocks if b.status == "changed"]


def test_a_new_row_only_renumbers_those_below_it(diff):
    old = table("No.,Task", "1,Sweep", "2,Lock up")
    result = diff(old, table("No.,Task", "1,Dust", "2,Sweep", "3,Lock up"))
    assert result.summary() == "2 reworded, 1 added"


def test_shuffled_rows_are_moves_and_load_no_model():
    rows = [f"part {k},{k % 7},in stock" for k in range(300)]
    texts = [table("Name,Size,State", *each) for each in (rows, random.Random(0).sample(rows, 300))]
    for form in ("text", "markdown"):
        result = manli.diff(*texts, aligner="no such model", input_format=form)
        assert [block.status for block in result.blocks] == ["same"] * 301
        assert result.counts()["moved"] > 200


CLAUSES = [
    "The tenant pays the rent each month.",
    "The landlord repairs the roof.",
    "Either party may end this lease by notice.",
    "Notice under clause {} is given in writing.",
]
NEW_CLAUSE = "Pets are welcome. Horses are no pets."


def contract(clauses, reference):
    return "\n\n".join(f"{k}. {words}" for k, words in enumerate(clauses, 1)).format(reference)


def fates(result):
    return [(block.status, *block.reasons) for block in result.blocks]


RENUMBERED = "reworded", "renumbered"


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_new_clause_is_one_block_and_renumbers_the_rest(form):
    old, new = contract(CLAUSES, 3), contract([NEW_CLAUSE, *CLAUSES], 4)
    result = manli.diff(old, new, aligner="no such model", input_format=form)
    assert fates(result) == [("added",), *[RENUMBERED] * 4]
    assert [block.place.clause for block in result.blocks] == list("12345")


@pytest.mark.parametrize(
    ("new", "note"),
    [
        (contract([NEW_CLAUSE, *CLAUSES], 3), "what was clause 3 is now 4"),
        (contract([NEW_CLAUSE, *CLAUSES], 2), "what was clause 3 is now 4"),
        (contract([*CLAUSES[:2], CLAUSES[3]], 3), "what was clause 3 is gone"),
    ],
)
def test_a_reference_that_points_at_another_clause_is_changed(diff, new, note):
    result = diff(contract(CLAUSES, 3), new, "text")
    (block,) = [block for block in result.blocks if block.status == "changed"]
    assert block.reasons[0] == "reference" and block.notes[0] == note


@pytest.mark.parametrize(
    ("old", "new", "fate"),
    [
        ("See sections 1.1 and 2.", "See sections 2.1 and 3.", RENUMBERED),
        ("See sections 1.1 and 2.", "See sections 2.1 and 2.", ("changed", "reference")),
        ("See § 1.2(b).", "See § 2.2(b).", RENUMBERED),
        ("See section 1.2(b).", "See section 1.2(b).", ("changed", "reference")),
        ("See section 2 of the Housing Act.", "See section 2 of the Housing Act.", ("same",)),
        ("See section 2 of this Lease.", "See section 2 of this Lease.", ("changed", "reference")),
        ("See Table 2 for 2 days.", "See Table 2 for 2 days.", ("same",)),
        ("Pay 2 euros under clause 2.", "Pay 3 euros under clause 3.", ("changed", "number")),
    ],
)
def test_references_of_several_shapes(diff, old, new, fate):
    body = (
        "# {0} Rent\n\n{0}.1 It is paid monthly.\n\n{0}.2 It covers these:\n\n(a) water;\n\n"
        "(b) heating.\n\n# {1} Repairs\n\nThe landlord makes them.\n\n# Notes\n\n"
    )
    first = "# 1 Parties\n\nAnn lets the flat to Bob.\n\n"
    result = diff(body.format(1, 2) + old, first + body.format(2, 3) + new)
    assert fates(result)[0] == ("added",) and fates(result)[-1] == fate
    assert not any(each[0] == "changed" for each in fates(result)[:-1])


def test_a_clause_holds_the_paragraphs_up_to_the_next_number(diff):
    body = "{}. Rent.\n\nIt covers these:\n\n(a) water;\n\n(b) gas.\n\n"
    body += "{}. Gas under clause 1(b) is metered."
    new = "1. Pets.\n\nCats are welcome.\n\n" + body.format(2, 3)
    result = diff(body.format(1, 2), new, "text")
    assert fates(result)[:2] == [("added",), RENUMBERED]
    assert result.blocks[-1].notes == ("what was clause 1(b) is now 2(b)",)


def test_a_reference_follows_a_caption(diff):
    old = "Figure 1: A map of the site.\n\nThe gate is shown in Figure 1."
    new = "Figure 1: Ann and Bob.\n\nFigure 2: A map of the site.\n\nThe gate is shown in Figure 1."
    assert fates(diff(old, new))[-2:] == [RENUMBERED, ("changed", "reference")]


def test_a_name_with_a_number_is_a_caption_in_prose_and_a_value_in_a_cell(diff):
    step = "Step {}: Mix the flour with the butter and a pinch of salt."
    result = diff(step.format(1), "Step 1: Wash your hands well.\n\n" + step.format(2))
    assert fates(result) == [("added",), RENUMBERED]
    old, new = (table("Drug,Class", f"Codeine,Schedule {k}") for k in (2, 3))
    assert fates(diff(old, new))[-1][0] == "changed"


def test_an_amount_at_the_start_of_a_line_is_no_clause_number(diff):
    frame = "The number of guests:\n\n{}. That is the limit."
    assert diff(frame.format(12), frame.format(40), "text").counts()["changed"] == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [("Run rm -r /tmp/x now.", "Run rm -r / tmp/x now."), ("Add 1.5 litres.", "Add 1 .5 litres.")],
)
def test_white_space_within_a_word_is_shown(diff, old, new):
    (block,) = diff(old, new, "text").blocks
    assert block.status == "changed" and block.changes


def test_quotes_and_dashes_count_only_in_code(diff):
    assert not diff('Say "go" -- now.', 'Say "go"—now.').differs
    assert diff('```\nsay "go"\n```', "```\nsay “go”\n```").differs


def test_a_value_under_another_key_is_changed(diff):
    result = diff('{"net": 5, "note": "paid"}', '{"gross": 5, "note": "paid"}', "json")
    assert fates(result) == [("changed", "key"), ("same",)]


def test_the_versions_may_be_in_different_formats(run):
    file = docx.Document()
    file.add_heading("Fees")
    for words in ("Pay on time.", "Keep the receipt."):
        file.add_paragraph(words, "List Number")
    file.add_paragraph("No cash.", "List Bullet")
    grid = file.add_table(2, 3)
    for k, words in enumerate(["Tool", "Day", "Week", "saw", "3", "15"]):
        grid.cell(*divmod(k, 3)).text = words
    file.save("a.docx")
    prose = "# Fees\n\n1. Pay on time.\n2. Keep the receipt.\n\n- No cash.\n\n"
    Path("b.md").write_text(prose + table(*PRICES[:2]))
    Path("b.txt").write_text(prose + "Tool Day Week\nsaw 3 15")
    assert (
        run("diff a.docx b.md --exit-code") == run("diff a.docx b.txt --exit-code") == (0, "", "")
    )
    Path("b.md").write_text(prose + table(PRICES[0], "saw,3,16"))
    assert (
        '@@ changed: number (row "saw", column "Week")\n'
        in run("diff a.docx b.md --model classic").out
    )
    blocks = json.loads(run("diff a.docx b.md --model classic --format json").out)["blocks"]
    assert blocks[-1]["place"] == {
        "headings": ["Fees"],
        "clause": None,
        "row": "saw",
        "column": "Week",
    }


def test_another_picture_is_reported_and_counts(run):
    picture = (ROOT / "docs/diff.png").read_bytes()
    for name, data in (("a", picture), ("b", picture + b"\0")):
        file = docx.Document()
        file.add_paragraph("The site.").add_run().add_picture(BytesIO(data))
        file.save(f"{name}.docx")
    outcome = run("diff a.docx b.docx --exit-code")
    assert outcome.status == 1 and "not compared: picture changed" in outcome.out
    assert "picture changed" in run("diff a.docx b.docx --format html").out
    assert (
        json.loads(run("diff a.docx b.docx --format json").out)["uncompared"][0]["kind"]
        == "picture"
    )


def test_equal_files_load_no_large_library():
    code = "import sys; from manli.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "diff", ROOT / "LICENSE", ROOT / "LICENSE"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "scipy", "lxml", "markdown_it", "manli.aligner"} & {*loaded}


def test_the_released_names_of_the_modules_import():
    from manli.documents.blocks import Diff
    from manli.documents.matching import match_sentences

    assert isinstance(manli.diff("Go.", "Go."), Diff) and match_sentences(["Go."], ["Go."])
