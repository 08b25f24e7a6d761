"""Pairs that teach the marker when to decline: look-alikes, and paraphrases in other words."""

import csv
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from corpora import Corpora, topic_of
from corpus_lessons import json_lines
from spacy.lang.en.stop_words import STOP_WORDS

from manli.formats.records import Record
from manli.text import ROOT, Text
from manli.training.pointer.marker import SpanLesson

Sentences = tuple[str, str]

_SHORT = range(5, 21)
"""In words."""
_MOST_SHARED = 0.4
"""Of a sentence's stems. With more, two sentences may well say the same thing."""


def stems(sentence: str) -> set[str]:
    words = (word.strip(".,;:!?\"'()").lower() for word in sentence.split())
    return {word[:5] for word in words if len(word) > 2 and word not in STOP_WORDS}


def shared_stems(first: str, second: str) -> float:
    """As a share of the sentence that has fewer."""
    sides = stems(first), stems(second)
    return len(sides[0] & sides[1]) / max(min(map(len, sides)), 1)


def same_topic(records: Sequence[Record], rng: random.Random) -> list[tuple[Text, Text]]:
    """Each parsed spark source, with a target on the same story that says something else."""
    partners: dict[str, set[str]] = defaultdict(set)
    by_topic: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        partners[record.source.string].add(record.target.string)
        by_topic[topic_of(record)].append(record)
    found = []
    for record in rng.sample(records, len(records)):
        source, own = record.source.string, partners[record.source.string]
        others = [
            other.target
            for other in by_topic[topic_of(record)]
            if not own & partners[other.source.string]
            and 0 < shared_stems(source, other.target.string) < _MOST_SHARED
        ]
        if others:
            found.append((record.source, rng.choice(others)))
    return found


def _is_short(*sentences: str) -> bool:
    return all(len(sentence.split()) in _SHORT for sentence in sentences)


def _whole(text: Text) -> np.ndarray:
    """Spark's spans mostly stop before the full stop."""
    marks = np.ones(len(text))
    marks[-1] = text.classes[-1] != "PUNCT"
    return marks


def _subject_end(text: Text) -> int | None:
    """Where the subject ends, if the sentence begins with it."""
    for token, (head, relation) in enumerate(zip(text.heads, text.relations, strict=True)):
        if relation.startswith("nsubj") and head != ROOT and text.heads[head] == ROOT:
            start, end = text.subtrees[token]
            return end if start == 0 and end < len(text) - 3 else None
    return None


def _last_phrase(text: Text, after: int) -> str:
    """The last prepositional phrase, if it ends the sentence."""
    for token in range(len(text) - 1, after + 1, -1):
        if text.relations[token] == "prep" and text.subtrees[token][1] >= len(text) - 1:
            return text.phrase(text.subtrees[token])
    return ""


class ShortPairs:
    """Everyday sentences. Spark has few, so length alone would tell its pairs from look-alikes."""

    def __init__(self, corpora: Corpora, seed: int = 0) -> None:
        self._corpora, self._rng = corpora, random.Random(seed)

    def look_alikes(self, count: int) -> list[SpanLesson]:
        """Pairs that share a subject, and say different things of it."""
        captions = self._captions(lambda score, _: score <= 3.3)
        captions = (pair for pair in captions if shared_stems(*pair) <= 0.5)
        pairs = [
            *self._grafted(count * 4 // 10),
            *self._some(self._same_beginning(), count * 2 // 10),
            *self._some(self._other_facts(), count * 2 // 10),
            *self._some(captions, count * 2 // 10),
        ]
        return [SpanLesson(*texts) for texts in self._parsed(pairs)]

    def paraphrases(self, count: int) -> list[SpanLesson]:
        """Those with few words in common, or new words would seem a reason to decline."""
        translations = [
            (" ".join(record.source.tokens), " ".join(record.target.tokens))
            for record in self._corpora.read("multimwa/mtref-train.tsv")
        ]
        captions = self._captions(lambda score, label: score >= 4.5 and label == "ENTAILMENT")
        whole = [
            *self._least_alike(map(_as_written, translations), count * 35 // 100),
            *self._least_alike(captions, count * 10 // 100),
            *self._least_alike(self._simplified, count * 15 // 100),
        ]
        # The other file's labels are too often wrong where few words are shared.
        rows = json_lines(self._corpora.folder / "nli/new-protocols.jsonl")
        entailed = ((r["premise"], r["hypothesis"]) for r in rows if r["label"] == "entailment")
        return [
            *(SpanLesson(a, b, marks=(_whole(a), _whole(b))) for a, b in self._parsed(whole)),
            *(
                SpanLesson(a, b, marks=(np.full(len(a), np.nan), _whole(b)))
                for a, b in self._parsed(self._least_alike(entailed, count * 40 // 100))
            ),
        ]

    @cached_property
    def _nli(self) -> list[dict]:
        files = sorted((self._corpora.folder / "nli").glob("*.jsonl"))
        return [row for file in files for row in json_lines(file)]

    @cached_property
    def _simplified(self) -> list[Sentences]:
        rows = json_lines(self._corpora.folder / "unlabelled/onestop.jsonl")
        return [(row["source"], row["target"]) for row in rows]

    @cached_property
    def _sentences(self) -> list[str]:
        """One from each of many different pairs."""
        found = [*{row["premise"]: row["hypothesis"] for row in self._nli}.values()]
        found += [target for _, target in self._simplified]
        return [sentence for sentence in dict.fromkeys(found) if _is_short(sentence)]

    def _captions(self, wanted: Callable[[float, str], bool]) -> Iterator[Sentences]:
        """SICK's pairs that begin alike, chosen by their relatedness and their label."""
        with open(self._corpora.folder / "sick/SICK_train.txt", encoding="utf-8") as file:
            for _, first, second, score, label in list(csv.reader(file, delimiter="\t"))[1:]:
                if wanted(float(score), label) and first.split()[1] == second.split()[1]:
                    yield f"{first}.", f"{second}."

    def _other_facts(self) -> Iterator[Sentences]:
        for row in self._nli:
            pair = row["premise"], row["hypothesis"]
            begins_alike = pair[0].split()[:1] == pair[1].split()[:1]
            if (
                row["label"] != "entailment"
                and begins_alike
                and 0 < shared_stems(*pair) < _MOST_SHARED
            ):
                yield pair

    def _same_beginning(self) -> Iterator[Sentences]:
        last: dict[tuple[str, ...], str] = {}
        for sentence in self._sentences:
            beginning = tuple(sentence.split()[:2])
            if beginning in last and shared_stems(last[beginning], sentence) < _MOST_SHARED:
                yield last[beginning], sentence
            last[beginning] = sentence

    def _grafted(self, count: int) -> list[Sentences]:
        """A sentence, and its subject with another's predicate. Some keep their last phrase too."""
        texts = self._corpora.parser.parse_many(self._rng.sample(self._sentences, 3 * count))
        by_kind: dict[str, list[tuple[Text, int]]] = defaultdict(list)
        for text in texts:
            if (end := _subject_end(text)) and text.classes[end - 1] in ("NOUN", "PROPN"):
                by_kind[text.tags[end - 1]].append((text, end))
        found = []
        for group in by_kind.values():
            for (text, end), (other, start) in zip(group, group[1:], strict=False):
                words = [text.phrase((0, end)), other.phrase((start, len(other))).rstrip(".")]
                words.append(_last_phrase(text, end) * (self._rng.random() < 0.5))
                found.append((text.string, " ".join(words).strip() + "."))
        return self._rng.sample(found, min(count, len(found)))

    def _some(self, pairs: Iterable[Sentences], count: int) -> list[Sentences]:
        short = [pair for pair in pairs if _is_short(*pair)]
        return self._rng.sample(short, min(count, len(short)))

    def _least_alike(self, pairs: Iterable[Sentences], count: int) -> list[Sentences]:
        short = [pair for pair in pairs if _is_short(*pair)]
        return sorted(short, key=lambda pair: shared_stems(*pair) + self._rng.random() / 3)[:count]

    def _parsed(self, pairs: Sequence[Sentences]) -> list[tuple[Text, Text]]:
        records = (Record(str(number), *pair) for number, pair in enumerate(pairs))
        return [(r.source, r.target) for r in self._corpora.for_training(records)]


def _as_written(pair: Sentences) -> Sentences:
    """For a corpus in lower case, with spaces before its marks."""
    first, second = (side.capitalize().replace(" .", ".").replace(" ,", ",") for side in pair)
    return first, second
