"""Which column holds what, as found from the start of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from manli.derived.tags import TAG
from manli.errors import UsageError
from manli.formats.opening import InputFile

DOCUMENT_START = "-DOCSTART-"
KEYED_COMMENT = re.compile(r"#\s*([\w.-]+)\s*[=:]\s*")

_PLACEHOLDERS = ("_", "-", "")
_Rows = Sequence[list[str]]


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    separator: str
    width: int
    token: int
    tags: tuple[int, ...]
    counter: int | None = None
    """The column that numbers the tokens of each sentence."""
    constant: tuple[int, ...] = ()
    """Those that say one thing of a whole sentence, such as its intent."""
    empty: tuple[int, ...] = ()
    """Those that hold only a placeholder."""

    def is_comment(self, text: str) -> bool:
        """A token may start with # too."""
        if not text.startswith("#"):
            return False
        cells = cells_of(text)
        is_row = len(cells) == self.width and all(TAG.fullmatch(cells[k]) for k in self.tags)
        is_separated = self.width == 1 or self.separator in text
        is_keyed = self.width > 1 and "\t" not in text and KEYED_COMMENT.match(text)
        return self.counter is not None or not (is_row and is_separated) or bool(is_keyed)


def cells_of(text: str) -> list[str]:
    """Between tabs a token may hold a space. A no-break space never separates."""
    text = text.rstrip(" \t")
    if "\t" in text:
        return [cell.strip(" ") for cell in text.split("\t")]
    return re.split(" +", text.lstrip(" "))


def sample_sentences(file: InputFile) -> list[list[str]]:
    """The lines of the first sentences, but for those that may be comments."""
    groups = groupby(file.sample(), lambda line: line.blank)
    blocks = [[line.text for line in lines] for blank, lines in groups if not blank]
    rows = [[t for t in block if not t.startswith(("#", DOCUMENT_START))] for block in blocks]
    return [each for each in rows if each]


def find_layout(
    file: InputFile, token_column: int | None = None, tag_column: int | None = None
) -> Layout:
    """The columns that a user names count from 1."""
    blocks = sample_sentences(file)
    texts = [text for block in blocks for text in block]
    if not texts:
        return Layout("\t", 2, 0, (1,))
    separator = "\t" if 2 * sum("\t" in text.strip() for text in texts) >= len(texts) else " "
    width = Counter(len(cells_of(text)) for text in texts).most_common(1)[0][0]
    for column in filter(None, (token_column, tag_column)):
        if column > width:
            raise UsageError(f"{file.name} has no column {column}; its lines have {width}")
    sentences = [[row for row in map(cells_of, block) if len(row) == width] for block in blocks]
    columns = [k for k in range(width) if k + 1 != token_column]
    tags = [tag_column - 1] if tag_column else [k for k in columns if _holds_tags(sentences, k)]
    others = [k for k in columns if k not in tags]
    counter = next((k for k in others if _counts(sentences, k)), None)
    constant = [k for k in others if _is_constant(sentences, k)]
    varying = [k for k in others if k != counter and k not in constant]
    token = token_column - 1 if token_column else [*varying, *others, 0][0]
    return Layout(
        separator,
        width,
        token,
        tuple(k for k in tags if k != token),
        None if counter == token else counter,
        tuple(k for k in constant if k != token),
        tuple(k for k in others if all(row[k] in _PLACEHOLDERS for row in chain(*sentences))),
    )


def _holds_tags(sentences: Sequence[_Rows], column: int) -> bool:
    """By the majority, so that a mistyped tag is reported with its line."""
    tags = [row[column] for rows in sentences for row in rows if TAG.fullmatch(row[column])]
    # Some sets of word classes have a B, an E and an S.
    is_telling = any(tag == "O" or "-" in tag for tag in tags)
    return is_telling and 2 * len(tags) >= sum(map(len, sentences))


def _counts(sentences: Sequence[_Rows], column: int) -> bool:
    def counting(rows: _Rows) -> bool:
        cells = [row[column] for row in rows]
        return any(cells == [str(k + first) for k in range(len(cells))] for first in (0, 1))

    return 2 * sum(map(counting, sentences)) > len(sentences)


def _is_constant(sentences: Sequence[_Rows], column: int) -> bool:
    longer = [rows for rows in sentences if len(rows) > 1]
    return bool(longer) and all(len({row[column] for row in rows}) == 1 for rows in longer)
