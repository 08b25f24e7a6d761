"""The part of manli-eval that scores the verdicts of manli-check against labels."""

import argparse
import json
import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from manli import __version__
from manli.cli import options
from manli.cli.console import printable
from manli.errors import InputError
from manli.evaluation import Comparison, compare, count
from manli.formats import labels
from manli.formats.fields import id_of
from manli.formats.json_values import loads
from manli.formats.opening import InputFile, open_input
from manli.formats.pairing import in_step
from manli.formats.reading import read_rows
from manli.formats.rows import RowError, excerpt, filled

logger = logging.getLogger("manli")


class SavedVerdict(NamedTuple):
    """A row that manli-check wrote. A skipped pair has no verdict."""

    place: str
    id: str
    label: object
    verdict: str | None
    support: float | None


def holds_verdicts(file: InputFile) -> bool:
    return (
        file.head.lstrip()[:1] == "{" and '"verdict":' in file.head and '"links":' not in file.head
    )


def label_meanings(text: str) -> dict[str, str]:
    found = {}
    for item in text.split(","):
        label, _, meaning = item.rpartition("=")
        if not label or meaning.strip() not in (*labels.THREE_WAY, *labels.TWO_WAY):
            raise argparse.ArgumentTypeError(
                f"expected LABEL=entailment, neutral, contradiction or not_entailment, not {item!r}"
            )
        found[labels.spelling(label)] = meaning.strip()
    return found


def report(file: InputFile, args: argparse.Namespace) -> str:
    """The scores of the verdicts in `file`, as a table or as JSON."""
    systems = [list(_checked_pairs(file))]
    names = [file.name]
    if args.against:
        with open_input(args.against, file.options) as other:
            systems.append(list(_checked_pairs(other)))
            names.append(other.name)
    gold = _gold_labels(systems, names, args)
    kept = [k for k, label in enumerate(gold) if labels.is_labelled(label)]
    if not kept:
        advice = "give --label-column" if args.predicted else "give the file of labels before it"
        raise InputError(f"{args.gold}: there are no labels to score against; {advice}")
    if len(kept) < len(gold):
        logger.warning(
            "%s: %d pairs have no label, and are left out", args.gold, len(gold) - len(kept)
        )
    gold, systems = [gold[k] for k in kept], [[rows[k] for k in kept] for rows in systems]
    for name, rows in zip(names, systems, strict=True):
        if skipped := sum(row.verdict is None for row in rows):
            logger.warning("%s: %d skipped pairs count as wrong, with support 0.5", name, skipped)
    grades = None if args.labels else _grades(gold)
    found = _by_grade(grades, systems) if grades else _by_class(gold, systems, args)
    found |= {"pairs": len(gold), "version": __version__}
    return json.dumps(found) if args.json else "\n".join(_table(found, names))


def describe_lead(lead: Comparison) -> str:
    interval = f"95% from {lead.low:+.2f} to {lead.high:+.2f}"
    return f"{lead.difference:+.2f} ({interval}, p = {lead.p_value:.4f})"


def _checked_pairs(file: InputFile) -> Iterator[SavedVerdict]:
    for number, line in enumerate(filled(file.lines()), 1):
        place = file.place(line.number)
        try:
            if line.cut:
                raise file.size_error()
            row = loads(line.text, file.options.limits.max_nesting)
            if not isinstance(row, dict) or not (
                row.get("verdict") in labels.THREE_WAY or "error" in row
            ):
                raise InputError(f"expected a verdict of manli-check, not {excerpt(row)}")
        except InputError as error:
            raise type(error)(f"{place}: {error}") from None
        support = row.get("support")
        is_number = isinstance(support, int | float) and math.isfinite(support)
        id = id_of(row.get("id")) or str(number)
        yield SavedVerdict(
            place, id, row.get("label"), row.get("verdict"), support if is_number else None
        )


def _gold_labels(
    systems: list[list[SavedVerdict]], names: list[str], args: argparse.Namespace
) -> list[object]:
    """From GOLD, or those that passed through manli-check if that is the only file."""
    gold: list[Any] = systems[0]
    if args.predicted:
        reading = replace(options.read_options(args), for_checking=True)
        gold = list(read_rows(args.gold, reading, args.input_format))
    for truth, *rows in in_step([gold, *systems], [args.gold, *names]):
        for row in rows:
            if isinstance(truth, RowError) and row.verdict is not None:
                raise truth
            if row.id != truth.id:
                raise InputError(
                    f"{row.place}: the id is {excerpt(row.id)}, and {excerpt(truth.id)} in "
                    f"{args.gold}; the files must hold the same pairs in the same order"
                )
    return [getattr(truth, "label", None) for truth in gold]


def _grades(gold: Sequence[object]) -> list[float] | None:
    """The labels as numbers, if they are degrees of support and not classes."""
    try:
        numbers = [float(labels.spelling(label)) for label in gold]
    except ValueError:
        return None
    return None if set(numbers) <= {0, 1, 2} else numbers


def _by_grade(grades: list[float], systems: list[list[SavedVerdict]]) -> dict[str, Any]:
    from scipy.stats import spearmanr

    scores = []
    for rows in systems:
        supports = _supports(rows)
        varies = len(set(grades)) > 1 and len(set(supports)) > 1
        scores.append({"spearman": 100 * spearmanr(grades, supports)[0] if varies else None})
    return scores[0] | ({"against": scores[1]} if scores[1:] else {})


def _by_class(
    gold: Sequence[object], systems: list[list[SavedVerdict]], args: argparse.Namespace
) -> dict[str, Any]:
    try:
        meanings = labels.meanings(gold, args.labels or {})
    except InputError as error:
        raise InputError(f"{args.gold}: {error}") from None
    if "2" in meanings and not args.labels:
        logger.warning("taking 0 as entailment, 1 as neutral and 2 as contradiction; see --labels")
    truths = [meanings[labels.spelling(label)] for label in gold]
    classes = labels.THREE_WAY if {"neutral", "contradiction"} & {*truths} else labels.TWO_WAY
    guesses = [
        [
            r.verdict and (r.verdict if len(classes) == 3 else labels.two_way(r.verdict))
            for r in rows
        ]
        for rows in systems
    ]
    scores = [_scores(truths, *two, classes) for two in zip(guesses, systems, strict=True)]
    found = scores[0] | {"labels": meanings}
    if scores[1:]:
        # A right verdict is an exact match, so the bootstrap for links serves.
        first, second = (
            [count([(0, 0)], [(0, 0)] * (a == b)) for a, b in zip(truths, each, strict=True)]
            for each in guesses
        )
        lead = compare(first, second, samples=args.samples, seed=args.seed)["exact"]
        found |= {"against": scores[1], "difference": {"accuracy": asdict(lead)}}
    return found


def _scores(
    truths: list[str], guesses: list[str | None], rows: list[SavedVerdict], classes: Sequence[str]
) -> dict[str, Any]:
    from sklearn.metrics import roc_auc_score

    confusion, sizes = Counter(zip(truths, guesses, strict=True)), Counter(truths)
    recalls = [confusion[name, name] / size for name, size in sizes.items()]
    entailed = [truth == "entailment" for truth in truths]
    has_auc = len(set(entailed)) > 1 and any(row.support is not None for row in rows)
    return {
        "accuracy": 100 * sum(confusion[name, name] for name in classes) / len(truths),
        "balanced_accuracy": 100 * sum(recalls) / len(recalls),
        "auc": 100 * float(roc_auc_score(entailed, _supports(rows))) if has_auc else None,
        "commonest_label": 100 * max(sizes.values()) / len(truths),
        "confusion": {a: {b: confusion[a, b] for b in classes} for a in classes},
    }


def _supports(rows: list[SavedVerdict]) -> list[float]:
    return [0.5 if row.support is None else row.support for row in rows]


def _table(found: dict[str, Any], names: list[str]) -> Iterator[str]:
    systems = [found, found["against"]] if "against" in found else [found]
    widths = [max(len(printable(name)), 6) for name in names] if systems[1:] else [6]
    if systems[1:]:
        yield " " * 19 + "".join(
            f"  {printable(n):>{w}}" for n, w in zip(names, widths, strict=True)
        )
    titles = {
        "accuracy": "accuracy",
        "balanced_accuracy": "balanced accuracy",
        "auc": "AUC of support",
        "commonest_label": "commonest label",
        "spearman": "Spearman of support",
    }
    for key, title in titles.items():
        if key in found:
            shown = ("-" if scores[key] is None else f"{scores[key]:.2f}" for scores in systems)
            line = f"{title:19}" + "".join(
                f"  {s:>{w}}" for s, w in zip(shown, widths, strict=True)
            )
            lead = found.get("difference", {}).get(key)
            yield line + (f"  {describe_lead(Comparison(**lead))}" if lead else "")
    if confusion := found.get("confusion"):
        yield "\n" + "label \\ verdict" + "".join(f"{name:>16}" for name in confusion)
        for name, counts in confusion.items():
            yield f"{name:15}" + "".join(f"{number:16,}" for number in counts.values())
        yield ""
    yield f"{found['pairs']:,} pairs, manli {found['version']}"
