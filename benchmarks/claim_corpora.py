"""The corpora of summaries and answers that are reported on, and how each is scored."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from manli.text import Span

Item = dict[str, Any]

CORPORA = {
    "QAGS CNN/DM": ("qags-cnndm", ""),
    "QAGS XSum": ("qags-xsum", ""),
    "RAGTruth summaries": ("ragtruth-dev", "summary"),
    "RAGTruth answers": ("ragtruth-dev", "qa"),
    "records": ("records-dev", ""),
    "InfoTabS": ("infotabs-dev", ""),
}


class Answer(NamedTuple):
    """What a system says of one text."""

    support: float
    flagged: Sequence[Span] | None = None
    """Ranges of characters, unless the system gives only a number."""


def read_corpus(data: Path, corpus: str) -> list[Item]:
    name, prefix = CORPORA[corpus]
    with (data / "claims" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [item for item in map(json.loads, lines) if item["id"].startswith(prefix)]


def scores(items: Sequence[Item], answers: Sequence[Answer]) -> dict[str, float]:
    """In percent."""
    supports = [answer.support for answer in answers]
    if "consistency" in items[0]:
        faithful = [item["consistency"] == 1 for item in items]
        found = {"Spearman": spearmanr([item["consistency"] for item in items], supports)[0]}
    else:
        faithful = [
            not item["unsupported"] if "unsupported" in item else item["label"] == "entailment"
            for item in items
        ]
        found = {"AUC": roc_auc_score(faithful, supports)}
    if answers[0].flagged is not None:
        if "unsupported" in items[0]:
            found["span F1"] = _span_f1(items, answers)
        for name, kind in (("faithful passed", True), ("unfaithful passed", False)):
            passed = [not a.flagged for a, f in zip(answers, faithful, strict=True) if f == kind]
            found[name] = sum(passed) / max(len(passed), 1)
    return {name: 100 * float(value) for name, value in found.items()}


def _span_f1(items: Sequence[Item], answers: Sequence[Answer]) -> float:
    both = total = 0
    for item, answer in zip(items, answers, strict=True):
        gold, found = (
            {k for span in spans for k in range(*span)}
            for spans in (item["unsupported"], answer.flagged or ())
        )
        both, total = both + len(gold & found), total + len(gold) + len(found)
    return 2 * both / max(total, 1)
