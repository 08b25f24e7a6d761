"""Reading the translations: lines of text, or tokens in one of the formats."""

import re
from collections.abc import Iterator

from manli.formats.conllu.reader import read_side as read_conllu
from manli.formats.opening import InputFile
from manli.formats.plain import read_side as read_lines
from manli.formats.rows import RecordOrError, RowError, string_of
from manli.labels.conll.layout import (
    DOCUMENT_START,
    Layout,
    cells_of,
    find_layout,
    sample_sentences,
)
from manli.labels.conll.reading import read_tokens
from manli.labels.json_lines.reading import read_entries
from manli.labels.sentences import Sentence, SentenceOrError

_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')
_COLUMN_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bilou", ".biluo", ".bioes")
_CONLLU_COLUMNS = 10
# A sentence in a script without spaces is a single cell too.
_NO_TOKEN = re.compile(r"\w[。！？，]\w|\w{4}[。！？]$|[^\x00-\u0dff]{25}")


def is_json_lines(file: InputFile) -> bool:
    return file.suffix in (".jsonl", ".ndjson") or bool(_JSON_OBJECT.match(file.head))


def target_format(file: InputFile) -> str:
    if is_json_lines(file):
        return "jsonl"
    layout = find_layout(file)
    is_treebank = (layout.width, layout.separator, layout.tags) == (_CONLLU_COLUMNS, "\t", ())
    if file.suffix == ".conllu" or is_treebank:
        return "conllu"
    return "conll" if _has_columns(file, layout) else "lines"


def _has_columns(file: InputFile, layout: Layout) -> bool:
    texts = [text for block in sample_sentences(file) for text in block]
    fitting = [text for text in texts if len(cells_of(text)) == layout.width]
    if not texts or len(fitting) < 0.8 * len(texts):
        return False
    if layout.tags or file.suffix in _COLUMN_SUFFIXES:
        return True
    has_blank_line = any(line.blank for line in file.sample())
    if layout.width == 1:
        return has_blank_line and 2 * sum(bool(_NO_TOKEN.search(t)) for t in texts) < len(texts)
    if layout.separator == "\t":
        return has_blank_line or layout.counter is not None
    # A few sentences may have as many words each by chance.
    return has_blank_line and (len(texts) >= 8 or layout.counter is not None or bool(layout.empty))


def read_targets(file: InputFile, format: str) -> Iterator[SentenceOrError]:
    if format == "jsonl":
        return read_entries(file, labelled=False)
    if format == "conll":
        return read_tokens(file, find_layout(file))
    records = read_conllu(file) if format == "conllu" else read_lines(file)
    return (_sentence(record) for record in records if not _starts_a_document(record))


def _starts_a_document(record: RecordOrError) -> bool:
    return not isinstance(record, RowError) and string_of(record.source).startswith(DOCUMENT_START)


def _sentence(record: RecordOrError) -> SentenceOrError:
    return record if isinstance(record, RowError) else Sentence(record.source, record.place)
