"""Relations on the interpretable STS test files, with the gold chunk pairs as required spans."""

import sys
from collections import Counter
from pathlib import Path

from common import argument_parser, report

from manli import Aligner
from manli.formats import read_records
from manli.text import parts_of

sys.path.append(str(Path(__file__).parents[1] / "scripts"))

from chunk_relations import chunk_relations


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="deep-broad")
    args, rows = parser.parse_args(), []
    aligner = Aligner.load(args.model, relations=True, constraints=[], gaps=True)
    for path in sorted((args.data / "ists").glob("STSint.testinput.*.wa")):
        relations, labels, right = chunk_relations(path), Counter(), 0
        for record in read_records(path):
            for group in _without_overlaps(relations[record.id]):
                found = aligner.align(record.source, record.target, require=list(group))
                chosen = {(e.source_parts, e.target_parts): e.relation for e in found.edits}
                right += sum(chosen[spans] == relation for spans, relation in group.items())
                labels.update(group.values())
        rows.append(
            {
                "genre": path.suffixes[-2][1:],
                "chunk pairs": labels.total(),
                "commonest label": 100 * max(labels.values()) / labels.total(),
                "right": 100 * right / labels.total(),
            }
        )
    report(args.output, "relations", rows)


def _without_overlaps(chunk_pairs: list) -> list[dict]:
    """A token lies in one edit, so chunk pairs that share one are required in separate runs."""
    groups: list[tuple[set, dict]] = []
    for source, target, relation in chunk_pairs:
        tokens = {*source, *(-1 - token for token in target)}
        if not any(taken.isdisjoint(tokens) for taken, _ in groups):
            groups.append((set(), {}))
        taken, group = next(each for each in groups if each[0].isdisjoint(tokens))
        taken |= tokens
        group[parts_of(sorted(set(source))), parts_of(sorted(set(target)))] = relation
    return [group for _, group in groups]


if __name__ == "__main__":
    main()
