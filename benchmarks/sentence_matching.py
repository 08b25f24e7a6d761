"""Matching sentences, in documents put together from paraphrase pairs.

Each document has 60 pairs in the file's order. A tenth of the sentences is dropped on each side,
and a run of five is moved. Every method is given the sentences. In a last row they run on, joined
by spaces, so manli must also find their ends, though some have no full stop.
"""

import random
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate, pairwise, product
from pathlib import Path

from common import EDINBURGH_TEST, argument_parser, report

from manli import Aligner
from manli.differences.aligning import aligned, are_related
from manli.differences.matching import match_sentences
from manli.differences.similarity import Similarity
from manli.documents.sentences import sentence_spans
from manli.formats import read_records
from manli.text import Span

FILES = {
    "train": ("multimwa/mtref-train.tsv", "edinburgh/gold.train.sure.json"),
    "test": ("multimwa/mtref-test.tsv", EDINBURGH_TEST, "multimwa/wiki-dev.tsv"),
}
PAIRS_A_DOCUMENT, DROPPED, MOVED_RUN = 60, 0.1, 5
NEAREST_THRESHOLD = 0.3

Pairs = set[tuple[int, int]]
Method = Callable[[list[str], list[str]], Pairs]


def distinct_pairs(path: Path) -> list[tuple[str, str]]:
    """A sentence that is in several pairs would have several right answers."""
    seen, pairs = set(), []
    for record in read_records(path):
        pair = record.source.string, record.target.string
        if seen.isdisjoint(pair):
            pairs.append(pair)
        seen.update(pair)
    return pairs


def put_together(
    pairs: Sequence[tuple[str, str]], chance: random.Random
) -> tuple[list[str], list[str], Pairs]:
    count = len(pairs) - round(DROPPED * len(pairs))
    old, new = (sorted(chance.sample(range(len(pairs)), count)) for _ in range(2))
    start = chance.randrange(count - MOVED_RUN)
    run, new[start : start + MOVED_RUN] = new[start : start + MOVED_RUN], []
    place = chance.choice([k for k in range(len(new) + 1) if k != start])
    new[place:place] = run
    gold = {(i, new.index(k)) for i, k in enumerate(old) if k in new}
    return [pairs[k][0] for k in old], [pairs[k][1] for k in new], gold


def by_position(old: list[str], new: list[str]) -> Pairs:
    return {(k, k) for k in range(min(len(old), len(new)))}


def by_difflib(old: list[str], new: list[str]) -> Pairs:
    """Each old sentence goes with the new one that holds most of its kept words."""
    words = [
        [(word, k) for k, text in enumerate(side) for word in text.split()] for side in (old, new)
    ]
    matcher = SequenceMatcher(None, *([word for word, _ in side] for side in words), autojunk=False)
    partners: dict[int, list[int]] = {}
    for a, b, size in matcher.get_matching_blocks():
        for (_, i), (_, j) in zip(words[0][a : a + size], words[1][b : b + size], strict=True):
            partners.setdefault(i, []).append(j)
    return {(i, max(found, key=found.count)) for i, found in partners.items() if len(found) > 2}


def by_nearest(old: list[str], new: list[str]) -> Pairs:
    """The most alike first, with the same similarity and no regard to order."""
    similarity = Similarity(old, new)
    everything = product(range(len(old)), range(len(new)))
    ranked = [(similarity.between((i, i + 1), (j, j + 1)), i, j) for i, j in everything]
    found: dict[int, int] = {}
    for cosine, i, j in sorted(ranked, reverse=True):
        if cosine > NEAREST_THRESHOLD and i not in found and j not in found.values():
            found[i] = j
    return set(found.items())


def by_manli(aligner: Aligner, separator: str, old: list[str], new: list[str]) -> Pairs:
    """The stages of manli.diff, but for the judging of meaning."""
    texts = separator.join(old), separator.join(new)
    spans = list(map(sentence_spans, texts))
    sentences = [[text[a:b] for a, b in each] for text, each in zip(texts, spans, strict=True)]
    ranges = [
        [
            (each[start][0], each[end - 1][1])
            for each, (start, end) in zip(spans, match, strict=True)
        ]
        for match in match_sentences(*sentences)
    ]
    quoted = [(texts[0][slice(*first)], texts[1][slice(*second)]) for first, second in ranges]
    return {
        pair
        for (first, second), alignment in zip(ranges, aligned(aligner, quoted), strict=True)
        if are_related(alignment)
        for pair in product(inside(old, separator, first), inside(new, separator, second))
    }


def inside(sentences: list[str], separator: str, chars: Span) -> list[int]:
    """The sentences that have most of their characters in the range."""
    starts = accumulate((len(sentence + separator) for sentence in sentences), initial=0)
    return [
        k
        for k, (start, end) in enumerate(pairwise(starts))
        if 2 * (min(end, chars[1]) - max(start, chars[0])) > end - start
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=FILES, default="test")
    parser.add_argument("--documents", type=int, default=5, help="the most from one file")
    args, aligner = parser.parse_args(), Aligner.load()
    methods: dict[str, Method] = {
        "by position": by_position,
        "difflib on words": by_difflib,
        "most alike first": by_nearest,
        "manli": partial(by_manli, aligner, "\n\n"),
        "manli, running text": partial(by_manli, aligner, " "),
    }
    rows = []
    for name in FILES[args.part]:
        pairs, chance = distinct_pairs(args.data / name), random.Random(0)
        starts = range(0, len(pairs) - PAIRS_A_DOCUMENT + 1, PAIRS_A_DOCUMENT)[: args.documents]
        documents = [put_together(pairs[k : k + PAIRS_A_DOCUMENT], chance) for k in starts]
        wanted = sum(len(gold) for _, _, gold in documents)
        for method, find in methods.items():
            found = [(find(old, new), gold) for old, new, gold in documents]
            right, given = sum(len(a & b) for a, b in found), sum(len(a) for a, _ in found)
            scores = 100 * right / given, 100 * right / wanted, 200 * right / (given + wanted)
            row = {"file": name, "pairs": wanted, "method": method}
            rows.append(row | dict(zip(("P", "R", "F1"), scores, strict=True)))
    report(args.output, "sentence_matching", rows)


if __name__ == "__main__":
    main()
