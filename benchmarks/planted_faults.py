"""How often `check` and `diff` flag faults, and harmless changes, planted in news articles.

The articles are the sources of RAGTruth's summaries for reporting, which no network has seen.
"""

import re
from collections.abc import Iterator
from random import Random

from claim_corpora import read_corpus
from common import argument_parser, report
from faults import FAULTS, HARMLESS, Planter, word_salad

import manli
from manli.checking import Checker
from manli.documents.sentences import sentence_spans
from manli.parsing import Parser


def planted(
    plant: Planter, articles: list[str], parser: Parser, count: int
) -> Iterator[tuple[str, str, str]]:
    """The article, one of its sentences, and that sentence changed."""
    chance = Random(plant.__name__)
    places = [
        (article, article[start:end])
        for article in articles
        for start, end in sentence_spans(article)
        if 8 <= len(article[start:end].split()) <= 40 and article[end - 1] == "."
    ]
    for article, sentence in chance.sample(places, len(places)):
        elsewhere = chance.choice(
            [other for home, other in chance.sample(places, 9) if home != article]
        )
        # Word salad is made of a whole stretch of the article.
        words = article[:1500] if plant is word_salad else sentence
        if count and (changed := plant(parser.parse(words), parser.parse(elsewhere), chance)):
            count -= 1
            yield article, sentence, changed
        if not count:
            return


def has_new_word(source: str, text: str) -> bool:
    return not set(re.findall(r"\w+", text.lower())) <= set(re.findall(r"\w+", source.lower()))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--cases", type=int, default=100, help="of each kind")
    parser.add_argument("--judge")
    parser.add_argument("--errors", action="store_true", help="print them")
    args, rows = parser.parse_args(), []
    checker = Checker.load(judge=args.judge)
    articles = sorted({item["premise"] for item in read_corpus(args.data, "RAGTruth summaries")})
    for plant in (*FAULTS, *HARMLESS):
        cases = list(planted(plant, articles, checker.aligner.parser, args.cases))
        flags = {
            "any new word": [has_new_word(article, new) for article, _, new in cases],
            "check": [checker.check(a, new).verdict != "entailment" for a, _, new in cases],
            "diff": [
                any(
                    block.status not in ("same", "reworded")
                    for block in manli.diff(old, new, judge=args.judge).blocks
                )
                for _, old, new in cases
            ],
        }
        for name in ("check", "diff") * args.errors:
            for (_, old, new), is_flagged in zip(cases, flags[name], strict=True):
                if is_flagged != (plant in FAULTS):
                    print(f"{name}, {plant.__name__}: {old!r} to {new!r}")
        shares = {name: 100 * sum(each) / len(cases) for name, each in flags.items()}
        rows.append({"change": plant.__name__.replace("_", " "), "cases": len(cases)} | shares)
    report(args.output, "planted_faults", rows, "percent flagged")


if __name__ == "__main__":
    main()
