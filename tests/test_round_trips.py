import io
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_reading import SAME_PAIRS, conllu, texts

from manli.errors import ManliError
from manli.formats import ReadOptions, Record, read_records
from manli.formats.reading import FORMATS, read_rows
from manli.formats.writers import WRITERS
from manli.text import Tokens

awkward = st.sampled_from(
    ['"', '""', "'", ",", ";", "=1+1", "-", "@a", "\\", "#", "<b>", "é", "source"]
)
words = awkward | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=5)
strings = st.lists(words | st.sampled_from([" ", "\t", "\n", "\u2028", "\xa0"]), max_size=5).map(
    "".join
)


@st.composite
def aligned(draw):
    source, target = (Tokens.join(draw(st.lists(words, min_size=1, max_size=4))) for _ in range(2))
    links = st.frozensets(st.tuples(*(st.integers(0, len(side) - 1) for side in (source, target))))
    sure = draw(links)
    return Record(f"p{draw(st.integers(0, 99))}", source, target, sure, draw(links) - sure)


def written(records, format):
    stream = io.StringIO(newline="")
    WRITERS[format](records, stream)
    return stream.getvalue().encode()


def read_back(content, name):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return list(read_rows(Path(folder, name), ReadOptions(), need_texts=False))


@pytest.mark.parametrize("format", ["jsonl", "jacana", "tsv", "csv", "msr", "pharaoh", "naacl"])
@given(records=st.lists(aligned(), min_size=1, max_size=3))
def test_links_and_tokens_come_back(format, records):
    found = read_back(written(records, format), f"pairs.{format}")
    assert [(r.sure, r.possible) for r in found] == [(r.sure, r.possible) for r in records]
    if format not in ("pharaoh", "naacl"):
        assert [(r.id, r.source, r.target) for r in found] == [
            (r.id, r.source, r.target) for r in records
        ]


@pytest.mark.parametrize("format", ["jsonl", "jacana", "tsv", "csv"])
@given(pairs=st.lists(st.tuples(strings, strings), min_size=1, max_size=3))
def test_raw_texts_come_back(format, pairs):
    records = [Record(f"p{k}", *pair, label="yes") for k, pair in enumerate(pairs)]
    found = read_back(written(records, format), f"pairs.{format}")
    assert texts(found) == pairs and {record.label for record in found} == {"yes"}


@given(records=st.lists(aligned(), min_size=1, max_size=3))
def test_bars_come_back(records):
    assert texts(read_back(written(records, "bars"), "pairs.txt")) == texts(records)


_RECORD = Record("1", Tokens.split("a b"), Tokens.split("c d"), frozenset({(0, 1)}))
_WHOLE_FILES = [
    *(content.encode() for content in SAME_PAIRS.values()),
    *(written([_RECORD] * 2, format) for format in WRITERS),
    conllu("1 in ADP 2 case", "2 town NOUN 0 root").encode(),
    b'{"source": "a b", "target": "c", "spans": [{"source": [[0, 2]], "target": [[0, 1]]}]}\n',
    b'<sentence id="1" status="">\n// a\n// b\n<source>\n1 a :\n</source>\n<translation>\n1 b :\n'
    b"</translation>\n<alignment>\n1 <==> 1 // EQUI // 5 // a <==> b\n</alignment>\n</sentence>\n",
]
_changes = st.tuples(
    st.integers(0, 400), st.integers(0, 12), st.binary(max_size=2) | words.map(str.encode)
)


@settings(max_examples=600)
@given(
    st.sampled_from(_WHOLE_FILES),
    st.lists(_changes, max_size=3),
    st.none() | st.sampled_from(FORMATS),
)
def test_damaged_files_raise_only_our_errors(content, changes, format):
    for place, removed, added in changes:
        place %= len(content) + 1
        content = content[:place] + added + content[place + removed :]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pairs")).write_bytes(content)
        for more in ({}, {"target": path}, {"gold": path}):
            with suppress(ManliError):
                assert all(isinstance(r, Record) for r in read_records(path, format=format, **more))
