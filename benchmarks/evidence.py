"""Does the evidence point at words that a program altered in entailed RTE hypotheses?

Each hypothesis is checked against its premise alone, and against an "article" in which that
premise lies among those of other pairs.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from statistics import fmean
from typing import Any

from alterations import alterations, names_in
from common import argument_parser, print_table, save_json, spread
from rte_corpora import RTE_TEST, LabelledPair, read_examples

from manli.rte import Checker, Evidence, Quote
from manli.text import Span

OTHER_PREMISES = 20


def touches(quotes: Iterable[Quote], span: Span) -> bool:
    return any(quote.start < span[1] and span[0] < quote.end for quote in quotes)


def conflicts(evidence: Evidence) -> list[Quote]:
    return [conflict.hypothesis for conflict in evidence.conflicts]


def flagged(evidence: Evidence) -> list[Quote]:
    return [*conflicts(evidence), *evidence.unsupported]


def article_around(premise: str, premises: Sequence[str], random: Random) -> tuple[str, Span]:
    """Paragraphs, and the place of the true premise among them."""
    others = random.sample([other for other in premises if other != premise], OTHER_PREMISES)
    at = random.randrange(OTHER_PREMISES + 1)
    start = sum(len(other) + 2 for other in others[:at])
    return "\n\n".join([*others[:at], premise, *others[at:]]), (start, start + len(premise))


def trial(
    checker: Checker, examples: Sequence[LabelledPair], count: int | None, in_article: bool
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Rows for the altered hypotheses by kind, and one for the unaltered."""
    premises = list(dict.fromkeys(example.premise for example in examples))
    entailed = [example for example in examples if example.label == "YES"]
    texts = checker.aligner.parser.parse_many(example.hypothesis for example in entailed)
    names = [text.string[slice(*span)] for text in texts for span in names_in(text)]
    altered, unaltered = defaultdict(list), []
    for number, (example, text) in enumerate(spread([*zip(entailed, texts, strict=True)], count)):
        source, place = example.premise, (0, len(example.premise))
        if in_article:
            source, place = article_around(source, premises, Random(-number))
        before = checker.check(source, example.hypothesis)
        cited = [quote for claim in before.claims for quote in claim.sources]
        unaltered.append(
            {
                "a conflict": bool(before.conflicts),
                "an unsupported span": bool(before.unsupported),
                "cites the premise": touches(cited, place),
                "cites other text": not all(touches([quote], place) for quote in cited),
            }
        )
        premise = checker.aligner.parser.parse(example.premise)
        for change in alterations(premise, text, names, Random(number)):
            after = checker.check(source, change.hypothesis)
            outcome = {
                "pointed at": touches(flagged(after), change.altered),
                "as a conflict": touches(conflicts(after), change.altered),
                # What flagging words at random would score.
                "flagged before the change": touches(flagged(before), change.original),
            }
            altered[change.kind].append(outcome)
    new_words = [found for kind, found in altered.items() if kind != "name from the premise"]
    groups = dict(sorted(altered.items()))
    groups |= {"all with new words": sum(new_words, []), "all": sum(altered.values(), [])}
    rows = [{"alteration": kind, **percentages(found)} for kind, found in groups.items()]
    return rows, percentages(unaltered)


def percentages(outcomes: Sequence[dict[str, bool]]) -> dict[str, float]:
    shares = {key: 100 * fmean(outcome[key] for outcome in outcomes) for key in outcomes[0]}
    return {"hypotheses": len(outcomes), **shares}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", help="classic means rules alone")
    parser.add_argument("--file", default=RTE_TEST, help="develop rules on any other RTE file")
    parser.add_argument("--pairs", type=int, help="use only this many entailed pairs")
    args = parser.parse_args()
    checker, examples = Checker.load(args.model), read_examples(args.data / "rte" / args.file)
    results = {}
    for setting, in_article in (("premise alone", False), ("in an article", True)):
        altered, unaltered = trial(checker, examples, args.pairs, in_article)
        print_table(altered, f"Altered, {setting} (percent)")
        print_table([unaltered], f"Unaltered, {setting} (percent)")
        results[setting] = {"altered": altered, "unaltered": unaltered}
    save_json(args.output, "evidence", results)


if __name__ == "__main__":
    main()
