"""Each corpus as lessons for the networks, with the labels that it has."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from pathlib import Path

import numpy as np
from chunk_relations import chunk_relations
from claim_examples import claim_examples, synthetic_examples
from corpora import Corpora
from everyday_pairs import EverydayPairs, MadePair

from manli.formats.records import Record
from manli.neural.entailment import VERDICTS
from manli.text import ROOT, Text, Tokens
from manli.training.deep.network import CONVENTIONS
from manli.training.scorer.lessons import Lesson, link_labels

SURE, POSSIBLE, LOOSE, STRICT = range(len(CONVENTIONS))
ISTS_GENRES = ("headlines", "images", "answers-students")

_MOST_FRAMES = 4000
_NOT_ENTAILED = np.array([0, np.nan, np.nan])


def verdict_of(label: object) -> np.ndarray:
    if label in VERDICTS:
        return np.eye(3)[VERDICTS.index(str(label))]
    return np.eye(3)[0] if str(label).upper() in ("TRUE", "YES") else _NOT_ENTAILED


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def no_labels(source: Sequence, target: Sequence) -> np.ndarray:
    return np.full((len(CONVENTIONS), len(source), len(target)), np.nan, dtype=np.float32)


def _tables(versions: Sequence[Record]) -> np.ndarray:
    """Sure links, then sure or possible ones."""
    shape = len(versions[0].source), len(versions[0].target)
    return link_labels(shape, *([r.links(kind) for r in versions] for kind in ("sure", "possible")))


class CorpusLessons:
    def __init__(self, corpora: Corpora, wordnet: Path) -> None:
        self.corpora, self._wordnet = corpora, wordnet

    @cached_property
    def msr(self) -> list[Lesson]:
        """Each annotator's links count, which says more than their majority does."""
        found = []
        for versions in zip(*self.corpora.msr_annotators, strict=True):
            source, target = versions[0].source, versions[0].target
            links = no_labels(source, target)
            links[[SURE, LOOSE]] = sure, loose = _tables(versions)
            # Its possible links sprawl further than those that the broad models aim for.
            links[POSSIBLE] = np.where(
                (sure > 0.5) | (loose < 0.5), np.maximum(sure, loose), np.nan
            )
            found.append(Lesson(source, target, links))
        return found

    @cached_property
    def edinburgh(self) -> list[Lesson]:
        return [self._linked(record, (SURE, LOOSE)) for record in self.corpora.edinburgh]

    @cached_property
    def mtref(self) -> list[Lesson]:
        return [self._linked(record, (None, POSSIBLE)) for record in self.corpora.mtref]

    @cached_property
    def mtref_dev(self) -> list[Lesson]:
        """Its sure links are wider than Edinburgh++'s, on sentences from the same source."""
        return [self._linked(record, (STRICT, POSSIBLE)) for record in self.corpora.mtref_dev]

    @cached_property
    def wiki(self) -> list[Lesson]:
        """The half that differs most, since the rest are near copies."""
        records = sorted(
            self.corpora.wiki,
            key=lambda r: -sum(r.source.tokens[i] != r.target.tokens[j] for i, j in r.links()),
        )
        return [self._linked(record, (SURE, POSSIBLE)) for record in records[: len(records) // 2]]

    @staticmethod
    def _linked(record: Record, conventions: tuple[int | None, int]) -> Lesson:
        links = no_labels(record.source, record.target)
        for convention, table in zip(conventions, _tables([record]), strict=True):
            if convention is not None:
                links[convention] = table
        return Lesson(record.source, record.target, links)

    @cached_property
    def ists(self) -> dict[str, list[Lesson]]:
        """Relations alone: its links are between whole chunks, which no model aims for."""
        found = {}
        for genre in ISTS_GENRES:
            name = f"ists/STSint.input.{genre}.wa"
            relations = chunk_relations(self.corpora.folder / name)
            found[genre] = [
                Lesson(r.source, r.target, no_labels(r.source, r.target), relations=relations[r.id])
                for r in self.corpora.for_training(self.corpora.read(name))
                if relations[r.id]
            ]
        return found

    @cached_property
    def _nli_rows(self) -> list[dict]:
        files = sorted((self.corpora.folder / "nli").glob("*.jsonl"))
        return [row for file in files for row in json_lines(file)]

    def nli(self, count: int, seed: int) -> list[Lesson]:
        return self.judged(random.Random(seed).sample(self._nli_rows, count))

    def rte(self, *names: str) -> list[Lesson]:
        records = (r for name in names for r in self.corpora.read(f"rte/{name}.xml"))
        return self.judged(
            {"premise": r.source, "hypothesis": r.target, "label": r.label} for r in records
        )

    def judged(self, rows: Iterable[dict]) -> list[Lesson]:
        """From premises and hypotheses with a label, and perhaps the unsupported characters."""
        rows = list(rows)[: self.corpora.limit]
        sides = (row[key] for row in rows for key in ("premise", "hypothesis"))
        texts, found = iter(self.corpora.parser.parse_many(sides)), []
        for row, source, target in zip(rows, texts, texts, strict=False):
            verdict = verdict_of(row["label"])
            ranges, marks = [] if verdict[0] else row.get("unsupported"), None
            if ranges is not None:
                marked = [
                    any(a < end and start < b for a, b in ranges) for start, end in target.offsets
                ]
                marks = np.array(marked, dtype=np.float32)
            if len(source) and len(target):
                found.append(Lesson(source, target, verdict=verdict, unsupported=marks))
        return found

    def claims(self) -> list[Lesson]:
        rows = list(islice(claim_examples(self.corpora.folder), self.corpora.limit))
        # Few of a language model's sentences are wrong, and they alone have annotated spans.
        rare = [
            r for r in rows if r["corpus"].startswith("ragtruth") and r["label"] != "entailment"
        ]
        return self.judged(rows + rare)

    def altered_claims(self) -> list[Lesson]:
        """Making them takes a minute, which a trial at a small size does without."""
        return [] if self.corpora.limit else self.judged(synthetic_examples(self.corpora.folder))

    def everyday(self, count: int, seed: int) -> list[Lesson]:
        sentences = [row[key] for row in self._nli_rows for key in ("premise", "hypothesis")]
        count = self.corpora.at_most(count)
        frames = min(_MOST_FRAMES, 5 * count)
        made = EverydayPairs(self._wordnet, self.corpora.parser, sentences, frames, seed).make(
            count
        )
        texts = iter(self.corpora.parser.parse_many(s for m in made for s in (m.source, m.target)))
        return [_made_lesson(*each) for each in zip(made, texts, texts, strict=False)]


def _made_lesson(made: MadePair, source: Text, target: Text) -> Lesson:
    links = no_labels(source, target)
    links[:] = 0
    related = [(old, new, relation) for old, new, relation in made.changed if relation]
    for i, j in [*made.kept, *(link for old, new, _ in related for link in product(old, new))]:
        links[:, i, j] = 1
    for old, new, relation in related:
        if relation == "related":
            links[np.ix_([SURE, POSSIBLE, STRICT], old, new)] = np.nan
    i, j = made.kept[len(made.kept) // 2] if made.kept else (None, None)
    related += [([i], [j], "equivalent")] * bool(made.kept)
    return Lesson(source, target, links, _made_verdict(made), relations=related)


def _made_verdict(made: MadePair) -> np.ndarray:
    """Words that were only left out take nothing away from the entailment."""
    relations = {relation for _, new, relation in made.changed if new}
    if "opposite" in relations:
        return verdict_of("contradiction")
    if relations & {None, "related", "more_specific"}:
        return _NOT_ENTAILED
    return verdict_of("entailment")


def joined(lessons: Sequence[Lesson], rng: random.Random) -> Lesson:
    """Several sources against some of their targets, since users align paragraphs too."""
    kept = sorted(rng.sample(range(len(lessons)), rng.randint(1, 2)))
    tops = np.cumsum([0, *(len(lesson.source) for lesson in lessons)])
    columns = []
    for k in kept:
        own = lessons[k].links
        links = np.zeros((len(own), tops[-1], own.shape[2]), dtype=np.float32)
        links[:, tops[k] : tops[k + 1]] = own
        links[np.isnan(own).all((1, 2))] = np.nan
        columns.append(links)
    source = _join([lesson.source for lesson in lessons])
    return Lesson(source, _join([lessons[k].target for k in kept]), np.concatenate(columns, 2))


def repeated(lesson: Lesson, rng: random.Random) -> Lesson:
    """A pair several times over, each copy linked to its own."""
    times = rng.randint(2, max(2, min(6, 110 // lesson.size)))
    links = np.array([np.kron(np.eye(times), table) for table in lesson.links], dtype=np.float32)
    return Lesson(_join([lesson.source] * times), _join([lesson.target] * times), links)


def copied(lesson: Lesson) -> Lesson:
    links = np.array([np.eye(len(lesson.source))] * len(CONVENTIONS), dtype=np.float32)
    return replace(lesson, target=lesson.source, links=links, verdict=np.eye(3)[0], relations=())


def _join(texts: Sequence[Text]) -> Text:
    def chained(name: str) -> tuple[str, ...]:
        return tuple(value for text in texts for value in getattr(text, name))

    heads: list[int] = []
    for text in texts:
        heads += [head if head == ROOT else head + len(heads) for head in text.heads]
    tokens = Tokens.join(chained("tokens"))
    parse = map(chained, ("lemmas", "tags", "classes"))
    return Text(
        tokens.string, tokens.tokens, tokens.offsets, *parse, tuple(heads), chained("relations")
    )
