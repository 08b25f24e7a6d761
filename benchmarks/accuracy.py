"""The word aligners on the test sets: beside a trivial baseline, and beside their scorers alone."""

from collections.abc import Sequence

import numpy as np
from common import EDINBURGH_TEST, MSR_TEST, accuracy, argument_parser, report

from manli import Aligner, Alignment
from manli.alignment import Link, LinkKind
from manli.formats import Record, read_records

SURE_MODELS, BROAD_MODELS = ("classic", "precise", "deep"), ("broad", "deep-broad")
TEST_SETS: tuple[tuple[str, str, LinkKind, tuple[str, ...]], ...] = (
    ("MSR", MSR_TEST, "sure", SURE_MODELS),
    ("Edinburgh++", EDINBURGH_TEST, "sure", SURE_MODELS),
    ("MTRef", "multimwa/mtref-test.tsv", "possible", BROAD_MODELS),
    ("Wiki", "multimwa/wiki-dev.tsv", "sure", SURE_MODELS),
)
_BINS = 10


def equal_words(record: Record) -> list[Link]:
    """Each target word with the first unused source word that is spelt the same."""
    unused = dict(enumerate(map(str.lower, record.source.tokens)))
    links = []
    for j, word in enumerate(map(str.lower, record.target.tokens)):
        if (i := next((i for i, other in unused.items() if other == word), None)) is not None:
            links.append((i, j))
            del unused[i]
    return links


def calibration_error(gold: Sequence[frozenset[Link]], found: Sequence[Alignment]) -> float:
    """The expected gap between edits' confidence and their share of right links."""
    edits = [
        (edit.confidence, len(links.intersection(edit.links)) / len(edit.links))
        for links, alignment in zip(gold, found, strict=True)
        for edit in alignment.edits
        if edit.links
    ]
    beliefs, shares = np.array(edits).T
    bins = np.minimum(beliefs * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, beliefs - shares)).sum() / len(edits))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=(*SURE_MODELS, *BROAD_MODELS))
    args, rows = parser.parse_args(), []
    aligners = {model: Aligner.load(model) for model in args.models}
    for name, file, kind, models in TEST_SETS:
        records = list(read_records(args.data / file))
        gold = [record.links(kind) for record in records]
        rows.append({"test set": name, "system": "equal words"})
        rows[-1] |= accuracy(gold, map(equal_words, records))
        for model in filter(aligners.__contains__, models):
            found = list(aligners[model].align_many(records))
            row = {"test set": name, "system": model, **accuracy(gold, (a.links for a in found))}
            if found[0].link_scores is not None:
                cut = (map(tuple, np.argwhere(a.link_scores > 0.5).tolist()) for a in found)
                alone = accuracy(gold, cut)
                row |= {"scorer's F1": alone["F1"], "scorer's exact": alone["exact"]}
            rows.append(row | {"ECE": calibration_error(gold, found)})
    report(args.output, "accuracy", rows)


if __name__ == "__main__":
    main()
