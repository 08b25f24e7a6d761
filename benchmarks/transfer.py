"""Accuracy on Wiki beside SimAlign. Of the shipped models, `classic` alone has seen no Wiki."""

from baseline import SimAlign
from common import accuracy, argument_parser, report

from manli import Aligner
from manli.formats import read_records


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="*", default=["classic"], metavar="MODEL")
    parser.add_argument("--no-simalign", action="store_true")
    args, rows = parser.parse_args(), []
    records = list(read_records(args.data / "multimwa/wiki-dev.tsv"))
    gold = [record.links() for record in records]
    for model in args.models:
        found = list(Aligner.load(model).align_many(records))
        rows.append({"system": model, **accuracy(gold, (a.links for a in found))})
    if not args.no_simalign:
        baseline = SimAlign()
        links = (baseline.links(r.source.tokens, r.target.tokens) for r in records)
        rows.append({"system": "SimAlign", **accuracy(gold, links)})
    report(args.output, "transfer", rows)


if __name__ == "__main__":
    main()
