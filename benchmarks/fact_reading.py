"""The reader of facts on real text: true claims, planted changes, and arithmetic by chance."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import argument_parser, report, spread

from manli.facts import derivable, digits_agree, follows, read_facts, same

# A list's numbers and the marks that cite a passage assert nothing.
_NO_CLAIM = re.compile(r"(?im)^\s*(?:step )?\d+[.):]|passages? \d(?: and \d|, \d)*|\d+ words")
_UNITS = {"%": " kg", "$": "€", " million": " billion", " days": " weeks", " miles": " km"}
_HARMLESS = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d)%", " per cent"),
    (r"\$(\d+)\b(?![.,]\d| [a-z]+ion\b)", r"\1 dollars"),
    (r"(?<=\d) million\b", "m"),
    (r"(?<=\d) (?=\w)", "\n"),
)


def rows_of(data: Path, name: str, count: int | None) -> list[dict[str, Any]]:
    with open(data / "claims" / f"{name}.jsonl", encoding="utf-8") as lines:
        return spread([json.loads(line) for line in lines], count)


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n\n".join(f"{key}\t{as_text(each)}" for key, each in value.items())
    return "\n\n".join(map(as_text, value)) if isinstance(value, list) else str(value)


def true_claims(rows: list[dict[str, Any]], are_records: bool) -> Iterator[str]:
    """What accounts for each fact that is not vague and that nobody marked as unsupported."""
    for row in rows:
        stated = read_facts(as_text(json.loads(row["premise"]) if are_records else row["premise"]))
        for fact in read_facts(_NO_CLAIM.sub(lambda mark: " " * len(mark[0]), row["hypothesis"])):
            start, end = fact.chars
            if fact.vague or any(a < end and start < b for a, b in row["unsupported"]):
                continue
            if any(follows(each, fact) for each in stated):
                yield "follows"
            elif any(digits_agree(each, fact) for each in stated):
                yield "digits agree"
            else:
                yield "derivable" if derivable(fact, stated) else "unaccounted"


def edits(sentence: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    digit = rng.choice(list(re.finditer("[0-9]", sentence)))
    new = rng.choice(sorted(set("0123456789") - {digit[0]}))
    yield "a changed digit", sentence[: digit.start()] + new + sentence[digit.end() :]
    yield "a minus sign", re.sub(r"(?<=[a-z]{3} )(?=\d)", "-", sentence, count=1)
    for unit, other in _UNITS.items():
        place = r"\$(?=\d)" if unit == "$" else rf"(?<=\d){unit}"
        yield "another unit", re.sub(place, other, sentence, count=1)
    for pattern, replacement in _HARMLESS:
        yield "another format", re.sub(pattern, replacement, sentence)


def planted(sentences: list[str]) -> Iterator[dict[str, Any]]:
    rng, counts = random.Random(0), Counter[tuple[str, str]]()
    for sentence in sentences:
        stated = read_facts(sentence)
        for kind, edited in edits(sentence, rng):
            if edited == sentence:
                continue
            claimed = read_facts(edited)
            new = [each for each in claimed if not any(digits_agree(f, each) for f in stated)]
            counts[kind, "edits"] += 1
            counts[kind, "differs"] += len(stated) != len(claimed) or not all(
                map(same, stated, claimed)
            )
            counts[kind, "new"] += bool(new)
            counts[kind, "derived"] += bool(new) and all(derivable(each, stated) for each in new)
    for kind in dict.fromkeys(kind for kind, _ in counts):
        total = counts[kind, "edits"]
        yield {
            "edit": kind,
            "sentences": total,
            "not the same": 100 * counts[kind, "differs"] / total,
            "agrees with no fact": 100 * counts[kind, "new"] / total,
            "derivable by chance": 100 * counts[kind, "derived"] / total,
        }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=["train", "dev"], default="dev")
    parser.add_argument("--texts", type=int, metavar="N", help="a sample of each corpus")
    args = parser.parse_args()
    table, corpora = [], {}
    for name in ("ragtruth", "records"):
        corpora[name] = rows_of(args.data, f"{name}-{args.part}", args.texts)
        counts = Counter(true_claims(corpora[name], are_records=name == "records"))
        ways = ("follows", "digits agree", "derivable", "unaccounted")
        shares = {way: 100 * counts[way] / counts.total() for way in ways}
        table.append({"corpus": name, "facts": counts.total(), **shares})
    report(args.output, "facts", table)
    sources = dict.fromkeys(as_text(row["premise"]) for row in corpora["ragtruth"])
    sentences = (each for text in sources for each in re.split(r"(?<=[a-z][.?!])\s+|\n", text))
    with_digits = [each for each in sentences if re.search("[0-9]", each)]
    report(args.output, "planted_facts", list(planted(with_digits)))


if __name__ == "__main__":
    main()
