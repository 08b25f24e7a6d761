"""Word files."""

import io
import os
import threading
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from manli.documents.word import map_word
from manli.errors import InputError, LimitError
from manli.limits import Limits

from .looking import leaf_of, outline, read, words
from .word_xml import field, p, r, word_file


def document_of(body, **parts):
    return map_word(word_file(body, **parts)).document


RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = '<w:ffData><w:checkBox><w:default w:val="0"/>{}</w:checkBox></w:ffData>'
MENU = (
    '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="rent"/>'
    '<w:listEntry w:val="buy"/></w:ddList></w:ffData>'
)
TEXT_BOX = f"<w:txbxContent>{p('Boxed')}</w:txbxContent>"


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def either(new, old):
    return (
        f"<w:r><mc:AlternateContent><mc:Choice>{new}</mc:Choice>"
        f"<mc:Fallback>{old}</mc:Fallback></mc:AlternateContent></w:r>"
    )


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (field("FORMCHECKBOX", form=BOX.format("<w:checked/>")), "☒"),
        (field("FORMCHECKBOX", form=BOX.format("")), "☐"),
        (field("FORMDROPDOWN", form=MENU), "buy"),
        ('<w:sdt><w:sdtPr><x:checkbox><x:checked x:val="1"/></x:checkbox></w:sdtPr></w:sdt>', "☒"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', "≤"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "[Webdings 21]"),
        (r("m", '<w:rFonts w:ascii="Symbol"/>') + r("g"), "μg"),
        (either('<x:symEx x:font="Emoji" x:char="1F44D"/>', "<w:t>?</w:t>"), "👍"),
        (either(f"<w:drawing>{TEXT_BOX}</w:drawing>", f"<w:pict>{TEXT_BOX}</w:pict>"), "Boxed"),
        (field(r'SYMBOL 179 \f "Symbol"'), "≥"),
        (r("10") + r("-", RAISED) + r("6", RAISED) + r(" 1") + r("st", RAISED), "10⁻⁶ 1st"),
        (r("CO") + r("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
        (
            r("n", "<w:strike/>") + r("o", "<w:dstrike/>") + r("!", '<w:strike w:val="0"/>'),
            "[struck: no]!",
        ),
        (r("secret", '<w:rStyle w:val="Unseen"/>'), "[hidden: secret]"),
        (field('HYPERLINK "http://a.org"', "Shop"), "Shop (http://a.org)"),
        (field(r'HYPERLINK \l "fees"', "below"), "below (#fees)"),
        (f'<w:hyperlink w:anchor="fees">{r("below")}</w:hyperlink>', "below (#fees)"),
        (
            f'<w:hyperlink w:anchor="_Toc1">{r("Fees") + field("PAGEREF a", "4")}</w:hyperlink>',
            "Fees",
        ),
        (r("See ") + field(r"REF _Ref1 \r", "3.1"), "See 3.1"),
        (r("one") + '<w:r><w:br w:type="page"/></w:r>' + r("two"), "one\ntwo"),
        (
            f"<m:oMath><m:f><m:num>{math('a+b')}</m:num><m:den>{math(2)}</m:den></m:f></m:oMath>",
            "(a+b)/2",
        ),
        (
            f"<m:oMath><m:sSup><m:e>{math('x')}</m:e><m:sup>{math(2)}</m:sup></m:sSup></m:oMath>",
            "x²",
        ),
        (f"<m:oMath><m:rad><m:deg/><m:e>{math('x')}</m:e></m:rad></m:oMath>", "√(x)"),
    ],
)
def test_what_a_reader_sees_is_read(runs, shown):
    styles = (
        '<w:style w:styleId="Unseen"><w:basedOn w:val="Gone"/></w:style>'
        '<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    assert words(document_of(p(runs), styles=styles)) == [shown]


def test_a_drop_cap_and_a_deleted_paragraph_mark_join_two_paragraphs():
    cap = p(r("O", '<w:position w:val="-9"/>'), '<w:framePr w:dropCap="drop"/>')
    body = cap + p("nce, ", "<w:rPr><w:del/></w:rPr>") + p("and again.")
    assert words(document_of(body)) == ["Once, and again."]


def test_a_header_is_read_once_whichever_part_holds_it():
    def section(*names):
        calls = (
            f'<w:{name.strip("12")}Reference w:type="default" r:id="{name}"/>' for name in names
        )
        return f"<w:sectPr>{''.join(calls)}</w:sectPr>"

    parts = {"header1": p("Draft"), "header2": p("Draft"), "header3": p("Never shown")}
    parts["footer1"] = p(r("Page ") + field("PAGE", "7"))
    body = p("Text.", section("header2")) + section("header1", "footer1")
    assert words(document_of(body, **parts)) == ["Text.", "Draft"]


def test_notes_follow_the_text_in_the_order_of_their_calls():
    def call(key):
        return f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="{key}"/></w:r>'

    notes = "".join(f'<w:footnote w:id="{k}">{p(f"Note {k}")}</w:footnote>' for k in (1, 2, 3))
    body = p(r("One.") + call(2) + r(" Two.") + call(1) + f"<w:del>{call(3)}</w:del>")
    document = document_of(body, footnotes=notes)
    assert outline(document)[1:] == [("note", "1", "Note 2"), ("note", "2", "Note 1")]
    sentences = document.sentences(document.leaves[0])
    assert [document.prose[slice(*span)] for span in sentences] == ["One.[note]", "Two.[note]"]


def test_automatic_numbers_count_as_word_counts():
    levels = "".join(
        f'<w:lvl w:ilvl="{k}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for k, (style, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
        )
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{k}"><w:abstractNumId w:val="0"/>{restart * (k == 3)}</w:num>'
        for k in (1, 2, 3)
    )
    styles = (
        '<w:style w:styleId="Kop1"><w:name w:val="heading 1"/><w:pPr>'
        '<w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    steps = [(1, 1), (1, 2), (1, 2), (1, 1), (1, 2), (2, 0), (0, 0), (3, 0), (3, 1), (3, 0)]
    body = p("Rent", '<w:pStyle w:val="Kop1"/>') + "".join(
        p(f"Clause {k}:", f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{key}"/></w:numPr>')
        for k, (key, level) in enumerate(steps)
    )
    document = document_of(body, numbering=numbering, styles=styles)
    labels = ["1.", "1.1", "(i)", "(ii)", "1.2", "(i)", "2.", "", "7.", "7.1", "8."]
    assert [leaf.node.label for leaf in document.leaves] == labels
    assert leaf_of(document, "Clause 2:").place[:2] == (("Rent",), ("Clause 0:",))


def test_cells_keep_their_columns():
    def row(*cells, settings=""):
        tcs = (f"<w:tc><w:tcPr>{how}</w:tcPr>{p(text)}</w:tc>" for text, how in cells)
        return f"<w:tr><w:trPr>{settings}</w:trPr>{''.join(tcs)}</w:tr>"

    rows = [
        row(("Tool", ""), ("Day", ""), ("Week", "")),
        row(("Saw", '<w:vMerge w:val="restart"/>'), ("", ""), ("12", "")),
        row(("", "<w:vMerge/>"), ("large", ""), ("15", "")),
        row(("Gone", ""), settings="<w:del/>"),
        row(("Total", '<w:gridSpan w:val="2"/>'), ("27", "")),
    ]
    document = document_of(f"<w:tbl>{''.join(rows)}</w:tbl>")
    places = [leaf_of(document, fee).place[2:4] for fee in ("12", "15", "27")]
    assert places == [("Saw", "Week"), ("Saw large", "Week"), ("Total", "Week")]
    assert "Gone" not in document.prose


def test_smartart_is_read_in_the_order_that_it_shows():
    points = "".join(
        f'<x:pt modelId="{t}"><x:t><x:p><x:r><x:t>{t}</x:t></x:r></x:p></x:t></x:pt>'
        for t in ("Pay", "Sign", "Plan")
    )
    links = (
        '<x:cxn srcId="Plan" destId="Pay" srcOrd="1"/>'
        '<x:cxn srcId="Plan" destId="Sign" srcOrd="0"/>'
    )
    body = p('<w:r><w:drawing><x:relIds r:dm="diagramData"/></w:drawing></w:r>')
    assert words(document_of(body, diagramData=points + links)) == ["Plan", "Sign", "Pay"]


@pytest.mark.parametrize(
    ("part", "kind"), [("image", "picture"), ("chart", "chart"), ("oleObject", "embedded object")]
)
def test_a_part_without_text_is_listed_by_its_content(part, kind):
    def found(name, content):
        body = p(
            f'<w:r><w:drawing><x:docPr name="Sales"/><x:it r:embed="{name}"/></w:drawing></w:r>'
        )
        return document_of(body, **{name: content}).attachments

    assert found(f"{part}1", "a")[0][:2] == (kind, "Sales")
    assert found(f"{part}1", "a") == found(f"{part}2", "a") != found(f"{part}1", "b")


@pytest.mark.parametrize("form", ["strict", "macros", "dangling"])
def test_other_forms_of_file_open_and_are_saved_as_ordinary_ones(form, tmp_path):
    (tmp_path / "a.docm").write_bytes(word_file(p("Text."), form=form))
    document = read(tmp_path / "a.docm")
    assert words(document) == ["Text."]
    map_word(document.data).package.save(saved := io.BytesIO())
    assert docx.Document(saved).paragraphs[0].text == "Text."


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_word_file_may_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[word_file(p("Text."))], daemon=True).start()
    assert words(read(pipe)) == ["Text."]


def test_the_prose_leads_back_to_the_xml():
    found = map_word(word_file(p(r("Pay ") + r("30", "<w:b/>")) + p("Now.")))
    edges = [edge for start, end, _ in found.sources for edge in (start, end)]
    assert edges == [0, 4, 4, 6, 6, 8, 8, 12]
    found.sources[1][2].text = "35"
    last = found.elements[found.document.leaves[1].node]
    last.getparent().remove(last)
    found.package.save(saved := io.BytesIO())
    assert map_word(saved.getvalue()).document.prose == "Pay 35"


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
        archive.writestr("word/document.xml", " " * 2_000_000)
    with pytest.raises(LimitError, match="big.docx unpacks to .* --max-unpacked-bytes"):
        read(tmp_path / "big.docx", limits=Limits(max_unpacked_bytes=1_000_000))


def test_a_small_word_file_of_countless_elements_is_refused(tmp_path):
    (tmp_path / "a.docx").write_bytes(word_file("<w:p/>" * 20_000))
    with pytest.raises(LimitError, match="--max-unpacked-bytes"):
        read(tmp_path / "a.docx", limits=Limits(max_unpacked_bytes=1_000_000))
