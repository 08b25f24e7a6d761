"""Reading documents."""

import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from manli.documents.markdown import read_markdown
from manli.documents.reading import read_document
from manli.errors import InputError, LimitError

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


def read(path, max_chars=100_000):
    return read_document(str(path), None, None, max_chars)


def test_a_word_file_is_read_whole_with_its_tracked_changes_accepted(tmp_path):
    file = docx.Document()
    file.add_heading("Fees")
    paragraph = file.add_paragraph("Pay ")._p
    for xml in (
        "<w:del {}><w:r><w:delText>30</w:delText><w:tab/></w:r></w:del>",
        "<w:ins {}><w:r><w:t>35</w:t></w:r></w:ins>",
        "<w:moveFrom {}><w:r><w:t>gone</w:t></w:r></w:moveFrom>",
        "<w:sdt {}><w:sdtContent><w:r><w:t xml:space='preserve'> euros.</w:t></w:r>"
        "</w:sdtContent></w:sdt>",
    ):
        paragraph.append(parse_xml(xml.format(nsdecls("w"))))
    address = file.part.relate_to("http://a.org", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f"<w:hyperlink {nsdecls('w', 'r')} r:id='{address}'><w:r><w:t>Shop</w:t></w:r>"
    file.add_paragraph()._p.append(parse_xml(f"{link}</w:hyperlink>"))
    table = file.add_table(2, 2)
    for k, text in enumerate(["Tool", "Fee", "saw", "3"]):
        table.cell(*divmod(k, 2)).text = text
    file.sections[0].footer.paragraphs[0].text = "Draft 2"
    note = "<w:footnotes {}><w:footnote><w:p><w:r><w:t>Before tax.</w:t></w:r></w:p></w:footnote>"
    blob = f"{note.format(nsdecls('w'))}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, blob, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    file.save(tmp_path / "no extension")
    document = read(tmp_path / "no extension")
    body = ["Fees", "Pay 35 euros.", "Shop (http://a.org)", "Tool | Fee", "saw | 3"]
    assert document.text.split("\n\n") == [*body, "Before tax.", "Draft 2"]
    assert document.headings == {0}


def test_what_is_no_word_file_is_refused_by_name(tmp_path):
    docx.Document().save(tmp_path / "whole.docx")
    (tmp_path / "cut.docx").write_bytes((tmp_path / "whole.docx").read_bytes()[:5000])
    (tmp_path / "text.docx").write_text("Plain words.")
    with zipfile.ZipFile(tmp_path / "other.docx", "w") as archive:
        archive.writestr("notes.txt", "Plain words.")
    for name in ("cut.docx", "text.docx", "other.docx"):
        with pytest.raises(InputError, match=f"{name}: not a Word file"):
            read(tmp_path / name)


def test_a_word_file_that_unpacks_to_too_much_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000_000)
    with pytest.raises(LimitError, match="big.docx: it unpacks to 20,000,000 bytes"):
        read(tmp_path / "big.docx")
