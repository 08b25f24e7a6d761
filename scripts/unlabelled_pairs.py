"""Pairs without links, which the deep network labels for the small one to learn from."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import networkx
import numpy as np
from corpora import Corpora
from corpus_lessons import POSSIBLE, SURE, json_lines, no_labels

from manli.core.pair import Pair
from manli.formats.records import Record
from manli.neural.scorer import LinkScorer
from manli.text import Tokens
from manli.training.scorer.lessons import Lesson

_REVISED_SHARE = 0.35
_MOST_WORDS = 80
_MOST_TRANSLATIONS = 4000
_NLI_PAIRS = 1500


def taught(corpora: Corpora, teacher: LinkScorer) -> dict[str, list[Lesson]]:
    """Each group of pairs with the teacher's probabilities for links."""
    rte = (r for n in ("1_dev", "1_test", "3_dev") for r in corpora.read(f"rte/rte{n}.xml"))
    groups: dict[str, tuple[Iterable[Record], list[int]]] = {
        "revisions": (revisions(corpora.folder), [SURE, POSSIBLE]),
        "translations": (_other_pairings(corpora), [SURE, POSSIBLE]),
        "inferences": (_inferences(corpora), [SURE, POSSIBLE]),
        # For text like this, possible links are learnt from the annotators of MSR.
        "rte": (rte, [SURE]),
    }
    return {
        name: [_labelled(record, teacher, kinds) for record in corpora.for_training(records)]
        for name, (records, kinds) in groups.items()
    }


def completed(lessons: Iterable[Lesson], teacher: LinkScorer) -> list[Lesson]:
    """Gold pairs, with the teacher's probabilities for the kind of link that their corpus lacks."""
    found = []
    for lesson in lessons:
        guesses = teacher(Pair(lesson.source, lesson.target)).probabilities
        links = lesson.links.copy()
        np.copyto(links[: len(guesses)], guesses, where=np.isnan(links[: len(guesses)]))
        found.append(replace(lesson, links=links))
    return found


def _labelled(record: Record, teacher: LinkScorer, conventions: list[int]) -> Lesson:
    links = no_labels(record.source, record.target)
    links[conventions] = teacher(Pair(record.source, record.target)).probabilities[conventions]
    return Lesson(record.source, record.target, links)


def revisions(data: Path) -> Iterator[Record]:
    """The pairs of each file that differ most both ways, since near copies teach little."""
    for path in sorted((data / "unlabelled").glob("*.jsonl")):
        pairs = [(row["source"], row["target"]) for row in json_lines(path)]
        words = [[side.lower().split() for side in pair] for pair in pairs]
        changed = [
            min(len({*a} - {*b}), len({*b} - {*a})) / len(a + b) * (len(a + b) <= _MOST_WORDS)
            for a, b in words
        ]
        for k in np.argsort(changed, kind="stable")[::-1][: round(_REVISED_SHARE * len(pairs))]:
            yield Record(f"{path.stem}-{k}", *pairs[k])


def _other_pairings(corpora: Corpora) -> list[Record]:
    """Translations of one sentence that the training files pair only through a third."""
    graph = networkx.Graph()
    for record in corpora.mtref + corpora.mtref_dev + corpora.edinburgh:
        graph.add_edge(record.source.string.lower(), record.target.string.lower())
    groups: Iterable[Sequence[str]] = map(sorted, networkx.connected_components(graph))
    pairs = [p for group in groups for p in combinations(group, 2) if not graph.has_edge(*p)]
    chosen = random.Random(0).sample(pairs, min(len(pairs), _MOST_TRANSLATIONS))
    return [Record(str(k), *map(Tokens.split, pair)) for k, pair in enumerate(chosen)]


def _inferences(corpora: Corpora) -> list[Record]:
    rows = json_lines(corpora.folder / "nli/new-protocols.jsonl")
    chosen = random.Random(0).sample(rows, _NLI_PAIRS)
    return [Record(str(k), row["premise"], row["hypothesis"]) for k, row in enumerate(chosen)]
