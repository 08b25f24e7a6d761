"""The Word redline of two versions of a licence: its round trip, and how little of it is marked."""

import argparse
import difflib
from io import BytesIO
from pathlib import Path

from common import report
from revisions import marked_share, paragraphs, resolved

import manli
from manli.differences import write_redline
from manli.documents.document import Document

LICENCES = Path("/usr/share/common-licenses")
PAIRS = (("GFDL-1.2", "GFDL-1.3"), ("LGPL-2", "LGPL-2.1"), ("GPL-1", "GPL-2"))


def words(document: Document) -> list[str]:
    return " ".join(paragraphs(document)).split()


def unmarked_by_difflib(old: list[str], new: list[str]) -> float:
    runs = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    kept = sum(len(part) for run in runs for part in old[run.a : run.a + run.size])
    return 100 * kept / sum(map(len, old))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", nargs=2, type=Path, action="append", metavar=("OLD", "NEW"))
    parser.add_argument("--model", default="precise")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results")
    args, rows = parser.parse_args(), []
    for paths in args.pair or [[LICENCES / name for name in pair] for pair in PAIRS]:
        # The judge decides only on the comments.
        result = manli.diff(*paths, aligner=args.model, judge="rules")
        write_redline(result, file := BytesIO())
        old, new = (version.document for version in result.comparison[:2])
        rejected, accepted = (resolved(file.getvalue(), accept=way) for way in (False, True))
        rows.append(
            {
                "versions": " to ".join(path.name for path in paths),
                "rejected is old": words(rejected) == words(old),
                "accepted is new": words(accepted) == words(new),
                "unmarked (%)": 100 * (1 - marked_share(file.getvalue())),
                "difflib, paragraphs": unmarked_by_difflib(paragraphs(old), paragraphs(new)),
                "difflib, words": unmarked_by_difflib(words(old), words(new)),
            }
        )
    report(args.output, "redline", rows)


if __name__ == "__main__":
    main()
