"""The claims that `manli check` judges in a second, its memory, and its growth with the source.

It imports only released names, so with PYTHONPATH it also measures another checkout.
"""

import resource
from collections.abc import Sequence
from typing import Any

from claim_corpora import CORPORA, Item, read_corpus
from common import argument_parser, forget_parses, report, seconds, spread

from manli.rte import Checker


def rate(checker: Checker, items: Sequence[Item], jobs: int) -> dict[str, Any]:
    forget_parses(checker.aligner)
    found: list[Any] = []
    time = seconds(lambda: found.extend(checker.check_many(items, jobs=jobs)))
    claims = sum(len(evidence.claims) for evidence in found)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return {"claims": claims, "claims a second": claims / time, "peak MB, this process": peak}


def growth(checker: Checker, items: Sequence[Item], factors: Sequence[int]) -> list[dict[str, Any]]:
    """The same summaries, against their own articles among more and more others."""
    articles = list(dict.fromkeys(item["premise"] for item in items))
    rows = []
    for factor in factors:
        pairs = []
        for item in spread(items, 3):
            others = [article for article in articles if article != item["premise"]]
            # Numbered, since a sentence that is repeated is indexed only once.
            filler = [
                others[k % len(others)].replace(" the ", f" the {k // len(others) or ''} ")
                for k in range(factor - 1)
            ]
            pairs.append(("\n\n".join([*filler, item["premise"]]), item["hypothesis"]))
        time = seconds(lambda pairs=pairs: list(checker.check_many(pairs)))
        words = sum(len(source.split()) for source, _ in pairs) // len(pairs)
        rows.append({"source words": words, "seconds a summary": time / len(pairs)})
    return rows


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="*", choices=CORPORA, default=list(CORPORA)[:4])
    parser.add_argument("--texts", type=int, default=30, help="of each corpus")
    parser.add_argument("--judge")
    parser.add_argument("--jobs", type=int, default=1, help="base uses both cores in one process")
    parser.add_argument("--factors", nargs="*", type=int, default=[1, 10, 100, 1000])
    args = parser.parse_args()
    checker = Checker.load(**({"judge": args.judge} if args.judge else {}))
    checker.check("The pier is 2 km long.", "It is 2,000 metres in length.")
    rows = [
        {"corpus": corpus}
        | rate(checker, spread(read_corpus(args.data, corpus), args.texts), args.jobs)
        for corpus in args.corpora
    ]
    report(args.output, "check_speed", rows)
    if args.factors:
        rows = growth(checker, read_corpus(args.data, "QAGS CNN/DM"), args.factors)
        report(args.output, "check_growth", rows)


if __name__ == "__main__":
    main()
