"""Ways to falsify a true hypothesis by program. They share no code with the evidence rules."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from manli.text import ROOT, Span, Text

_NUMERAL = re.compile(r"\d{1,3}(,\d{3})+|\d+(\.\d+)?")
_SUPPORTING_VERBS = {"VBD": "did", "VBZ": "does", "VBP": "do"}


class Alteration(NamedTuple):
    kind: str
    hypothesis: str
    altered: Span
    """The characters that are new."""
    original: Span
    """What stood there before."""


def names_in(text: Text) -> list[Span]:
    """The characters of each run of capitalised proper nouns."""
    runs = groupby(
        range(len(text)), lambda k: text.classes[k] == "PROPN" and text.tokens[k][0].isupper()
    )
    tokens = [list(run) for is_name, run in runs if is_name]
    return [text.chars((run[0], run[-1] + 1)) for run in tokens]


def alterations(
    premise: Text, hypothesis: Text, outside_names: Sequence[str], random: Random
) -> Iterator[Alteration]:
    """At most one of each kind."""
    string = hypothesis.string
    if numbers := [k for k, token in enumerate(hypothesis.tokens) if _NUMERAL.fullmatch(token)]:
        token = random.choice(numbers)
        other = _other_number(hypothesis.tokens[token], random)
        yield _replace("changed number", string, hypothesis.offsets[token], other)
    if names := names_in(hypothesis):
        inside = [premise.string[slice(*span)] for span in names_in(premise)]
        for kind, pool, known in (
            ("name from another text", outside_names, f"{premise.string} {string}"),
            ("name from the premise", inside, string),
        ):
            taken = _words(known)
            if pool := [name for name in pool if taken.isdisjoint(_words(name))]:
                yield _replace(kind, string, random.choice(names), random.choice(pool))
    if negation := _negation(hypothesis):
        yield _replace("added negation", string, *negation)


def _words(string: str) -> set[str]:
    return set(re.findall(r"\w+", string.lower()))


def _other_number(numeral: str, random: Random) -> str:
    value = float(numeral.replace(",", ""))
    if re.fullmatch(r"1[5-9]\d\d|20\d\d", numeral):
        value += random.choice([-10, -3, -1, 1, 2, 5])
    else:
        value = random.choice([10 * value, 2 * value, value + max(1, value // 3)]) or 1
    decimals = len(numeral.partition(".")[2])
    return f"{value:{',' if ',' in numeral else ''}.{decimals}f}"


def _negation(text: Text) -> tuple[Span, str] | None:
    """Deny the main verb, unless the sentence has a negation already."""
    root = text.heads.index(ROOT)
    if not {"not", "no", "never"}.isdisjoint(text.lemmas):
        return None
    helpers = [k for k in text.children[root] if text.relations[k] in ("aux", "auxpass")]
    if helpers or text.lemmas[root] == "be":
        verb = min(helpers, default=root)
        return text.offsets[verb], f"{text.tokens[verb]} not"
    if helper := _SUPPORTING_VERBS.get(text.tags[root]):
        return text.offsets[root], f"{helper} not {text.lemmas[root]}"
    return None


def _replace(kind: str, string: str, span: Span, new: str) -> Alteration:
    start, end = span
    return Alteration(kind, string[:start] + new + string[end:], (start, start + len(new)), span)
