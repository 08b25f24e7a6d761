"""Word files against the PDFs that LibreOffice makes of them, as they are and with ten changes.

The baseline is the text that pdftotext gives, compared as plain text. Needs soffice and pdftotext.
"""

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

from common import report
from word_samples import LAYOUTS, export, paragraphs_of, write_word

import manli
from manli.differences.blocks import Diff

LICENCES = ("Apache-2.0", "GFDL-1.3", "LGPL-2.1", "MPL-2.0")
PLANTED = 10
# The first group is replaced.
EDITS = (
    (r"(?<=[a-z] )(\d+)(?=[ ,])", lambda old: str(int(old) + 7)),
    (r"\b(is|are|must) (?!not)[a-z]", lambda old: f"{old} not"),
    (r"\b(may) (?!not)", lambda old: "must"),
    (r"[a-z] (or) [a-z]", lambda old: "and"),
    (r"[a-z] (any) [a-z]", lambda old: "no"),
)


def planted(
    paragraphs: list[str], chance: random.Random
) -> tuple[list[str], list[tuple[str, int]]]:
    """The new paragraphs, and each change as its old paragraph and a place in that."""
    new, places = list(paragraphs), []
    free = [
        k for k, text in enumerate(paragraphs) if len(text) > 80 and paragraphs.count(text) == 1
    ]
    chance.shuffle(free)
    for pattern, rewrite in EDITS * PLANTED:
        matches = ((k, match) for k in free if (match := re.search(pattern, new[k])))
        if len(places) < PLANTED and (found := next(matches, None)):
            k, match = found
            new[k] = new[k][: match.start(1)] + rewrite(match[1]) + new[k][match.end(1) :]
            places.append((paragraphs[k], match.start(1)))
            free.remove(k)
    return new, places


def flagged(result: Diff) -> float:
    """Sentences in blocks that differ, on the side with more, for each 100 of the Word file."""
    differing = (block for block in result.blocks if block.differs)
    total = sum(len(block.source) for block in result.blocks)
    return 100 * sum(max(len(block.source), len(block.target)) for block in differing) / total


def is_found(result: Diff, paragraph: str, at: int) -> bool:
    """Whether a changed block marks that very word."""
    # Its number may have become automatic, so the paragraph is found by its end.
    at += result.source.index(paragraph[8:]) - 8
    marks = (c.source_chars for b in result.blocks if b.status == "changed" for c in b.changes)
    return any(start - 5 <= at <= end for start, end in marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [Path("/usr/share/common-licenses", name) for name in LICENCES]
    parser.add_argument("texts", nargs="*", type=Path, default=usual)
    parser.add_argument("--model", default="classic")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results")
    args, rows, cases = parser.parse_args(), [], []
    aligner = manli.Aligner.load(args.model)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in args.texts:
            old = paragraphs_of(path.read_text("utf-8"))
            for layout in LAYOUTS:
                new, places = planted(old, random.Random(len(cases)))
                write_word(old, layout, folder / f"old{len(cases)}.docx")
                write_word(new, layout, folder / f"new{len(cases)}.docx")
                cases.append((path.name, layout, places))
        export(folder.glob("*.docx"), folder)
        for k, (text, layout, places) in enumerate(cases):
            word = folder / f"old{k}.docx"
            subprocess.run(["pdftotext", folder / f"old{k}.pdf"], check=True)
            same, changed, baseline = (
                manli.diff(word, folder / other, aligner=aligner)
                for other in (f"old{k}.pdf", f"new{k}.pdf", f"old{k}.txt")
            )
            # The last two layouts have the same words.
            relaid = layout == LAYOUTS[-1] and manli.diff(
                folder / f"old{k - 1}.pdf", folder / f"old{k}.pdf", aligner=aligner
            )
            rows.append(
                {
                    "text": text,
                    "layout": layout,
                    "sentences": sum(len(block.source) for block in same.blocks),
                    "% flagged": flagged(same),
                    "% flagged with pdftotext": flagged(baseline),
                    "% flagged against the PDF above": flagged(relaid) if relaid else "",
                    "planted": len(places),
                    "found": sum(is_found(changed, *place) for place in places),
                }
            )
    report(args.output, "own_pdf", rows)


if __name__ == "__main__":
    main()
