"""Reading columns, as labelled sentences or as the tokens of translations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from manli.derived.tags import TAG, TAG_ADVICE, Scheme, scheme_of, spans_of
from manli.errors import InputError
from manli.formats.encodings import UNDECODED
from manli.formats.opening import InputFile, Line
from manli.formats.rows import RowError, excerpt, row_error
from manli.labels.conll.layout import DOCUMENT_START, Layout, cells_of
from manli.labels.sentences import Label, Sentence, SentenceOrError
from manli.text import Tokens

_SENTENCES_THAT_SHOW_THE_SCHEME = 500


@dataclass
class Block:
    """One sentence of a file."""

    layout: Layout
    before: list[str] = field(default_factory=list)
    """The comments and marks of documents above it, with the blank lines after them."""
    rows: list[list[str]] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """Such lines at the end of the file."""
    schemes: dict[int, Scheme] = field(default_factory=dict)
    line: int = 0
    error: RowError | None = None

    def column(self, number: int) -> list[str]:
        return [row[number] for row in self.rows]


def layer_of(column: int) -> str:
    return f"column {column + 1}"


def read_tokens(file: InputFile, layout: Layout) -> Iterator[SentenceOrError]:
    """Any tags are passed over."""
    for block in _blocks(file, layout, ()):
        yield block.error or _sentence(file, block)


def read_tagged(file: InputFile, layout: Layout) -> Iterator[SentenceOrError]:
    if not layout.tags:
        raise InputError(
            f"{file.name} has no column of tags such as B-PER and O, and is neither JSON Lines "
            "nor a DocBin; the labelled file comes first, and its translation second"
        )
    blocks = _blocks(file, layout, layout.tags)
    first = list(islice(blocks, _SENTENCES_THAT_SHOW_THE_SCHEME))
    schemes = _schemes(first, layout)
    for block in chain(first, blocks):
        if len(schemes) < len(layout.tags):
            schemes = _schemes([block], layout) | schemes
        block.schemes = schemes
        yield block.error or _with_labels(_sentence(file, block), block)


def _schemes(blocks: list[Block], layout: Layout) -> dict[int, Scheme]:
    found = {k: scheme_of(block.column(k) for block in blocks) for k in layout.tags}
    return {column: scheme for column, scheme in found.items() if scheme}


def _sentence(file: InputFile, block: Block) -> Sentence:
    return Sentence(
        Tokens.join(block.column(block.layout.token)), file.place(block.line), (), block
    )


def _with_labels(sentence: Sentence, block: Block) -> Sentence:
    assert isinstance(sentence.text, Tokens)
    labels = tuple(
        Label(sentence.text.chars((start, end)), name, layer_of(column))
        for column in block.layout.tags
        for start, end, name in spans_of(block.column(column))
    )
    return replace(sentence, labels=labels)


def _blocks(file: InputFile, layout: Layout, checked: tuple[int, ...]) -> Iterator[Block]:
    """Each is held back until the next one starts, since the last takes the lines after it."""
    held, block, size = None, Block(layout), 0
    for line in chain(file.lines(), [Line(0, "")]):
        is_mark = line.text.startswith(DOCUMENT_START)
        if block.line and (line.blank or is_mark):
            held, block, size = block, Block(layout), 0
        if line.blank:
            block.before += [""] * bool(block.before and block.before[-1])
            continue
        size += len(line.text.encode(errors="replace"))
        is_large = line.cut or size > file.options.limits.max_record_bytes
        if not is_large and (is_mark or layout.is_comment(line.text)):
            block.before.append(line.text)
            continue
        if held:
            yield held
        held, block.line = None, block.line or line.number
        if block.error is None:
            try:
                if is_large:
                    raise file.size_error()
                block.rows.append(_row(line.text, layout, checked))
            except InputError as error:
                block.error = row_error(error, file.place(line.number))
    if held:
        held.after = block.before[:-1]
        yield held


def _row(text: str, layout: Layout, checked: tuple[int, ...]) -> list[str]:
    if UNDECODED.search(text):
        raise InputError("some bytes are not valid text; mend them or give --encoding")
    cells = cells_of(text)
    # An empty cell at the end of a line cannot be told from a stray tab.
    cells += [""] * min(layout.width - len(cells), text.count("\t") + 1 - len(cells))
    if len(cells) != layout.width:
        raise InputError(
            f"expected {layout.width} columns as on the other lines, found {len(cells)}"
        )
    for column in checked:
        if not TAG.fullmatch(cells[column]):
            raise InputError(f"column {column + 1} has {excerpt(cells[column])}; {TAG_ADVICE}")
    return cells
