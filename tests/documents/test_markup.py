"""Markdown and HTML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manli.documents.markdown import read_markdown

from .looking import assert_sound, leaf_of, letters_kept, outline, read, read_as, typed, words

MARKDOWN = """\
Fees &amp; dues
====

> Pay **in
> full**, see [the list](http://a.org/x_y "Prices").

1. Keep 2 \\* 3 `spare  keys`.
2. ![A map](map.png)

| Tool | Fee |
|------|-----|
| saw  | 3   |

```sh
pay --now
```

[rules]: http://b.org
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_loses_its_markup_and_nothing_else(line_end):
    text = MARKDOWN.replace("\n", line_end)
    document = read_markdown(text)
    assert document.prose.split("\n\n") == [
        "Fees & dues",
        "Pay in full, see the list (http://a.org/x_y Prices).",
        "Keep 2 * 3 spare  keys.",
        "A map (map.png)",
        "Tool | Fee",
        "saw | 3",
        "sh",
        "pay --now",
        "[rules]: http://b.org",
    ]
    assert document.headings == {0}
    for k, character in enumerate(document.prose):
        if character.isalnum():
            assert text[slice(*document.in_text((k, k + 1)))] == character


@given(st.lists(st.sampled_from([*"ab1 \n*_`>#-|[]()\\", "&lt;", "1. ", "```", "\n\n"])))
def test_ranges_of_any_markdown_stay_in_order(pieces):
    text = "".join(pieces)
    document = read_markdown(text)
    ranges = [document.in_text((k, k + 1)) for k in range(len(document.prose))]
    assert ranges == sorted(ranges)
    assert all(0 <= start <= end <= len(text) for start, end in ranges)
    assert document.prose.count("a") >= text.count("a")


MARKS = [*"qz1 \n\t*_`>#-|[]()!\\", "&quot;", "1. ", "```", "\n\n", "~~", "](q)", "\n-|-\n", "\r\n"]


@given(st.lists(st.sampled_from(MARKS), min_size=10, max_size=60))
def test_each_letter_of_any_markdown_points_at_itself(pieces):
    text = "".join(pieces)
    document = read_markdown(text)
    assert_sound(document)
    assert letters_kept(document) >= sum(map(text.replace("&quot;", "").count, "qz"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Pets are ~~not~~ allowed.", ["Pets are [struck: not] allowed."]),
        ("- [x] Paid\n- [ ] Sent", ["☒ Paid", "☐ Sent"]),
        ("|a|b|\n|-|-|\n|1|2|3|", ["a", "b", "1", "2", "3"]),
        ("Tax.[^1]\n\n[^1]: Due.\n[^2]: Paid.", ["Tax.[^1]", "Due.", "Paid."]),
    ],
)
def test_what_markdown_shows_is_read(text, found):
    assert words(read_markdown(text)) == found


def test_nothing_is_nested_too_deep_to_be_read():
    assert words(read_markdown("> " * 300 + "Deep."))[-1].endswith("Deep.")
    steps = "".join(f"{'  ' * k}- step {k}\n" for k in range(120))
    assert read_markdown(steps).prose.count("step") == 120
    assert words(read_as("html", "<div><ul><li>" * 2000 + "Deep.")) == ["Deep."]


def test_markdown_ranges_are_exact_after_entities_escapes_and_tabs():
    text = "1. 1 &amp; amp \\* [a](<b&amp;c>) b\n\n\t\tcode\there\n\n|x|x \\| x|\n|-|-|"
    document = read_markdown(text)
    assert document.in_text((0, 1)) == (3, 4)
    assert typed(document, "& amp *") == "&amp; amp \\*"
    assert typed(document, "code\there") == "code\there"
    assert typed(document, "x | x | x") == "x|x \\| x"
    assert document.in_text(document.leaves[0].span)[1] == text.index("\n")


def test_items_have_the_numbers_that_are_shown():
    assert outline(read_markdown("3. Go\n3. Stop")) == [
        ("item", "3.", "Go"),
        ("item", "4.", "Stop"),
    ]
    page = read_as("html", "<ol type=a start=2><li>Go<ul><li>Now</ul><li value=9>Stop</ol>")
    assert outline(page) == [("item", "b.", "Go"), ("item", "•", "Now"), ("item", "i.", "Stop")]
    assert leaf_of(page, "Now").place.introduction == ("Go",)
    assert [leaf.node.level for leaf in page.leaves] == [1, 2, 1]


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ("<p>One\n  two<p>Th<b>ree</b> &amp; AT&T<br>four", ["One two", "Three & AT&T\nfour"]),
        ("<script>a<b</script><style>p{}</style><!-- no -->a < b", ["a < b"]),
        ("10<sup>6</sup> H<sub>2</sub>O 1<sup>st</sup> x<sup>a</sup>", ["10⁶ H₂O 1st x^(a)"]),
        ("<s>no</s> <span hidden>yes</span>", ["[struck: no] [hidden: yes]"]),
        ("<style>.c{text-decoration:line-through}</style><i class=c>no</i>", ["[struck: no]"]),
        ("<style>@media print{p{display:none}}</style><p>Seen", ["Seen"]),
        ("<input type=checkbox checked> <select><option>a<option selected>b</select>", ["☒ b"]),
        (
            "<a href='http://a.org'>Shop</a> <a href='http://b.org/'>b.org</a>",
            ["Shop (http://a.org) b.org"],
        ),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", ["1/(x²)"]),
        ("<pre>if a:\n  b</pre>", ["if a:\n  b"]),
        ("<![if !lists]>Word<![endif]> <![odd]>page", ["Word page"]),
    ],
)
def test_what_a_browser_shows_is_read(page, found):
    assert words(read_as("html", page)) == found


def test_a_pages_cells_may_be_merged(tmp_path):
    (tmp_path / "page").write_text(
        "<!DOCTYPE html><h1>Tools</h1><table><caption>Fees</caption>"
        "<tr><th rowspan=2>Tool<th colspan=2>Hire<tr><th>Day<th>Week"
        "<tr><th>Saw<td>&euro;3<td>12</table><img src=a.png alt='A saw'>"
    )
    document = read(tmp_path / "page")
    assert leaf_of(document, "12").place[:4] == (("Tools",), ("Fees",), "Saw", "Hire Week")
    assert typed(document, "€3") == "&euro;3"
    assert [part[:2] for part in document.attachments] == [("picture", "A saw")]


TAGS = [
    "p",
    "li",
    "ul",
    "ol",
    "table",
    "tr",
    "td",
    "th",
    "caption",
    "b",
    "s",
    "sup",
    "pre",
    "h1",
    "div",
    "a",
]
HTML = [
    *"qz \n<&",
    "&lt;",
    "<br>",
    "<!--x-->",
    *(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")),
]


@given(st.lists(st.sampled_from([*HTML, *"qz" * 8]), min_size=10, max_size=60))
def test_each_letter_of_any_page_points_at_itself(pieces):
    text = "".join(piece + " " * (piece == "<") for piece in pieces)
    document = read_as("html", text)
    for k, character in enumerate(document.prose):
        assert character not in "qz" or character in text[slice(*document.in_text((k, k + 1)))]
    assert letters_kept(document) >= sum(map(text.count, "qz"))
