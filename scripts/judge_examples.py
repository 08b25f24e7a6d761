"""What the judge `base` learns from: claims, each with the evidence that manli retrieves for it.

python scripts/judge_examples.py --data DIR --output FILE

An eighth of the sources is held out, to calibrate on. They are among those that `small` never saw.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from altered_claims import JUDGE_SHARES, altered_claims, example_of
from claim_examples import LabelledText, examples_of, labelled_texts, lower_cased, read_json_lines
from structured_claims import structured_claims

from manli.formats import read_records

Example = dict[str, Any]

HELD_OUT_EVERY = 8
# By corpus, how many supported and how many other claims are used. Training time is short.
_QUOTAS = {
    "ragtruth-summary": (520, 300), "ragtruth-qa": (420, 300), "records": (850, 560),
    "defacto": (280, 280), "bump": (260, 300), "xsum": (130, 150), "factcg": (400, 400),
    "wice": (90, 110), "begin": (80, 80), "infotabs": (380, 620), "vitaminc": (220, 280),
    "altered": (520, 720), "structured": (270, 270), "mtref": (300, 150),
}  # fmt: skip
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
    news = {t.group: t.source for t in texts if t.corpus in ("ragtruth-summary", "defacto", "bump")}
    for each in altered_claims(news, count, seed, JUDGE_SHARES):
        yield _text("altered", news[each["group"]], each)
    words = " ".join(chance.sample(list(news.values()), min(len(news), 300)))
    names = sorted(set(re.findall(r"(?<=said )[A-Z][a-z]{2,} [A-Z][a-z]{2,}", words)))
    nouns = Counter(re.findall(r"\b(?:the|a) ([a-z]{4,}) (?:was|is|has)\b", words))
    for source, claim in structured_claims(names, sorted(nouns), count // 2, seed):
        yield _text("structured", source, example_of("", 0, source, claim))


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


def judge_examples(data: Path, seed: int = 0) -> list[Example]:
    chance = random.Random(seed)
    texts = [each for each in corpus_texts(data) if not is_held_out(each[0])]
    texts += planted_texts([item for item, _ in texts], 1_100, seed)
    texts += paraphrases(data, chance)
    # A source's texts stay together, so a wrong summary is learnt beside its correction.
    order = {item.group: chance.random() for item, _ in texts}
    texts.sort(key=lambda each: order[each[0].group])
    left = {(corpus, k == 0): n for corpus, both in _QUOTAS.items() for k, n in enumerate(both)}
    examples, seen = [], set()
    for item, label in texts:
        if not left[item.corpus, item.supported] and (item.supported or not item.unsupported):
            continue
        if not left[item.corpus, True] and not left[item.corpus, False]:
            continue
        for example in examples_of(item):
            is_supported = example["label"] == "entailment"
            key = item.group, re.sub(r"\W", "", example["hypothesis"])
            # Supported sentences abound in long texts, and should come from many of them.
            is_spare = is_supported and item.corpus.startswith(("rag", "rec", "bump"))
            if (
                key in seen
                or not left[item.corpus, is_supported]
                or is_spare
                and chance.random() < 0.6
            ):
                continue
            seen.add(key)
            left[item.corpus, is_supported] -= 1
            if label in ("neutral", "contradiction"):
                example["label"] = label
            if chance.random() < _LOWER_CASED.get(item.corpus, 0):
                example |= {side: lower_cased(example[side]) for side in ("premise", "hypothesis")}
            # Real faults of language models are the scarcest, so they are learnt twice.
            examples += [example] * (2 if item.corpus.startswith("rag") and not is_supported else 1)
    chance.shuffle(examples)
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    examples = judge_examples(args.data)
    args.output.write_text("".join(json.dumps(each) + "\n" for each in examples), encoding="utf-8")
    print(Counter((each["corpus"], each["label"] == "entailment") for each in examples))


if __name__ == "__main__":
    main()
