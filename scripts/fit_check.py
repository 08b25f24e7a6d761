"""Fit how `manli check` weighs the network, the word overlap and the alignment.

    python scripts/fit_check.py --data DIR

It rewrites manli/rte/calibration.json, and prints scores that are cross-validated by source. Run it
after each new network, and after any change to the rules or the signals.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from held_out_claims import LabelledClaim, held_out_texts, labelled_claims
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.metrics import roc_auc_score

from manli.rte import Checker
from manli.rte.calibration import CALIBRATION_FILE, Calibration, probability, text_support
from manli.rte.judging import DEFAULT_THRESHOLD
from manli.rte.signals import NETWORK_SIGNALS

_FOLDS = 5
_PENALTY = 20.0
_SHARE_OF_RULES = 0.2
# Claims altered by program are easier than real ones, and should not outvote them.
_CORPUS_WEIGHTS = {"altered": 0.5}
# Which way a signal counts is fixed, or the fit would learn which corpus a claim is from.
_SIGNS_OF_SUPPORT = ("entailment", "share_in_one_sentence", "is_copied", "kept_dependencies")
_EITHER_WAY = ("log_length", "distant_word_share")


def logistic(
    columns: dict[str, np.ndarray], labels: np.ndarray, weights: np.ndarray, rising: Container[str]
) -> dict[str, float]:
    """Every signal but the network's own is held near zero, so that little data does no harm."""
    table = np.column_stack(list(columns.values())).astype(float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-3
    table = np.column_stack([np.ones(len(table)), (table - mean) / spread])
    penalties = np.array([0, *(1 if name in NETWORK_SIGNALS else _PENALTY for name in columns)])
    signs = np.where(labels, 1, -1)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (table @ values)
        slope = penalties * values - table.T @ (weights * signs * expit(-margins))
        return penalties @ values**2 / 2 - weights @ log_expit(margins), slope

    signed = [(0, None) if name in rising else (None, 0) for name in columns]
    bounds = [
        (None, None),
        *(
            (None, None) if name in _EITHER_WAY else each
            for name, each in zip(columns, signed, strict=True)
        ),
    ]
    bias, *values = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    plain = values / spread
    named = {"bias": bias - plain @ mean, **dict(zip(columns, plain, strict=True))}
    return {name: round(float(value), 4) for name, value in named.items()}


def claim_model(claims: Sequence[LabelledClaim], without: Sequence[str] = ()) -> dict[str, float]:
    names = [name for name in claims[0].signals if name not in without]
    return logistic(
        {name: np.array([claim.signals[name] for claim in claims]) for name in names},
        np.array([claim.supported for claim in claims]),
        np.array([_CORPUS_WEIGHTS.get(claim.corpus, 1.0) for claim in claims]),
        _SIGNS_OF_SUPPORT,
    )


def hedged_model(claims: Sequence[LabelledClaim]) -> dict[str, float]:
    """Partly without the network, which is too sure of corpora like those that it learnt from."""
    whole, rules = claim_model(claims), claim_model(claims, without=NETWORK_SIGNALS)
    return {
        name: round((1 - _SHARE_OF_RULES) * weight + _SHARE_OF_RULES * rules.get(name, 0), 4)
        for name, weight in whole.items()
    }


def word_model(wrong: Sequence[LabelledClaim]) -> dict[str, float]:
    columns = {name: np.concatenate([c.words[name] for c in wrong]) for name in wrong[0].words}
    weights = [[_CORPUS_WEIGHTS.get(c.corpus, 1.0)] * len(c.sizes) for c in wrong]
    return logistic(
        columns, np.concatenate([c.at_fault for c in wrong]), np.concatenate(weights), columns
    )


def support_of(claim: LabelledClaim, calibration: Calibration) -> float:
    weights = calibration.short_source if claim.is_short else calibration.long_source
    most = calibration.reliable_clash if claim.has_reliable_clash else 1.0
    return min(float(probability(weights, claim.signals)), most)


def span_f1(claims: Sequence[LabelledClaim], calibration: Calibration) -> float:
    """Over the characters of words, as if each flagged claim had only unsupported words."""
    both = total = 0
    for claim in (claim for claim in claims if claim.at_fault is not None):
        faults = probability(calibration.words, claim.words)
        flagged = faults >= min(calibration.word_threshold, faults.max())
        flagged &= support_of(claim, calibration) < DEFAULT_THRESHOLD
        both += claim.sizes @ (flagged & claim.at_fault)
        total += claim.sizes @ flagged + claim.sizes @ claim.at_fault
    return 2 * both / max(total, 1)


def by_text(
    claims: Sequence[LabelledClaim], supports: Sequence[float]
) -> tuple[list[bool], list[list[float]]]:
    """Whether each text is supported, and the supports of its claims."""
    texts = defaultdict(list)
    for claim, support in zip(claims, supports, strict=True):
        texts[claim.text].append((claim.supported, support))
    parts = [list(zip(*text, strict=True)) for text in texts.values()]
    return [all(labels) for labels, _ in parts], [list(values) for _, values in parts]


def fit(everything: Sequence[LabelledClaim]) -> Calibration:
    claims = [claim for claim in everything if not claim.is_repeat]
    clashing = [claim.supported for claim in claims if claim.has_reliable_clash]
    calibration = Calibration(
        short_source=claim_model([claim for claim in claims if claim.is_short]),
        long_source=hedged_model([claim for claim in claims if not claim.is_short]),
        rules_alone=claim_model(claims, without=NETWORK_SIGNALS),
        words=word_model([c for c in claims if c.at_fault is not None and not c.supported]),
        word_threshold=0.5,
        reliable_clash=round((sum(clashing) + 1) / (len(clashing) + 2), 4),
    )
    real = [claim for claim in everything if claim.corpus != "altered"]
    return max(
        (replace(calibration, word_threshold=step / 20) for step in range(2, 14)),
        key=lambda each: span_f1([claim for claim in real if not claim.is_repeat], each),
    )


def report(claims: Sequence[LabelledClaim], calibration: Calibration) -> None:
    folds = [fit([c for c in claims if c.group // 4 % _FOLDS != k]) for k in range(_FOLDS)]
    print("corpus             claims  network AUC    AUC  accuracy  text AUC  passed  span F1")
    for corpus in sorted({claim.corpus for claim in claims}):
        own = [claim for claim in claims if claim.corpus == corpus]
        labels = np.array([claim.supported for claim in own])
        supports = np.array([support_of(claim, folds[claim.group // 4 % _FOLDS]) for claim in own])
        faithful, parts = by_text(own, supports)
        figures = (
            roc_auc_score(labels, [claim.signals["entailment"] for claim in own]),
            roc_auc_score(labels, supports),
            np.mean((supports >= DEFAULT_THRESHOLD) == labels),
            roc_auc_score(faithful, list(map(text_support, parts))),
            np.mean([min(part) >= DEFAULT_THRESHOLD for part in parts], where=faithful),
            span_f1(own, calibration),
        )
        print(f"{corpus:18}{len(own):7}", *(f"{100 * figure:9.1f}" for figure in figures))


def save(calibration: Calibration) -> None:
    CALIBRATION_FILE.write_text(json.dumps(asdict(calibration), indent=2) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    claims = list(labelled_claims(held_out_texts(parser.parse_args().data), Checker.load()))
    calibration = fit(claims)
    save(calibration)
    report(claims, calibration)


if __name__ == "__main__":
    main()
