"""Fit each judge's calibration and standards, on sources that no network has learnt from.

python scripts/calibrate_judges.py --data DIR [--judges base small rules]

The claims are those of the held-out eighth of the training corpora, and faults planted in them.
The standards for `diff` come from benchmarks/revision_pairs.tsv, which is model-labelled.
"""

import argparse
import csv
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from claim_examples import LabelledText, indexed, marked
from judge_examples import corpus_texts, is_held_out, planted_texts
from scipy.optimize import minimize

from manli import Aligner
from manli.accounting import account_for_revision
from manli.checking.aligning import aligned_claims
from manli.checking.asking import shown_claim, shown_evidence, with_more_evidence
from manli.checking.overlap import overlap_penalty
from manli.checking.queries import queries_of
from manli.checking.reply import read_reply
from manli.checking.retrieval import is_read_whole
from manli.judges import Standards, judge_for
from manli.judges.calibration import DATA, Calibration, Scores, logit, sigmoid
from manli.judges.choosing import NAMES
from manli.judges.shipped import ShippedJudge

REVISIONS = Path(__file__).parents[1] / "benchmarks" / "revision_pairs.tsv"
# By corpus: the most texts, and its weight in the fit.
_CORPORA = {
    "ragtruth-summary": (70, 2), "ragtruth-qa": (70, 2), "records": (30, 1), "defacto": (90, 1),
    "bump": (50, 1), "factcg": (60, 1), "infotabs": (100, 1), "altered": (150, 1.5),
    "structured": (50, 0.5), "vitaminc": (50, 0.5),
}  # fmt: skip
_WRONG_SHARES = np.arange(0.4, 0.04, -0.02)
_WRONG_IF_WHOLE = 1 / 3
"""The share of wrong claims that is assumed where retrieval can have missed nothing."""
_MISS_COST = 3
"""A change that `diff` misses, in false alarms."""


class Settings(NamedTuple):
    """What was chosen for a judge on the held-out texts, and is not fitted."""

    signals: tuple[int, int, int] = 1, 1, 1
    """Which of `Scores.signals` count."""
    word: float = 0.5
    overlap: float = 0.0
    doubted: float = 0.0
    """The share of RAGTruth's claims that get a second look. More costs time, and gains nothing."""
    passed: float = 0.82
    """Of RAGTruth's faithful responses, before edits are weighed alone. It sets the wrong share."""


# DeBERTa is so sure of copied words that their mean score would hide one wrong word among them.
_OF_DEBERTA = Settings((1, 1, 0), word=0.2, overlap=1, doubted=0.14, passed=0.84)
_SETTINGS = {
    "base": _OF_DEBERTA,
    "large": _OF_DEBERTA,
    "small": Settings(word=0.4, overlap=0.5),
    "rules": Settings(),
}


class Sample(NamedTuple):
    corpus: str
    text: int
    is_supported: bool
    has_finding: bool
    penalty: float
    pair: tuple[str, str]
    wider: tuple[str, str]
    is_whole: bool


def held_out_texts(data: Path) -> list[LabelledText]:
    texts = [item for item, _ in corpus_texts(data) if is_held_out(item)]
    texts += [item for item, _ in planted_texts(texts, 140, seed=1)]
    by_corpus = defaultdict(list)
    for item in random.Random(0).sample(texts, len(texts)):
        by_corpus[item.corpus].append(item)
    chosen = [item for corpus, (most, _) in _CORPORA.items() for item in by_corpus[corpus][:most]]
    return sorted(chosen, key=lambda item: item.group)


def samples_of(texts: Sequence[LabelledText], aligner: Aligner) -> list[Sample]:
    """All claims that a judge would be asked about, if their labels are known."""
    found = []
    for number, item in enumerate(texts):
        source, assertions = indexed(item.source), read_reply(item.text, item.question).assertions
        if item.unsupported is None and len(assertions) > 1:
            continue
        queries = list(queries_of(source, assertions, item.question))
        is_supported = True
        for claim in aligned_claims(source, queries, aligner):
            query, excerpt = claim.query, claim.query.assertion.excerpt
            is_own = item.unsupported is not None and not marked(excerpt, item.unsupported)
            is_supported = is_own and (is_supported or not query.includes_previous)
            if not query.is_quoted:
                has_finding = bool(claim.edits.findings)
                pair = shown_evidence(claim), shown_claim(claim).string
                wider = shown_evidence(with_more_evidence(source, claim)), pair[1]
                about = is_supported, has_finding, overlap_penalty(source, claim)
                found.append(
                    Sample(item.corpus, number, *about, pair, wider, is_read_whole(source))
                )
    return found


def fitted(columns: np.ndarray, samples: Sequence[Sample], wrong_share: float) -> np.ndarray:
    """A logistic regression whose weights, but for the last, may not be negative."""
    right = np.array([each.is_supported for each in samples])
    corpora = np.array([each.corpus for each in samples])
    weights = np.zeros(len(samples))
    for corpus, (_, weight) in _CORPORA.items():
        for is_right, share in ((True, 1 - wrong_share), (False, wrong_share)):
            members = (corpora == corpus) & (right == is_right)
            weights[members] = weight * share / max(members.sum(), 1)
    columns, signs = np.c_[columns, np.ones(len(samples))], 2 * right - 1
    penalties = np.array([each.penalty for each in samples])

    def loss(vector: np.ndarray) -> float:
        margins = signs * (columns @ vector - penalties)
        return weights @ np.logaddexp(0, -margins) + 1e-3 * vector @ vector

    bounds = [(0, None)] * (columns.shape[1] - 1) + [(None, None)]
    return minimize(loss, np.zeros(columns.shape[1]), bounds=bounds).x


def calibration_for(
    samples: Sequence[Sample], scores: Sequence[Scores], settings: Settings
) -> tuple[np.ndarray, float]:
    """The weights and bias, and the share of wrong claims that they assume."""
    is_judged = np.array([not each.has_finding for each in samples])
    judged = [each for each in samples if not each.has_finding]
    columns = np.array([each.signals() for each in scores]) * settings.signals
    faithful = defaultdict(list)
    for k, each in enumerate(samples):
        if each.corpus.startswith("ragtruth"):
            faithful[each.text].append(k)
    texts = [ks for ks in faithful.values() if all(samples[k].is_supported for k in ks)]
    for share in _WRONG_SHARES:
        vector = fitted(columns[is_judged], judged, share)
        passes = is_judged & (
            columns @ vector[:-1] + vector[-1] >= [each.penalty for each in samples]
        )
        if np.mean([passes[ks].all() for ks in texts]) >= settings.passed:
            break
    return vector, float(share)


def supports_of(vector: np.ndarray, scores: Sequence[Scores]) -> list[float]:
    return [sigmoid(vector[:-1] @ each.signals() + vector[-1]) for each in scores]


def doubt_for(samples: Sequence[Sample], supports: Sequence[float], settings: Settings) -> float:
    usual = [x for x, each in zip(supports, samples, strict=True) if "ragtruth" in each.corpus]
    return float(np.quantile(usual, settings.doubted)) if settings.doubted else 0.0


def after_second_looks(
    judge: ShippedJudge, samples: Sequence[Sample], first: Sequence[Scores]
) -> list[Scores]:
    """With a closer reading of short sources, and of the claims that a first calibration doubts."""
    settings = _SETTINGS[judge.name]
    supports = supports_of(calibration_for(samples, first, settings)[0], first)
    doubt = doubt_for(samples, supports, settings)
    closer = getattr(judge, "closer", judge)
    again = {
        k: each.wider
        for k, each in enumerate(samples)
        if each.is_whole or (supports[k] < doubt and not each.has_finding)
        if closer is not judge or each.wider != each.pair
    }
    second = dict(zip(again, closer.scores(list(again.values())), strict=True))
    return [second.get(k, scores) for k, scores in enumerate(first)]


def revision_pairs() -> list[tuple[str, str, bool]]:
    """The old text, the new one, and whether the meaning changed."""
    with REVISIONS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = []
    for row in rows:
        parts = [part.split("|") for part in row["edited"].replace("]", "[").split("[")]
        old, new = ("".join(part[side] for part in parts) for side in (0, -1))
        pairs.append((old, new, row["status"] == "changed"))
    return pairs


def same_standard(judge: ShippedJudge, calibration: Calibration, aligner: Aligner) -> float:
    def calibrated(pairs: Sequence[tuple[str, str]]) -> list[Any]:
        return list(map(calibration.judgement, judge.scores(pairs)))

    least = []
    for old, new, is_changed in revision_pairs():
        entries = account_for_revision(aligner.align(old, new), calibrated).entries
        if chances := [each.probability for each in entries if each.probability is not None]:
            least.append((logit(min(chances)), is_changed))
    cuts = np.arange(0, 6, 0.05)
    costs = [
        sum(_MISS_COST * (x >= cut) if changed else x < cut for x, changed in least) for cut in cuts
    ]
    return sigmoid(float(np.median(cuts[np.array(costs) == min(costs)])))


def calibrate(judge: ShippedJudge, samples: Sequence[Sample], aligner: Aligner) -> dict[str, Any]:
    settings = _SETTINGS[judge.name]
    samples = [each._replace(penalty=settings.overlap * each.penalty) for each in samples]
    first = judge.scores([each.pair for each in samples])
    scores = after_second_looks(judge, samples, first)
    vector, wrong_share = calibration_for(samples, scores, settings)
    calibration = Calibration(vector[:-1].tolist(), float(vector[-1]), Standards())
    if judge.name == "rules":
        # Whatever the rules find is reported, unless the user gives a threshold.
        (clean,) = judge.scores([("Ann left.", "Ann left.")])
        least = calibration.judgement(clean).entailment - 1e-3
        standards = Standards(least, least, 0.999, least, whole=least)
    else:
        same = same_standard(judge, calibration, aligner)
        likely = sigmoid(logit(same) / 2)
        whole = sigmoid(logit(_WRONG_IF_WHOLE) - logit(wrong_share))
        doubt = doubt_for(samples, supports_of(vector, first), settings)
        standards = Standards(
            0.5, likely, likely, same, settings.word, whole, settings.overlap, doubt
        )
    print(f"{judge.name}: {wrong_share:.0%} of claims are taken to be wrong")
    return {
        "weights": np.round(calibration.weights, 4).tolist(),
        "bias": round(calibration.bias, 4),
        "standards": {name: round(value, 4) for name, value in standards._asdict().items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--judges", nargs="+", choices=NAMES, default=list(NAMES))
    args = parser.parse_args()
    aligner = Aligner.load("classic")
    samples = samples_of(held_out_texts(args.data), aligner)
    for name in args.judges:
        found = calibrate(judge_for(name, aligner), samples, aligner)
        (DATA / f"{name}.json").write_text(json.dumps(found, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
