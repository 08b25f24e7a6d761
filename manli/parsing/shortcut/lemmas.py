"""A word's lemma by the tables of ``en_core_web_sm``, given its class and its inflection."""

from collections.abc import Mapping
from functools import cache
from typing import Any


class Lemmatizer:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._tables = tables
        self._known = cache(lambda word_class: frozenset(tables[word_class]["known"].split("\n")))

    def __call__(self, word: str, word_class: str, inflection: str) -> str:
        """`word` is in lower case, and `inflection` is such as ``Tense=Past|VerbForm=Fin``."""
        if word_class not in self._tables or _is_base_form(word_class, inflection):
            return word
        table, known = self._tables[word_class], self._known(word_class)
        stems = [
            word.removesuffix(old) + new for old, new in table["endings"] if word.endswith(old)
        ]
        likely = [stem for stem in stems if stem in known and stem]
        likely += [stem for stem in stems if stem and not stem.isalpha()]
        for irregular in table["exceptions"].get(word, ()):
            if irregular not in likely:
                likely.insert(0, irregular)
        return next(filter(None, likely or stems), word)


def _is_base_form(word_class: str, inflection: str) -> bool:
    features = set(inflection.split("|"))
    if word_class == "NOUN" and "Number=Sing" in features:
        return True
    if word_class == "VERB" and {"VerbForm=Fin", "Tense=Pres"} <= features:
        return "Number=" not in inflection
    return not features.isdisjoint(("VerbForm=Inf", "Degree=Pos"))
