"""Error rates on translations: `multilingual`, its scorer alone, SimAlign and the diagonal."""

from collections.abc import Iterator, Sequence
from statistics import mean

import numpy as np
from baseline import MultilingualSimAlign
from common import argument_parser, report

from manli import Aligner
from manli.alignment import Link
from manli.evaluation import evaluate
from manli.formats import Record, read_records

XLWA = ("es", "it", "nl", "pt", "ru")
Found = dict[str, set[Link]]


def diagonal(records: Sequence[Record]) -> Iterator[Found]:
    for record in records:
        n, m = len(record.source), len(record.target)
        yield {"the diagonal": {(i, int((i + 0.5) * m / n)) for i in range(n)}}


def ours(aligner: Aligner, records: Sequence[Record]) -> Iterator[Found]:
    for found in aligner.align_many(records):
        likely = np.argwhere(found.link_scores > 0.5).tolist()
        yield {"the scorer alone": set(map(tuple, likely)), "manli": set(found.links)}


def simalign(baseline: MultilingualSimAlign, records: Sequence[Record]) -> Iterator[Found]:
    for record in records:
        links = baseline.links(record.source.tokens, record.target.tokens)
        yield {"SimAlign, argmax": links["inter"], "SimAlign, itermax": links["itermax"]}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--dev", action="store_true", help="the files for choosing a design")
    parser.add_argument("--only", choices=("manli", "simalign"))
    args = parser.parse_args()
    files = {language: f"xlwa-{language}-{'dev' if args.dev else 'test'}" for language in XLWA}
    files |= {} if args.dev else {"fr": "enfr-test", "zh": "zhen-test"}
    aligner = None if args.only == "simalign" else Aligner.load(args.model)
    baseline = None if args.only == "manli" else MultilingualSimAlign(trimmed=True)
    rates: dict[str, dict[str, float]] = {}
    for language, file in files.items():
        records = list(read_records(args.data / "translations" / f"{file}.json"))
        runs = [diagonal(records)]
        runs += [simalign(baseline, records)] if baseline else []
        runs += [ours(aligner, records)] if aligner else []
        for found in map(list, runs):
            for system in found[0]:
                rate = evaluate(records, [each[system] for each in found]).aer
                rates.setdefault(system, {})[language] = rate
    rows = [
        {"system": system, **own, "XL-WA mean": mean(own[language] for language in XLWA)}
        for system, own in rates.items()
    ]
    report(args.output, "translations", rows)


if __name__ == "__main__":
    main()
