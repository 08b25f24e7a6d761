"""The redline for Word: accepting all gives the new version, and rejecting all the old."""

import runpy
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from samples import ROOT

import manli
from manli.differences import write_redline
from manli.differences.tracked.blank import blank_file

REVISIONS = runpy.run_path(str(ROOT / "benchmarks/revisions.py"))
W, resolved, paragraphs = (REVISIONS[name] for name in ("W", "resolved", "paragraphs"))


@pytest.fixture(scope="module")
def redline(classic, tmp_path_factory):
    """Takes Markdown or python-docx documents, and checks the round trip."""
    folder = tmp_path_factory.mktemp("versions")

    def saved(name, version):
        path = folder / f"{name}.{'md' if isinstance(version, str) else 'docx'}"
        path.write_text(version, "utf-8") if isinstance(version, str) else version.save(path)
        return path

    def redline(old, new, view=paragraphs):
        result = manli.diff(saved("old", old), saved("new", new), aligner=classic)
        write_redline(result, file := BytesIO(), author="Legal")
        for version, accept in zip(result.comparison[:2], (False, True), strict=True):
            assert view(resolved(file.getvalue(), accept=accept)) == view(version.document)
        return file.getvalue()

    return redline


def part(data, name="document"):
    return etree.fromstring(ZipFile(BytesIO(data)).read(f"word/{name}.xml"))


def texts(root, tag):
    return ["".join(each.itertext()) for each in root.iter(W + tag) if len(each)]


def words(document):
    return " ".join(paragraphs(document)).split()


def cells(document):
    held = ((leaf, leaf.within("cell")) for leaf in document.leaves)
    return [(cell and cell.columns, document.words(leaf)) for leaf, cell in held]


SENTENCES = [
    "The fee is 30 euros.", "The fee is 35 euros a month.", "Guests are welcome on Sundays.",
    "On Sundays, guests are welcome.", "Bring a towel, and lock the door.", "Bring a towel.",
    "Lock the door.", "It’s <b> & “free”.", "It's <b> & \"free\".", "Dogs wait outside.",
]  # fmt: skip
STYLES = {"Normal": "", "Heading 1": "# ", "List Number": "1. ", "List Bullet": "- "}
PARAGRAPH = st.tuples(
    st.sampled_from(["Normal", *STYLES]),
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3),
)
BLANK = BytesIO(blank_file())


def in_word(blocks):
    file = docx.Document(BLANK)
    for style, content in blocks:
        if style == "table":
            grid = file.add_table(len(content), len(content[0]))
            for row, values in zip(grid.rows, content, strict=True):
                for cell, value in zip(row.cells, values, strict=True):
                    cell.text = value
            file.add_paragraph()
        else:
            paragraph, text = file.add_paragraph(style=style), " ".join(content)
            for start in range(0, len(text), 11):
                paragraph.add_run(text[start : start + 11]).bold = bool(start % 2)
    return file


def in_markdown(blocks):
    return "\n\n".join(STYLES[style] + " ".join(content) for style, content in blocks)


@settings(max_examples=25)
@given(st.lists(PARAGRAPH, max_size=4), st.lists(PARAGRAPH, max_size=4))
def test_the_round_trip_from_markdown(redline, old, new):
    redline(in_markdown(old), in_markdown(new))


@settings(max_examples=15)
@given(st.lists(PARAGRAPH, max_size=4), st.lists(PARAGRAPH, max_size=4))
def test_the_round_trip_between_word_files(redline, old, new):
    def unnumbered(document):
        return [" ".join(document.words(leaf).split()) for leaf in document.leaves]

    redline(in_word(old), in_word(new), unnumbered)


GRID = [
    ["Tool", "Day", "Week", "Note"],
    ["saw", "3", "15", "Bring a towel."],
    ["drill", "5", "", "Lock the door."],
    ["lathe", "9", "40", ""],
]


@st.composite
def grids(draw):
    rows = [0, *draw(st.lists(st.integers(1, 3), unique=True))]
    columns = [0, *draw(st.lists(st.integers(1, 3), unique=True))]
    grid = [[GRID[i][j] for j in columns] for i in rows]
    grid[-1][-1] = draw(st.sampled_from([grid[-1][-1], "", "7", "Bring a towel. Lock the door."]))
    return [("Normal", SENTENCES[:1]), *[("table", grid)] * draw(st.sampled_from([1, 1, 1, 0]))]


@settings(max_examples=15)
@given(grids(), grids())
def test_the_round_trip_of_tables(redline, old, new):
    redline(in_word(old), in_word(new), words)


def test_rows_and_columns_come_and_go_as_such(redline):
    old = [row[:3] for row in GRID[:3]]
    new = [[row[0], *row[2:]] for row in (GRID[0], GRID[1], GRID[3])]
    root = part(redline(in_word([("table", old)]), in_word([("table", new)]), cells))
    marks = [
        [each.tag.removeprefix(W) for each in row.findall(f"{W}trPr/*")]
        for row in root.iter(f"{W}tr")
    ]
    assert marks == [[], [], ["del"], ["ins"]]
    assert [len(list(root.iter(W + name))) for name in ("cellDel", "cellIns", "gridCol")] == [4] * 3


def test_changes_are_small_signed_and_commented(run):
    old, new = (ROOT / f"examples/terms-{age}.md" for age in ("old", "new"))
    assert run("diff --model classic -o out.docx --author", "Ann & Co", old, new).status == 0
    root, comments = (
        part(Path("out.docx").read_bytes(), name) for name in ("document", "comments")
    )
    assert {"30", "must"} <= {*texts(root, "del")} and {"35", "not "} <= {*texts(root, "ins")}
    assert (
        texts(root, "moveFrom") == texts(root, "moveTo") == ["Please keep the fire doors closed."]
    )
    signed = [each for tree in (root, comments) for each in tree.iter() if each.get(f"{W}author")]
    assert {each.get(f"{W}author") for each in signed} == {"Ann & Co"}
    assert len({each.get(f"{W}id") for each in signed}) == len(signed)
    assert texts(comments, "comment")[0] == "Changed in meaning: number."
    assert len(comments) == len(list(root.iter(f"{W}commentReference"))) >= 3


def test_the_new_files_formatting_and_comments_are_kept(redline):
    def version(fee, *clauses):
        file = in_word([("List Number", [clause]) for clause in clauses])
        paragraph = file.add_paragraph("The fee is ", "Heading 2")
        paragraph.add_run(f"{fee} euros").italic = True
        file.add_comment(paragraph.runs[0], "Agreed?")
        file.sections[0].footer.paragraphs[0].text = f"Draft {fee}"
        return file

    data = redline(version(30, *SENTENCES[5:7]), version(35, SENTENCES[6]))
    deleted, _, paragraph = docx.Document(BytesIO(data)).paragraphs
    assert (deleted.style.name, paragraph.style.name) == ("List Number", "Heading 2")
    assert len(paragraph._p.xpath("(w:del | w:ins)/w:r/w:rPr/w:i")) == 2
    comments = texts(part(data, "comments"), "comment")
    assert comments[0] == "Agreed?" and "“Draft 30” is now “Draft 35”." in comments[2]


def with_xml(xml, address="http://a.org"):
    file = docx.Document(BLANK)
    link = file.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    xml = xml.replace("{", "<w:r><w:t xml:space='preserve'>").replace("}", "</w:t></w:r>")
    xml = f"<w:p {nsdecls('w', 'r', 'm')}>{xml.replace('LINK', link)}</w:p>"
    file.element.body.insert(0, parse_xml(xml))
    return file


LINK = "{Go to }<w:hyperlink r:id='LINK'>{the shop}</w:hyperlink>{ today.}"
BOX = (
    "<w:r><w:fldChar w:fldCharType='begin'><w:ffData><w:checkBox><w:checked w:val='%s'/>"
    "</w:checkBox></w:ffData></w:fldChar></w:r><w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>"
    "<w:r><w:fldChar w:fldCharType='end'/></w:r>{ I agree to the terms.}"
)
LOOK = "{Add 10}<w:r><w:rPr>%s</w:rPr><w:t>a</w:t></w:r>{ of the salt.}"
MATH = "{The area is }<m:oMath><m:r><m:t>%s</m:t></m:r></m:oMath>{ in all.}"
TRACKED = "{Pay }<w:del w:author='B'><w:r><w:delText>20</w:delText></w:r></w:del><w:ins w:author='B'>{35}</w:ins>{ euros.}"  # noqa: E501


@pytest.mark.parametrize(
    ("old", "new", "address"),
    [
        (LINK, LINK, "http://b.org"),
        (LINK, LINK.replace("the shop", "our shop"), "http://a.org"),
        (BOX % 0, BOX % 1, ""),
        (LOOK % "<w:vertAlign w:val='superscript'/>", LOOK % "", ""),
        (LOOK % "", LOOK % "<w:strike/>", ""),
        (MATH % "a+b", MATH % "a+c", ""),
        ("{Pay 30 euros.}", TRACKED, ""),
    ],
    ids=["address", "link", "box", "raised", "struck", "equation", "tracked"],
)
def test_what_is_not_plain_text_is_tracked_whole(redline, old, new, address):
    assert texts(part(redline(with_xml(old), with_xml(new, address))), "ins")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_sees_the_changes_and_the_comments(redline, tmp_path):
    texts_given = ((ROOT / f"examples/terms-{age}.md").read_text("utf-8") for age in ("old", "new"))
    (tmp_path / "redline.docx").write_bytes(redline(*texts_given))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fodt", "redline.docx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    root = etree.parse(tmp_path / "redline.fodt")
    for name in ("insertion", "deletion", "annotation"):
        assert {each.findtext(".//{*}creator") for each in root.iter("{*}" + name)} == {"Legal"}
    assert "Changed in meaning: number." in "".join(root.getroot().itertext())
