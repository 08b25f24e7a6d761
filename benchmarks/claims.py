"""`manli check` on summaries and answers that people have labelled, beside counting new words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from claim_corpora import CORPORA, Answer, Item, read_corpus, scores
from common import argument_parser, report, spread
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from manli.checking import Checker, Evidence


def new_words(item: Item) -> Answer:
    """Flags each word that the source lacks, but for stop words."""
    known = set(re.findall(r"\w+", item["premise"].lower()))
    words = list(re.finditer(r"\w+", item["hypothesis"]))
    new = [word for word in words if word[0].lower() not in known]
    flagged = [word.span() for word in new if word[0].lower() not in ENGLISH_STOP_WORDS]
    return Answer(1 - len(new) / max(len(words), 1), flagged)


def new_trigrams(item: Item) -> Answer:
    def trigrams(text: str) -> Iterator[tuple[str, ...]]:
        words = re.findall(r"\w+", text.lower())
        return zip(words, words[1:], words[2:], strict=False)

    known = set(trigrams(item["premise"]))
    return Answer(fmean([each in known for each in trigrams(item["hypothesis"])] or [1]))


def answer_of(evidence: Evidence) -> Answer:
    quotes = [*evidence.unsupported, *(conflict.hypothesis for conflict in evidence.conflicts)]
    return Answer(evidence.support, [(quote.start, quote.end) for quote in quotes])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--judge", help="rules, small, base, large or a registered name")
    parser.add_argument("--texts", type=int, help="use only this many texts of each corpus")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    checker, rows = Checker.load(judge=args.judge), []
    pooled: dict[str, list[tuple[Item, Answer]]] = defaultdict(list)
    for corpus in args.corpora:
        items = spread(read_corpus(args.data, corpus), args.texts)
        systems = {
            "new words": map(new_words, items),
            "new trigrams": map(new_trigrams, items),
            "manli check": map(answer_of, checker.check_many(items, jobs=args.jobs)),
        }
        for system, found in systems.items():
            answers = list(found)
            rows.append({"corpus": corpus, "texts": len(items), "system": system})
            rows[-1] |= scores(items, answers)
            if corpus.startswith("RAGTruth"):
                pooled[system] += zip(items, answers, strict=True)
    for system, pairs in pooled.items():
        about = {"corpus": "RAGTruth, all", "texts": len(pairs), "system": system}
        rows.append(about | scores(*zip(*pairs, strict=True)))
    report(args.output, "claims", rows)


if __name__ == "__main__":
    main()
