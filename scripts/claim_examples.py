"""The corpora of claims as training examples: each claim with the evidence that manli retrieves.

python scripts/claim_examples.py --data DIR --output FOLDER
"""

import argparse
import json
import random
import re
import zlib
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from altered_claims import altered_claims, without_a_sentence

from manli.checking.queries import Query, queries_of
from manli.checking.reply import Excerpt, read_reply
from manli.checking.source import Source
from manli.documents.source import source_document
from manli.neural.sentences import SentenceEncoder
from manli.text import Span

_HELD_OUT_EVERY = 4
_WORD = re.compile(r"\w+(?:[.,']\w+)*")
# Most sentences of these corpora are supported, and training time is short.
_SUPPORTED_SHARE = {"ragtruth-summary": 0.75, "ragtruth-qa": 0.3, "bump": 1.0, "defacto": 1.0}
_LOWER_CASED_SHARE = 0.12
_ALTERED = 1_200


class LabelledText(NamedTuple):
    corpus: str
    source: str
    text: str
    supported: bool
    unsupported: Sequence[Span] | None
    """Ranges of characters in the text, or None if nobody marked them."""
    question: str = ""

    @property
    def group(self) -> int:
        """The same for every text about one source, even in two corpora."""
        return zlib.crc32(re.sub(r"\W", "", self.source.lower())[:80].encode())

    @property
    def held_out(self) -> bool:
        return self.group % _HELD_OUT_EVERY == 0


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled_texts(data: Path) -> Iterator[LabelledText]:
    """Every text of the training corpora, and each correction as a supported text."""
    for row in read_json_lines(data / "claims" / "ragtruth-train.jsonl"):
        corpus, spans = "ragtruth-" + row["id"].partition("-")[0], row["unsupported"]
        texts = row["premise"], row["hypothesis"]
        yield LabelledText(corpus, *texts, not spans, spans, row.get("question") or "")
    for corpus in ("defacto", "bump"):
        for row in read_json_lines(data / "claims" / f"{corpus}-train.jsonl"):
            source, text = row["premise"], row["hypothesis"]
            if row["label"] == "unsupported":
                wrong = _corrected_words(text, row["corrected"])
                yield LabelledText(corpus, source, text, False, wrong)
            yield LabelledText(corpus, source, row.get("corrected", text), True, ())


def _corrected_words(wrong: str, right: str) -> list[Span] | None:
    """The words that a correction took out, unless it rewrote the whole text."""
    words = list(_WORD.finditer(wrong))
    kept = _WORD.findall(right.lower())
    matcher = SequenceMatcher(None, [word[0].lower() for word in words], kept, autojunk=False)
    spans = [
        (words[start].start(), words[end - 1].end())
        for kind, start, end, _, _ in matcher.get_opcodes()
        if kind in ("replace", "delete")
    ]
    return spans if spans and matcher.ratio() >= 0.5 else None


def marked(claim: Excerpt, spans: Sequence[Span]) -> list[Span]:
    """Ranges of the whole text, as ranges of the cleaned claim."""
    inside = (any(a <= start < b for a, b in spans) for start, _ in claim.origins)
    runs = re.finditer("x+", "".join("x" if flag else " " for flag in inside))
    return [run.span() for run in runs if _WORD.search(claim.string, *run.span())]


_ENCODER = SentenceEncoder()


@lru_cache(maxsize=4)
def indexed(source: str) -> Source:
    return Source([(0, source_document(source))], _ENCODER)


def examples_of(item: LabelledText) -> Iterator[dict[str, Any]]:
    """Each claim as a judge would be asked about it."""
    return (example for _, example in queries_and_examples(item))


def queries_and_examples(item: LabelledText) -> Iterator[tuple[Query, dict[str, Any]]]:
    assertions = read_reply(item.text, item.question).assertions
    if item.unsupported is None and len(assertions) > 1:
        return
    spans: list[Span] | None = []
    for query in queries_of(indexed(item.source), assertions, item.question):
        earlier = spans if query.includes_previous else []
        spans = None if item.unsupported is None else [*(earlier or []), *_faults(query, item)]
        example = {
            "corpus": item.corpus,
            "group": item.group,
            "premise": query.evidence,
            "hypothesis": query.claim,
            "label": "entailment" if spans == [] else "not_entailment",
            "unsupported": spans,
        }
        yield query, example


def _faults(query: Query, item: LabelledText) -> list[Span]:
    spans = marked(query.assertion.excerpt, item.unsupported or ())
    if query.start is None:
        return [(0, len(query.claim))] * bool(spans)
    return [(query.start + start, query.start + end) for start, end in spans]


def claim_examples(
    data: Path, *, held_out: bool = False, seed: int = 0
) -> Iterator[dict[str, Any]]:
    """The network's examples, or those of the quarter of the sources that it never sees."""
    chance, seen = random.Random(seed), set()
    texts = [item for item in labelled_texts(data) if item.held_out == held_out]
    examples = (example for item in texts for example in examples_of(item))
    for example in examples:
        key = example["group"], re.sub(r"\W", "", example["hypothesis"])
        if key in seen:
            continue
        seen.add(key)
        if not held_out:
            share = _SUPPORTED_SHARE[example["corpus"]] if example["label"] == "entailment" else 1
            if chance.random() > share:
                continue
            if chance.random() < _LOWER_CASED_SHARE:
                example |= {side: lower_cased(example[side]) for side in ("premise", "hypothesis")}
        yield example


def synthetic_examples(
    data: Path, *, held_out: bool = False, seed: int = 0
) -> list[dict[str, Any]]:
    """Examples made by program from the same sources, with the same division."""
    chance, count = random.Random(seed), _ALTERED // (3 if held_out else 1)
    news = (item for item in labelled_texts(data) if item.corpus != "ragtruth-qa")
    sources = {item.group: item.source for item in news if item.held_out == held_out}
    examples = [
        each | {side: lower_cased(each[side]) for side in ("premise", "hypothesis")}
        if chance.random() < 3 * _LOWER_CASED_SHARE
        else each
        for each in altered_claims(sources, count, seed)
    ]
    lacking = [
        altered
        for each in claim_examples(data, held_out=held_out, seed=seed)
        if each["label"] == "entailment" and each["corpus"].startswith("ragtruth")
        if (altered := without_a_sentence(each))
    ]
    return examples + chance.sample(lacking, min(len(lacking), count // 4))


def lower_cased(text: str) -> str:
    """As some corpora and speech recognisers give text. Its length stays the same."""
    return re.sub(r"(?<!^)(?<![.!?] )[A-Z]", lambda letter: letter[0].lower(), text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    for kind, make in (("claims", claim_examples), ("synthetic", synthetic_examples)):
        for part, held_out in (("train", False), ("held-out", True)):
            lines = (json.dumps(each) + "\n" for each in make(args.data, held_out=held_out))
            (args.output / f"{kind}-{part}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
