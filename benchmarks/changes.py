"""Changes against an editor's on arXivEdits, with difflib beside them."""

import json
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from statistics import fmean, harmonic_mean

from common import argument_parser, report

from manli import Aligner
from manli.text import Span

Mark = tuple[Span | None, Span | None]


def marks(ranges: Iterable[Sequence[Sequence[int] | None]]) -> set[Mark]:
    """The corpus gives no place for an insertion or a deletion."""

    def filled(span: Sequence[int] | None) -> Span | None:
        return (span[0], span[1]) if span and span[0] < span[1] else None

    return {(filled(old), filled(new)) for old, new in ranges}


def by_difflib(source: list[str], target: list[str]) -> set[Mark]:
    steps = SequenceMatcher(None, source, target, autojunk=False).get_opcodes()
    return marks(((a, b), (c, d)) for kind, a, b, c, d in steps if kind != "equal")


def pair_scores(found: set[Mark], answer: set[Mark]) -> tuple[float, float]:
    right = len(found & answer)
    return right / len(found) if found else not answer, right / len(answer) if answer else not found


def scores(found: Sequence[set[Mark]], answers: Sequence[list[set[Mark]]]) -> dict[str, float]:
    best = [
        max((pair_scores(mine, answer) for answer in each), key=harmonic_mean)
        for mine, each in zip(found, answers, strict=True)
    ]
    precision, recall = (100 * fmean(column) for column in zip(*best, strict=True))
    exact = 100 * fmean(pair == (1, 1) for pair in best)
    return {"P": precision, "R": recall, "F1": harmonic_mean([precision, recall]), "exact": exact}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=("train", "dev"), default="dev")
    parser.add_argument("--models", nargs="+", default=["classic", "precise", "broad"])
    args = parser.parse_args()
    lines = (args.data / f"revisions/arxivedits-{args.part}.jsonl").read_text("utf-8").splitlines()
    revisions = list(map(json.loads, lines))
    pairs = [(each["source"].split(" "), each["target"].split(" ")) for each in revisions]
    answers = [list(map(marks, each["answers"])) for each in revisions]
    rows = [{"method": "difflib"} | scores([by_difflib(*pair) for pair in pairs], answers)]
    for model in args.models:
        # The corpus does not mark moves.
        found = [
            marks((c.source, c.target) for c in alignment.changes if c.kind != "moved")
            for alignment in Aligner.load(model).align_many(pairs)
        ]
        rows.append({"method": model} | scores(found, answers))
    report(args.output, "changes", rows)


if __name__ == "__main__":
    main()
