"""Plain text, JSON, and sources in an unknown format."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.documents.source import source_document
from manli.errors import InputError, LimitError

from .looking import assert_sound, leaf_of, letters_kept, outline, read, read_as, typed, words

CONTRACT = """\
1. Rent

1.1 The tenant pays the rent, which is due on the first
    day of each month.
1.2 The tenant must not:
    (a) keep pets; or
    (b) sublet:
        (i) a room, or
        (ii) the garage.

2. Repairs

2.5 GB of photographs were taken.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_typed_numbers_are_labels(line_end):
    document = read_as("text", CONTRACT.replace("\n", line_end))
    labels = [leaf.node.label for leaf in document.leaves]
    assert labels == ["1.", "1.1", "1.2", "(a)", "(b)", "(i)", "(ii)", "2.", ""]
    place = leaf_of(document, "the garage.").place
    assert place.headings == ("Rent",)
    assert place.introduction == ("The tenant must not:", "sublet:")
    assert document.prose == document.text


@pytest.mark.parametrize(
    "text",
    [
        "1.5 GB is the limit.",
        "A. Smith signed it.",
        "-5 degrees",
        "2024. That was the year.",
        "3 Men",
    ],
)
def test_what_only_looks_like_a_number_stays_in_the_words(text):
    assert outline(read_as("text", text)) == [("paragraph", "", text)]


def test_a_cell_knows_its_row_its_column_and_its_caption():
    document = source_document(
        "## Fees\nIn euros:\n| | Day | Week |\n|--|--|--|\n| Saw | 3 | **12** |\n| Axe | | 9 |"
    )
    place = leaf_of(document, "12").place
    assert place[:4] == (("Fees",), ("In euros:",), "Saw", "Week")
    assert leaf_of(document, "9").place[2:4] == ("Axe", "Week")
    assert leaf_of(document, "3").group is leaf_of(document, "12").group
    assert leaf_of(document, "3").group is not leaf_of(document, "9").group


@pytest.mark.parametrize(
    "text",
    [
        "Fees:\nTool\tDay\tWeek\nSaw\t3\t12",
        'Tool,Day,Week\nSaw,3,12\n"Axe, large",2,9',
        "<table><tr><th>Tool<th>Week<tr><td>Saw<td>12</table>",
    ],
)
def test_a_source_may_be_a_pasted_table(text):
    assert leaf_of(source_document(text), "12").place[2:4] == ("Saw", "Week")


@pytest.mark.parametrize(
    "text",
    ["Rent: $1,200\nTax: $3,400\nFee: $1,000", "Yes, Al.\nNo, Bo.\nSo, go.", "1.\tGo\n2.\tStop"],
)
def test_commas_and_tabs_in_prose_make_no_table(text):
    assert not any(leaf.within("table") for leaf in source_document(text).leaves)


def test_bare_lines_head_a_leaflet():
    document = source_document(
        "Dose\nAdults: two drops a day.\nChildren: one drop.\nStorage\nKeep it cool.\n\nThank you"
    )
    assert leaf_of(document, "Children: one drop.").place.headings == ("Dose",)
    assert leaf_of(document, "Keep it cool.").place.headings == ("Storage",)
    assert document.leaves[-1].node.kind == "paragraph"


def test_lines_under_a_colon_are_a_list_without_bullets():
    policy = source_document("**Cover**\nNot covered:\nFloods\nWear and tear\n\nCall us.")
    assert leaf_of(policy, "Wear and tear").place[:2] == (("Cover",), ("Not covered:",))
    settings = source_document("lamp:\n  size:\n    height: 3\n  price: 24\npost:\n  price: 5")
    places = [leaf_of(settings, text).place for text in ("height: 3", "price: 24", "price: 5")]
    assert [place.introduction for place in places] == [("lamp:", "size:"), ("lamp:",), ("post:",)]


def test_a_wrapped_reference_is_no_item():
    text = "You must keep the conditions added under section\n7.  This changes them."
    assert outline(read_as("text", text)) == [("paragraph", "", text)]


def test_turns_have_speakers_and_fields_keep_their_names():
    talk = source_document(
        "[09:01] Ana Ruiz: I can go.\nIt is near.\n**Bo** (09:02): Then we wait."
    )
    assert [(talk.words(leaf), leaf.place.speaker) for leaf in talk.leaves] == [
        ("I can go.", "Ana Ruiz"),
        ("It is near.", "Ana Ruiz"),
        ("Then we wait.", "Bo"),
    ]
    fields = ["Colour: red", "Size: 4", "Colour: blue", "Size: 5"]
    assert words(source_document("\n".join(fields))) == fields


@pytest.mark.parametrize(
    "text",
    ["If a <b then stop.", "So 2*3*4 is 24.", "Call __init__ or a_b_c.", '{"cut": "sho', "f[1](x)"],
)
def test_a_source_loses_only_what_is_surely_markup(text):
    assert words(source_document(text)) == [text]


def test_indented_and_wrapped_prose_is_prose():
    document = source_document("    The fee is due, says Dr.\n    Lee, on Monday. It is small.")
    (leaf,) = document.leaves
    sentences = [document.prose[slice(*span)] for span in document.sentences(leaf)]
    assert sentences == ["The fee is due, says Dr. Lee, on Monday.", "It is small."]


FLEET = {"fleet": [{"depot": "Derby", "vans": 9, "hours": {"Mon": "nine"}}, {"depot": 'Café "A"'}]}


@pytest.mark.parametrize(
    "text",
    [json.dumps(FLEET), json.dumps(FLEET, indent=2), f"Result:\n```json\n{json.dumps(FLEET)}\n```"]
    + [repr(FLEET)],
)
def test_a_value_knows_its_keys_and_its_record(text):
    document = source_document(text)
    place = leaf_of(document, "nine").place
    assert (place.path, place.record) == (("fleet", "hours", "Mon"), "Derby")
    assert leaf_of(document, "9").group is leaf_of(document, "Derby").group
    assert typed(document, 'Café "A"') in (r"Caf\u00e9 \"A\"", 'Café "A"')


VALUES = st.recursive(
    st.text().filter(str.strip) | st.integers() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(st.text(), inner, min_size=1),
    max_leaves=8,
)


@given(VALUES, st.booleans())
def test_json_gives_what_the_standard_library_gives(value, escaped):
    def flat(value):
        if isinstance(value, list | dict):
            return [
                x for v in (value.values() if isinstance(value, dict) else value) for x in flat(v)
            ]
        return [value.strip() if isinstance(value, str) else json.dumps(value)]

    document = read_as("json", json.dumps(value, ensure_ascii=escaped))
    assert words(document) == flat(value)
    for leaf in document.leaves:
        given = document.text[slice(*document.in_text(leaf.span))]
        assert json.loads(f'"{given}"') == document.words(leaf)


def test_broken_json_is_refused_only_when_it_was_named(tmp_path):
    with pytest.raises(InputError, match="the text, line 2: not JSON: a colon is expected"):
        read_as("json", '{"a": 1,\n"b" 2}')
    (tmp_path / "a.json").write_text("// Not quite.\n{}")
    assert read(tmp_path / "a.json").input_format == "text"
    assert words(source_document('{"a":' * 2000)) == ['{"a":' * 2000]


PIECES = [
    *'qz1 \n\t*_`>#-|[](){}":,\\.',
    "\n\n",
    "1. ",
    "```",
    "Qz: ",
    "\r\n",
    "---",
    "• ",
    '{"q": ',
]


@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=60))
def test_any_text_is_read_and_loses_no_letter(pieces):
    text = "".join(pieces)
    for document in (read_as("text", text), source_document(text)):
        assert_sound(document)
        assert letters_kept(document) >= sum(map(text.count, "qz"))


def test_a_long_file_is_refused(tmp_path):
    (tmp_path / "long.txt").write_text("word " * 100)
    with pytest.raises(LimitError, match="long.txt: past the limit of 50 .* --max-chars"):
        read(tmp_path / "long.txt", 50)


def test_plain_text_needs_no_other_reader(tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    code = (
        "import sys; from manli.documents.reading import read_document;"
        "read_document(sys.argv[1], None, None, 99);"
        "print(*sys.modules.keys() & {'markdown_it', 'lxml', 'pypdfium2', 'html.parser'})"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.txt"], text=True)
    assert printed.split() == []
