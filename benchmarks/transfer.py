"""Accuracy and calibration on a corpus left out of training, Wiki, beside SimAlign.

The shipped scorer has seen Wiki's training file. The `precise` that scripts/build_models.py leaves
in its work folder has not: name that folder among the --models.
"""

import numpy as np
from baseline import SimAlign
from common import accuracy, argument_parser, report

from manli import Aligner, Alignment
from manli.formats import Record, read_records

_BINS = 10


def calibration_error(records: list[Record], alignments: list[Alignment], links: str) -> float:
    """The expected gap between edits' confidence and their share of right links."""
    edits = [
        (edit.confidence, len(record.links(links).intersection(edit.links)) / len(edit.links))
        for record, alignment in zip(records, alignments, strict=True)
        for edit in alignment.edits
        if edit.links
    ]
    beliefs, shares = np.array(edits).T
    bins = np.minimum(beliefs * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, beliefs - shares)).sum() / len(edits))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="*", default=["classic", "precise"], metavar="MODEL")
    parser.add_argument("--no-simalign", action="store_true")
    args, rows = parser.parse_args(), []
    records = list(read_records(args.data / "multimwa/wiki-dev.tsv"))
    gold = [record.links() for record in records]
    for model in args.models:
        found = list(Aligner.load(model).align_many(records))
        error = calibration_error(records, found, "sure")
        rows.append({"system": model, **accuracy(gold, (a.links for a in found)), "ECE": error})
    if not args.no_simalign:
        baseline = SimAlign()
        links = (baseline.links(r.source.tokens, r.target.tokens) for r in records)
        rows.append({"system": "SimAlign", **accuracy(gold, links)})
    report(args.output, "transfer", rows)


if __name__ == "__main__":
    main()
