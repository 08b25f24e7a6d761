"""The findings of a check for people: each claim with its verdict, coloured on a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TextIO

from manli.cli.console import is_coloured, printable
from manli.formats.rows import RowError

if TYPE_CHECKING:
    from manli.rte import Claim, Evidence, Quote

_COLOURS = {"entailment": "32", "neutral": "33", "contradiction": "31", "title": "1", "source": "2"}
_NAMES = {"entailment": "supported", "neutral": "not supported", "contradiction": "contradicted"}
_USUAL_COLUMNS, _FEWEST_COLUMNS = 100, 40


@dataclass(frozen=True)
class CheckedPair:
    """A row of the output. A pair that was skipped has an error in place of evidence."""

    id: str
    label: object = None
    evidence: "Evidence | None" = None
    error: str | None = None

    @staticmethod
    def of(row: "CheckedPair | RowError") -> "CheckedPair":
        return CheckedPair(row.id, error=str(row)) if isinstance(row, RowError) else row


def write_text(rows: Iterable[CheckedPair | RowError], stream: TextIO, *, with_ids: bool) -> None:
    columns = shutil.get_terminal_size().columns if stream.isatty() else _USUAL_COLUMNS
    coloured = is_coloured(stream)
    for number, row in enumerate(map(CheckedPair.of, rows)):
        lines = [""] if number else []
        for style, indent, text in _paragraphs(row, with_ids):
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


def _paragraphs(row: CheckedPair, with_ids: bool) -> Iterator[tuple[str, int, str]]:
    """Each with the name of its style and its indent."""
    if with_ids:
        yield "title", 0, f"pair {row.id}" + ("" if row.label is None else f", label {row.label}")
    if (evidence := row.evidence) is None:
        yield "", 0, f"skipped: {row.error}"
        return
    for claim in evidence.claims:
        yield from _claim(claim, evidence)
        if not with_ids:
            yield "", 0, ""
    flagged = sum(claim.verdict != "entailment" for claim in evidence.claims)
    count = f"{flagged:,} of {len(evidence.claims):,} claim{'s' * (len(evidence.claims) != 1)}"
    yield "title", 0, f"{evidence.verdict}: support {evidence.support:.2f}, {count} flagged"


def _claim(claim: "Claim", evidence: "Evidence") -> Iterator[tuple[str, int, str]]:
    place = _line(evidence.hypothesis, claim.sentence)
    yield (
        claim.verdict,
        0,
        f"{_NAMES[claim.verdict]} ({claim.support:.2f}){place}: {_marked(claim)}",
    )
    for conflict in claim.conflicts:
        claimed, stated = conflict.hypothesis.text, conflict.premise.text
        yield "", 4, f'{conflict.kind}: "{claimed}", but the source has "{stated}"'
    for quote in claim.unsupported:
        yield "", 4, f'unsupported: "{quote.text}"'
    for quote in claim.sources:
        yield "source", 4, f"source{_line(evidence.premise, quote)}: {quote.text}"


def _line(string: str, quote: "Quote") -> str:
    """Where a quote starts, in a text of several lines."""
    number = string.count("\n", 0, quote.start) + 1
    return f", line {number}" if number > 1 or 0 <= string.find("\n") < len(string) - 1 else ""


def _marked(claim: "Claim") -> str:
    """The sentence, with the words at fault in double brackets."""
    faults = [*claim.unsupported, *(conflict.hypothesis for conflict in claim.conflicts)]
    text, offset = claim.sentence.text, claim.sentence.start
    for quote in sorted(faults, key=lambda quote: -quote.start):
        start, end = quote.start - offset, quote.end - offset
        text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return text
