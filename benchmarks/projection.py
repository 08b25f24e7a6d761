"""Projection: F1 over labelled spans on xSID, beside SimAlign's links and two trivial rules.

With --dev, on spans derived from XL-WA's development files, on which the design was chosen.
SimAlign's links take minutes, and are kept in the output folder.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from common import Row, argument_parser, report
from projection_corpora import XLWA, XSID, Case, xlwa, xsid

from manli import Aligner
from manli.alignment import LabelledSpan, Link
from manli.derived.projection import Projector
from manli.labels.projecting import DOUBTFUL_BELOW
from manli.parsing import Parser

Found = list[list[LabelledSpan]]
"""The spans placed in each case."""

MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"


def f1(cases: Sequence[Case], found: Found) -> float:
    right = sum(len(case.right & {*spans}) for case, spans in zip(cases, found, strict=True))
    return 200 * right / (sum(len(case.right) for case in cases) + sum(map(len, found)))


def one_by_one(case: Case, links: Sequence[Link]) -> list[LabelledSpan]:
    """The rule of version 0.1.0, in which short spans choose first.

    Each takes the free range with the most of its partners, less the partners of other words.
    """
    found, taken, linked = [], set(), {j for _, j in links}
    for span in sorted(case.spans, key=lambda span: span.end - span.start):
        reached = {j for i, j in links if span.start <= i < span.end}
        best, most, start, total = None, 0, 0, 0
        for token in range(len(case.target)):
            if token in taken:
                total = 0
            elif token in reached:
                start, total = (start, total + 1) if total > 0 else (token, 1)
                if total > most:
                    best, most = (start, token + 1), total
            elif token in linked:
                total -= 1
        if best:
            taken.update(range(*best))
            found.append(LabelledSpan(*best, span.label))
    return found


def together(case: Case, links: Sequence[Link], scores: Any = None) -> list[LabelledSpan]:
    return Projector(case.source, case.target, links, scores).spans(case.spans, chars=False).spans


def in_turn(case: Case, links: Sequence[Link], scores: Any) -> list[LabelledSpan]:
    """The same scores without the integer program: short spans take their best free range."""
    scorer, found = Projector(case.source, case.target, links, scores).ranges, []
    for span in sorted(case.spans, key=lambda span: span.end - span.start):
        ranges = scorer((span.start, span.end))
        for start, end, _ in found:
            ranges = ranges.apart_from((start, end))
        if best := ranges.best():
            found.append(LabelledSpan(*best, span.label))
    return found


def equal_words(case: Case) -> list[Link]:
    source, target = ([w.lower() for w in text.tokens] for text in (case.source, case.target))
    return [(i, j) for i, a in enumerate(source) for j, b in enumerate(target) if a == b]


def diagonal(case: Case) -> list[Link]:
    rows, columns = len(case.source), len(case.target)
    return [(int((j + 0.5) * rows / columns), j) for j in range(columns)]


@cache
def _simalign() -> Any:
    from simalign import SentenceAligner

    return SentenceAligner(MULTILINGUAL_BERT, matching_methods="ai")


def simalign_links(cases: Sequence[Case], kept: Path) -> list[dict[str, list[Link]]]:
    if not kept.exists():
        align = _simalign().get_word_aligns
        links = [align([*case.source.tokens], [*case.target.tokens]) for case in cases]
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(links))
    rows = json.loads(kept.read_text())
    return [{name: [*map(tuple, links)] for name, links in row.items()} for row in rows]


def systems(
    cases: Sequence[Case], alignments: Sequence[Any], rival: Sequence[Any] | None
) -> Iterator[tuple[tuple[str, str], Found]]:
    def each(place: Callable[..., list[LabelledSpan]], *more: Iterable[Any]) -> Found:
        return list(map(place, cases, *more))

    yield ("equal words", "one by one"), each(one_by_one, map(equal_words, cases))
    yield ("the diagonal", "one by one"), each(one_by_one, map(diagonal, cases))
    for name, method in (("argmax", "inter"), ("itermax", "itermax")) if rival else ():
        links = [row[method] for row in rival]
        yield (f"SimAlign {name}", "one by one"), each(one_by_one, links)
        yield (f"SimAlign {name}", "together"), each(together, links)
    links, scores = [a.links for a in alignments], [a.link_scores for a in alignments]
    yield ("manli", "one by one"), each(one_by_one, links)
    yield ("manli", "scored, in turn"), each(in_turn, links, scores)
    yield ("manli", "together"), each(together, links, scores)


def sureness(cases: Sequence[Case], alignments: Sequence[Any]) -> Iterator[tuple[float, bool]]:
    """The confidence of each place, and whether it is right."""
    for case, alignment in zip(cases, alignments, strict=True):
        places = Projector.along(alignment).places([s[:2] for s in case.spans], chars=False)
        for span, place in zip(case.spans, places, strict=True):
            if place:
                yield place.confidence, (*place.tokens, span.label) in case.right


def measure(
    corpora: dict[str, list[Case]], aligner: Aligner, kept: Path | None
) -> tuple[list[Row], list[Row]]:
    """The F1 of each system, and how often a sure place and a doubtful one are right."""
    scores: dict[tuple[str, str], dict[str, float]] = {}
    places: list[tuple[float, bool]] = []
    for language, cases in corpora.items():
        alignments = list(aligner.align_many((case.source, case.target) for case in cases))
        rival = kept and simalign_links(cases, kept / f"simalign-xsid-{language}.json")
        for system, found in systems(cases, alignments, rival):
            scores.setdefault(system, {})[language] = f1(cases, found)
        places += sureness(cases, alignments)
    groups = {
        "placed": [right for share, right in places if share >= DOUBTFUL_BELOW],
        "doubtful": [right for share, right in places if share < DOUBTFUL_BELOW],
    }
    return [
        {"links": links, "placing": placing, **row, "mean": mean(row.values())}
        for (links, placing), row in scores.items()
    ], [
        {"status": status, "labels": len(rights), "% right": 100 * mean(rights)}
        for status, rights in groups.items()
        if rights
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--dev", action="store_true", help="XL-WA's development files, not xSID")
    args = parser.parse_args()
    if args.dev:
        english = Parser()
        derived = {language: xlwa(args.data, language, english) for language in XLWA}
        kinds = ("names", "noun phrases")
        sets = {kind: {name: each[kind] for name, each in derived.items()} for kind in kinds}
    else:
        sets = {"xSID": {language: xsid(args.data, language) for language in XSID}}
    aligner = Aligner.load(args.model)
    for title, corpora in sets.items():
        scores, statuses = measure(corpora, aligner, None if args.dev else args.output)
        name = f"projection-{title.lower().replace(' ', '-')}"
        report(args.output, name, scores, f"F1 on {title}")
        report(args.output, f"{name}-statuses", statuses)


if __name__ == "__main__":
    main()
