"""The table of Thadani and McKeown (2011) on MSR test, for their features and for ours.

Each set of constraints gets its own weights, trained on MSR dev alone.
"""

from dataclasses import replace

from common import MSR_TEST, accuracy, argument_parser, msr_majority, report

from manli import Aligner
from manli.formats import Record, read_records
from manli.model import Model, Scoring
from manli.parsing import Parser
from manli.training import Settings, train

ROWS = {
    "annealing": ("anneal", (), 86.7, 24.5),
    "exact": ("ilp", (), 86.8, 24.8),
    "modifier": ("ilp", ("modifier",), 87.2, 29.9),
    "lineage": ("ilp", ("lineage",), 87.3, 27.6),
    "both": ("ilp", ("modifier", "lineage"), 87.8, 33.0),
}
# Each was chosen by cross-validation on MSR dev.
SETTINGS = {"paper": Settings(rate=0.1, miss_cost=1), "classic": Settings()}


def parsed(records: list[Record], parser: Parser) -> list[Record]:
    return [
        replace(r, source=parser.parse(r.source), target=parser.parse(r.target)) for r in records
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    args, reader = parser.parse_args(), Parser()
    training = parsed(msr_majority(args.data, "dev"), reader)
    test = parsed(list(read_records(args.data / MSR_TEST)), reader)
    rows = []
    for features, settings in SETTINGS.items():
        models: dict[tuple[str, ...], Model] = {}
        for name, (decoder, constraints, f1, exact) in ROWS.items():
            if constraints not in models:
                blank = Model(Scoring(features=(features,), constraints=constraints))
                models[constraints] = train(training, init=blank, settings=settings, jobs=args.jobs)
            found = Aligner.load(models[constraints], decoder=decoder).align_many(
                test, jobs=args.jobs
            )
            scores = accuracy((r.links() for r in test), (alignment.links for alignment in found))
            published = {"published F1": f1, "published exact": exact}
            rows.append({"features": features, "decoding": name, **scores, **published})
    report(args.output, "paper_table", rows)


if __name__ == "__main__":
    main()
