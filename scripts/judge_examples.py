"""What the judges learn from: claims, each with the evidence that manli retrieves for it.

python scripts/judge_examples.py --data DIR --output FILE

An eighth of the sources is held out, to compare designs and to calibrate on. They are among those
that `small` never saw.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from altered_claims import DISTANT_SHARES, JUDGE_SHARES, altered_claims, example_of
from claim_examples import (
    LabelledText,
    indexed,
    labelled_texts,
    lower_cased,
    queries_and_examples,
    read_json_lines,
)
from structured_claims import structured_claims

from manli.checking.queries import Query
from manli.checking.source import Source
from manli.checking.terms import stems, terms_of
from manli.checking.wording import written_out
from manli.formats import read_records

Example = dict[str, Any]

HELD_OUT_EVERY = 8
_NEWS = ("ragtruth-summary", "defacto", "bump", "xsum")
_PLANTED = 12_000
_WIDENED = (
    "ragtruth-summary", "ragtruth-qa", "records", "factcg", "wice", "defacto", "bump", "infotabs",
)  # fmt: skip
_LOWER_CASED = {"altered": 0.3, "bump": 0.25, "defacto": 0.2}


def is_held_out(item: LabelledText) -> bool:
    return item.group % HELD_OUT_EVERY == 0


def corpus_texts(data: Path) -> Iterator[tuple[LabelledText, str]]:
    """Each text with its label, which has three values in some corpora."""
    for item in labelled_texts(data):
        yield item, ""
    for corpus in ("records", "xsum", "factcg", "wice", "begin", "infotabs", "vitaminc"):
        for row in read_json_lines(data / "claims" / f"{corpus}-train.jsonl"):
            label = row.get("label", "")
            spans = row.get("unsupported", () if label == "entailment" else None)
            if label != "no_claim":
                texts = row["premise"], row["hypothesis"]
                yield LabelledText(corpus, *texts, spans is not None and not spans, spans), label


def planted_texts(
    texts: list[LabelledText], count: int, seed: int
) -> Iterator[tuple[LabelledText, str]]:
    chance = random.Random(seed)
    news = _news(texts)
    near = altered_claims(news, count // 2, seed, JUDGE_SHARES)
    far = altered_claims(news, count // 2, seed, DISTANT_SHARES, (-4, -2, -1, 2, 3, 5))
    for each in chain(near, far):
        yield _text("altered", news[each["group"]], each)
    words = " ".join(chance.sample(list(news.values()), min(len(news), 300)))
    names = sorted(set(re.findall(r"(?<=said )[A-Z][a-z]{2,} [A-Z][a-z]{2,}", words)))
    nouns = Counter(re.findall(r"\b(?:the|a) ([a-z]{4,}) (?:was|is|has)\b", words))
    for source, claim in structured_claims(names, sorted(nouns), count // 3, seed):
        yield _text("structured", source, example_of("", 0, source, claim))


def _news(texts: Iterable[LabelledText]) -> dict[int, str]:
    return {each.group: each.source for each in texts if each.corpus in _NEWS}


def _text(corpus: str, source: str, example: Example) -> tuple[LabelledText, str]:
    spans = example["unsupported"]
    return LabelledText(corpus, source, example["hypothesis"], not spans, spans), example["label"]


def paraphrases(data: Path, chance: random.Random) -> Iterator[tuple[LabelledText, str]]:
    """Two translations of one sentence, as they are or with a word from a third put in."""
    records = list(read_records(data / "multimwa" / "mtref-train.tsv"))
    pairs = [[" ".join(side.tokens) for side in (r.source, r.target)] for r in records]
    for old, new in pairs:
        yield LabelledText("mtref", old, new, True, ()), ""
        words = list(re.finditer(r"\b[a-z]{6,}\b", new))
        others = re.findall(
            r"\b[a-z]{6,}\b", " ".join(" ".join(p) for p in chance.sample(pairs, 9))
        )
        word = chance.choice(words) if words else None
        alike = [w for w in others if word and w[-2:] == word[0][-2:] and w[:4] not in old + new]
        if word and alike:
            text = new[: word.start()] + alike[0] + new[word.end() :]
            span = word.start(), word.start() + len(alike[0])
            yield LabelledText("mtref", old, text, False, [span]), ""


def source_examples(texts: Sequence[tuple[LabelledText, str]]) -> list[Example]:
    """All that comes of the texts about one source."""
    first = texts[0][0]
    chance, examples, seen = random.Random(first.group), [], set()
    for item, label in texts:
        for query, example in queries_and_examples(item):
            key = example["premise"], re.sub(r"\W", "", example["hypothesis"])
            if key in seen:
                continue
            seen.add(key)
            if label in ("neutral", "contradiction"):
                example["label"] = label
            examples.append(example)
            if item.corpus in _WIDENED and not query.is_quoted:
                examples += _with_more_evidence(example, query, indexed(item.source), chance)
    return [each | {"held_out": is_held_out(first)} for each in examples]


def _with_more_evidence(
    example: Example, query: Query, source: Source, chance: random.Random
) -> Iterator[Example]:
    """With the next best statements as well."""
    evidence, terms = set(query.retrieved.evidence), terms_of(stems(query.claim))
    if others := [k for k in source.distinct if k not in evidence]:
        others.sort(key=lambda k: -len(terms & source.terms[k]) - chance.random())
        premise = written_out([source[k] for k in sorted(evidence | set(others[:2]))])
        yield example | {"premise": premise, "is_wider": True}


def sentence_pairs(data: Path) -> Iterator[Example]:
    """Short pairs, such as `diff` asks about, and `check` when it shows an edit alone."""
    for name in ("new-protocols", "semi-automatic"):
        for row in read_json_lines(data / "nli" / f"{name}.jsonl"):
            texts = {key: row[key] for key in ("premise", "hypothesis", "label")}
            yield {"corpus": "nli", **texts, "unsupported": None, "held_out": False}


def judge_examples(data: Path, jobs: int, seed: int = 0) -> list[Example]:
    chance = random.Random(seed)
    texts = list(corpus_texts(data))
    texts += planted_texts([item for item, _ in texts], _PLANTED, seed)
    texts += paraphrases(data, chance)
    by_source = defaultdict(list)
    for item, label in texts:
        by_source[item.group].append((item, label))
    examples = list(sentence_pairs(data))
    with get_context("spawn").Pool(jobs) as pool:
        for found in pool.imap(source_examples, by_source.values(), chunksize=16):
            examples += found
    for example in examples:
        if chance.random() < _LOWER_CASED.get(example["corpus"], 0):
            example |= {side: lower_cased(example[side]) for side in ("premise", "hypothesis")}
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    examples = judge_examples(args.data, args.jobs)
    args.output.write_text("".join(json.dumps(each) + "\n" for each in examples), encoding="utf-8")
    print(Counter((each["corpus"], each["label"]) for each in examples))


if __name__ == "__main__":
    main()
