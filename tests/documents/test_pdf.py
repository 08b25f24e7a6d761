"""PDF files, drawn here line by line, and one that LibreOffice makes."""

import shutil
import subprocess
import sys
import textwrap
import zlib

import docx
import pytest
from docx.oxml.ns import qn

from manli.documents.versions import comparable
from manli.errors import InputError, LimitError, ResourceError
from manli.limits import Limits

from .looking import leaf_of, outline, read, read_as, words

pytest.importorskip("pypdfium2")

STORY = (
    "The council met on Monday to discuss the new bridge, and the engineers warned that the old "
    "steel had begun to rust. A vote was put off until the survey is finished, although the "
    "shopkeepers fear losing customers during the works. The ferry will run twice an hour in the "
    "meantime, and the cyclists have asked for a lane of their own."
)
PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID {} EI Q "


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {792 - y} Td ({text}) Tj ET "


def lines(x, y, texts):
    return [at(x, y + 12 * k, text) for k, text in enumerate(texts)]


def rule(left, top, right, bottom):
    return f"{left} {792 - top} m {right} {792 - bottom} l S "


@pytest.fixture
def pdf(tmp_path):
    def write(*pages, **options):
        kids = " ".join(f"{4 + 2 * k} 0 R" for k in range(len(pages)))
        objects = [
            b"<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
            b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for k, page in enumerate(pages):
            content = zlib.compress("".join(page).encode())
            objects += [
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
                b"/Contents %d 0 R>>" % (5 + 2 * k),
                b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(content), content),
            ]
        body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
        (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF")
        return read(tmp_path / "a.pdf", **options)

    return write


def body(document):
    return [document.words(leaf) for leaf in document.leaves if not leaf.node.margin]


def test_a_paragraph_goes_on_past_running_heads_and_page_numbers(pdf):
    wrapped = textwrap.wrap(STORY, 60)
    pages = [
        [at(72, 40, "Town news"), *lines(72, 300, wrapped[k : k + 2]), at(300, 760, 11 + k // 2)]
        for k in range(0, len(wrapped), 2)
    ]
    assert body(pdf(*pages)) == [STORY]


def test_lines_that_start_two_pages_by_chance_are_not_running_heads(pdf):
    firsts = ["Fees.", "Not used.", "Repairs.", "Not used.", "Notice."]
    document = pdf(*([at(72, 80, first), at(72, 300, "More.")] for first in firsts))
    assert " ".join(body(document)).count("Not used.") == 2


def test_sums_at_the_foot_of_each_page_are_not_page_numbers(pdf):
    pages = ([at(72, 300, "Goods."), at(72, 740, f"Total: {total}")] for total in (40, 75, 12))
    assert [text for text in body(pdf(*pages)) if ":" in text] == [
        "Total: 40",
        "Total: 75",
        "Total: 12",
    ]


@pytest.mark.parametrize("drawn", ["by column", "by line", "right first"])
def test_two_columns_are_read_in_order(pdf, drawn):
    wrapped = textwrap.wrap(STORY, 43)
    left, right = lines(72, 200, wrapped[:5]), lines(290, 200, wrapped[5:])
    by_line = [line for pair in zip(left, [*right, "", ""], strict=False) for line in pair]
    page = {"by column": left + right, "by line": by_line, "right first": right + left}[drawn]
    title = "A title that runs across both of the columns"
    document = pdf([at(72, 170, title, 20), *page])
    assert outline(document) == [("heading", "", title), ("paragraph", "", STORY)]


def test_a_hyphen_at_the_end_of_a_line_is_read_as_the_other_version_has_it(pdf):
    document = pdf(
        lines(72, 200, ["This agree-", "ment is a non-", "binding, royalty-", "free one."])
    )
    assert words(document)[0].startswith("This agreement is a non-binding, ")
    typed = "This agreement is a non-binding, royalty-free one."
    assert words(comparable(read_as("text", typed), document)[1]) == [typed]


def test_the_other_version_never_hides_a_changed_word(pdf):
    changed = STORY.replace("twice", "once")
    document = pdf(lines(72, 200, textwrap.wrap(changed, 50)))
    assert words(comparable(read_as("text", STORY), document)[1]) == [changed]


def test_raised_struck_and_ticked_are_seen(pdf):
    limit = [at(72, 200, "Up to 10"), at(110, 196, "6", 6), at(116, 200, "cells.")]
    pets = [at(72, 240, "Pets are not allowed."), rule(112, 237, 126, 237)]
    box = ["72 512 8 8 re S ", rule(72, 272, 80, 280), at(86, 280, "Agreed.")]
    found = ["Up to 10⁶ cells.", "Pets are [struck: not] allowed.", "☒ Agreed."]
    assert words(pdf([*limit, *pets, *box])) == found


def test_a_footnote_leaves_the_paragraph_whole(pdf):
    first = [
        at(72, 300, "The fee"),
        at(106, 296, "1", 6),
        at(113, 300, "is due on the first day of"),
    ]
    note = at(72, 700, "1 Before tax.", 8)
    found = [("paragraph", "", "The fee[note] is due on the first day of each month.")]
    assert outline(pdf([*first, note], [at(72, 90, "each month.")])) == [
        *found,
        ("note", "1", "Before tax."),
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_is_found_with_or_without_rules(pdf, ruled):
    rows = [("Tool", "Day", "Week"), ("Saw", "", "12"), ("Axe", "2", "9")]
    page = [
        at(75 + 90 * i, 214 + 20 * j, text)
        for j, row in enumerate(rows)
        for i, text in enumerate(row)
    ]
    page += [rule(70, 200 + 20 * k, 340, 200 + 20 * k) for k in range(4) if ruled]
    page += [rule(70 + 90 * k, 200, 70 + 90 * k, 260) for k in range(4) if ruled]
    assert leaf_of(pdf(page), "12").place[2:4] == ("Saw", "Week")


def test_a_scan_is_refused_and_one_scanned_page_is_named(pdf, caplog):
    with pytest.raises(InputError, match=r"a.pdf is a scan.*\(OCR\)"):
        pdf([PICTURE.format("a"), at(20, 780, "Scanned on 4 May")])
    one, other = (pdf([at(72, 200, "Signed:")], [PICTURE.format(shade)]) for shade in "ab")
    assert one.attachments[0][:2] == ("picture", "page 2")
    assert one.attachments != other.attachments
    assert "picture that fills page 2" in caplog.text


def test_what_cannot_be_read_is_refused_by_name(pdf, tmp_path, monkeypatch):
    with pytest.raises(LimitError, match="a.pdf unpacks to .* --max-unpacked-bytes"):
        pdf([" " * 200_000], limits=Limits(max_unpacked_bytes=100_000))
    (tmp_path / "b.pdf").write_text("%PDF-1.4 and no more")
    with pytest.raises(InputError, match="b.pdf: not a PDF file"):
        read(tmp_path / "b.pdf")
    monkeypatch.setitem(sys.modules, "manli.documents.pdf", None)
    with pytest.raises(ResourceError, match=r"pip install 'manli\[pdf\]'"):
        read(tmp_path / "b.pdf")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_word_file_and_its_own_pdf_read_alike(tmp_path):
    file = docx.Document()
    file.sections[0]._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    file.sections[0].header.paragraphs[0].text = "Town news"
    file.add_heading("Minutes").runs[0].font.all_caps = True
    for k in range(12):
        file.add_paragraph(STORY.replace("Monday", f"May {k + 1}"), "List Number")
    file.save(tmp_path / "a.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "a.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    word, printed = comparable(read(tmp_path / "a.docx"), read(tmp_path / "a.pdf"))
    assert outline(printed) == outline(word)
    assert outline(word)[0] == ("heading", "", "MINUTES")


def test_a_page_that_lies_on_its_side_is_read_upright(pdf):
    turned = ["0 1 -1 0 792 0 cm ", *lines(72, 300, textwrap.wrap(STORY, 60))]
    assert words(pdf(turned)) == [STORY]


def test_what_was_typed_into_a_form_is_read(pdf, tmp_path):
    pdf([at(72, 200, "Amount:")])
    widget = (
        b"9 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(sum)/V(450)/F 4/Rect[112 588 200 602]"
        b"/DA(/F 10 Tf 0 g)>>endobj\n"
    )
    data = (tmp_path / "a.pdf").read_bytes().replace(b"trailer", widget + b"trailer")
    data = data.replace(b"/Catalog", b"/Catalog/AcroForm<</Fields[9 0 R]/DR<</Font<</F 3 0 R>>>>>>")
    (tmp_path / "a.pdf").write_bytes(data.replace(b"/Contents", b"/Annots[9 0 R]/Contents"))
    assert read(tmp_path / "a.pdf").prose.split() == ["Amount:", "450"]
