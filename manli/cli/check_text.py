"""The findings of a check for people: each claim with its verdict, coloured on a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TextIO

from manli.cli.console import is_coloured, printable
from manli.formats.rows import RowError

if TYPE_CHECKING:
    from manli.checking import Evidence

_COLOURS = {"entailment": "32", "neutral": "33", "contradiction": "31", "title": "1", "source": "2"}
_USUAL_COLUMNS, _FEWEST_COLUMNS = 100, 40


@dataclass(frozen=True)
class CheckedPair:
    """A row of the output. A pair that was skipped has an error in place of evidence."""

    id: str
    label: object = None
    evidence: "Evidence | None" = None
    error: str | None = None
    columns: Mapping[str, object] = field(default_factory=dict)
    """The other cells or keys of the input's row."""

    @staticmethod
    def of(row: "CheckedPair | RowError") -> "CheckedPair":
        return CheckedPair(row.id, error=str(row)) if isinstance(row, RowError) else row


def write_text(
    rows: Iterable[CheckedPair | RowError], stream: TextIO, *, with_ids: bool, explain: bool = False
) -> None:
    columns = shutil.get_terminal_size().columns if stream.isatty() else _USUAL_COLUMNS
    coloured = is_coloured(stream)
    for number, row in enumerate(map(CheckedPair.of, rows)):
        lines = [""] if number else []
        for style, indent, text in _paragraphs(row, with_ids, explain):
            wrapped = textwrap.wrap(
                printable(" ".join(text.split())),
                max(columns, _FEWEST_COLUMNS),
                initial_indent=" " * indent,
                subsequent_indent=" " * (indent + 2),
                break_on_hyphens=False,
            )
            if coloured and style:
                wrapped = [f"\x1b[{_COLOURS[style]}m{line}\x1b[0m" for line in wrapped]
            lines += wrapped or [""]
        stream.write("\n".join(lines) + "\n")


def _paragraphs(row: CheckedPair, with_ids: bool, explain: bool) -> Iterator[tuple[str, int, str]]:
    """Each with the name of its style and its indent."""
    from manli.checking.describing import Described

    if with_ids:
        yield "title", 0, f"pair {row.id}" + ("" if row.label is None else f", label {row.label}")
    if (evidence := row.evidence) is None:
        yield "", 0, f"skipped: {row.error}"
        return
    described = Described(evidence)
    blocks = [list(described.lines(claim, explain)) for claim in evidence.claims]
    if evidence.question and with_ids:
        yield "", 0, f"question: {evidence.question}"
    if evidence.skipped and (explain or not evidence.claims):
        blocks.append(list(described.skipped_lines()))
    for block in blocks:
        yield from block
        if not with_ids:
            yield "", 0, ""
    yield "title", 0, described.summary()
