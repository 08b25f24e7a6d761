"""How many corrections it takes to reach the gold links, with and without solving again.

A simulated user mends the first wrong link, in the source's order, until the pair is right: either
that link alone, as a click in the matrix does, or its whole phrase, as picking words does.
"""

from collections import Counter
from collections.abc import Callable
from itertools import product

from common import MSR_TEST, argument_parser, report, spread

from manli import Aligner
from manli.alignment import Link
from manli.decoders.choices import link_groups
from manli.formats import read_records
from manli.pipeline.open_pair import OpenPair
from manli.server.editor.drafts import Choice, Draft
from manli.server.editor.mending import corrected, solved_afresh

Links = frozenset[Link]
User = Callable[[Links, Links], Choice]
Step = Callable[[OpenPair, Draft, Choice], Draft]

CORPORA = {
    "test": [
        ("MSR", MSR_TEST, "precise", "sure"),
        ("MTRef", "multimwa/mtref-test.tsv", "broad", "possible"),
    ],
    # MSR's development set is in every model's training data.
    "dev": [
        ("Wiki", "multimwa/wiki-dev.tsv", "precise", "sure"),
        ("MTRef", "multimwa/mtref-dev.tsv", "broad", "possible"),
    ],
}
STEPS: dict[str, Step] = {
    "not solved again": lambda pair, draft, choice: draft.after(choice),
    "the decoder's whole answer": lambda pair, draft, choice: solved_afresh(
        pair, draft.after(choice)
    ),
    "the editor": corrected,
}


def by_link(links: Links, gold: Links) -> Choice:
    i, j = min(links ^ gold)
    return Choice("sure" if (i, j) in gold else "unlink", frozenset({i}), frozenset({j}))


def by_phrase(links: Links, gold: Links) -> Choice:
    """Links of a shape that no two phrases make are still mended one at a time."""
    i, j = min(links ^ gold)
    for sources, targets in link_groups(sorted(gold)):
        if (i in sources or j in targets) and gold.issuperset(product(sources, targets)):
            return Choice("sure", frozenset(sources), frozenset(targets), only=True)
    for sources, targets in link_groups(sorted(links)):
        if i in sources and j in targets and gold.isdisjoint(product(sources, targets)):
            return Choice("unlink", frozenset(sources), frozenset(targets))
    return by_link(links, gold)


def simulate(pair: OpenPair, draft: Draft, gold: Links, user: User, step: Step) -> Counter[str]:
    """The corrections, and the links that solving again mended and broke beside them."""
    counts: Counter[str] = Counter()
    while draft.sure != gold:
        choice = user(draft.sure, gold)
        asked, draft = draft.after(choice).sure, step(pair, draft, choice)
        counts["corrections"] += 1
        counts["mended"] += len((asked ^ gold) - (draft.sure ^ gold))
        counts["broken"] += len((draft.sure ^ gold) - (asked ^ gold))
    return counts


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=CORPORA, default="test")
    parser.add_argument("--pairs", type=int, help="an even sample of each corpus")
    args, rows = parser.parse_args(), []
    users = {"link by link": by_link, "phrase by phrase": by_phrase}
    for corpus, file, model, kind in CORPORA[args.part]:
        aligner = Aligner.load(model)
        records = spread(list(read_records(args.data / file)), args.pairs)
        totals = {names: Counter[str]() for names in product(users, STEPS)}
        for record in records:
            pair = aligner.open_pair(record.source, record.target)
            first = solved_afresh(pair, Draft())
            for (user, step), counts in totals.items():
                counts += simulate(pair, first, record.links(kind), users[user], STEPS[step])
        for (user, step), counts in totals.items():
            about = {"corpus": corpus, "model": model, "pairs": len(records), "user": user}
            saved = 1 - counts["corrections"] / totals[user, "not solved again"]["corrections"]
            found = {key: counts[key] for key in ("corrections", "mended", "broken")}
            rows.append(
                about | {"links after a correction": step} | found | {"saved (%)": 100 * saved}
            )
    report(args.output, "corrections", rows)


if __name__ == "__main__":
    main()
