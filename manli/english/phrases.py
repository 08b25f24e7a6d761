"""Finding the closed-class phrases among some tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from manli.english.senses import NEGATED_MODALS, SENSES
from manli.english.words import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    HAVE,
    MODAL_VERBS,
    PRONOUNS,
    uncontracted,
    word_set,
)


class ClosedPhrase(NamedTuple):
    span: tuple[int, int]
    """In tokens."""
    kind: str
    """negation, modal, quantifier, conjunction, hedge, exception, order or relation.

    A denied modal, such as "need not", is one phrase of the kind negation.
    """
    meaning: str
    """Equal for phrases whose usual sense is the same."""
    senses: frozenset[str]
    """All that it may mean: "since" is also "because"."""

    def may_mean(self, other: "ClosedPhrase") -> bool:
        return not self.senses.isdisjoint(other.senses)


def _table() -> dict[tuple[str, ...], tuple[str, list[str]]]:
    table: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for kind, sets in SENSES.items():
        for phrases in (each.split(", ") for each in sets):
            for phrase in phrases:
                table.setdefault(tuple(phrase.split()), (kind, []))[1].append(phrases[0])
    return table


_PHRASES = _table()
_FIRST_WORDS = {words[0] for words in _PHRASES}
_LONGEST = max(map(len, _PHRASES))
_LEMMAS = dict.fromkeys(BE, "be") | dict.fromkeys(HAVE, "have") | dict.fromkeys(DO, "do")
# A tokenizer leaves these before "n't".
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_UNIVERSALS = word_set(
    "all every each any no none everyone everybody everything anyone anybody anything nobody"
)
_DENIED_FORCES = {"must not", "not able to", "not must"}


def closed_phrases(words: Sequence[str]) -> list[ClosedPhrase]:
    """The longest phrases, in order. Contractions may be one token or two."""
    places, forms = _forms(words)
    found: list[ClosedPhrase] = []
    at = free = 0
    while at < len(forms):
        end = _longest(forms, at)
        if end == at or _is_open_class(forms, at, end, words[places[at]]):
            at += 1
            continue
        start, (kind, senses) = at, _PHRASES[tuple(forms[at:end])]
        is_verb = end - at == 1 and forms[at] in MODAL_VERBS
        if is_verb and forms[end : end + 1] in (["not"], ["never"]):
            end += 1
            kind, senses = "negation", _denied(f"{forms[at]} not")
        elif not is_verb and (kind == "modal" or senses[0] in _DENIED_FORCES):
            start = _helpers_start(forms, at)
            if {"not", "never"} & {*forms[start:at]}:
                kind, senses = "negation", _denied(f"not {senses[0]}")
            while found and start < free and found[-1].span[1] > places[start]:
                found.pop()
        elif forms[at : end + 1] == ["no", ","]:
            senses = ["no,"]
        elif forms[at:end] == ["but"] and _excepts(forms, at):
            kind, senses = "exception", ["except", "but"]
        elif forms[at] == "nor" and any(phrase.kind == "negation" for phrase in found[-4:]):
            kind, senses = "conjunction", ["or", "and"]
        span = places[start], places[end - 1] + 1
        found.append(ClosedPhrase(span, kind, senses[0], frozenset(senses)))
        at = free = end
    return found


def _forms(words: Sequence[str]) -> tuple[list[int], list[str]]:
    """Whole words as the table has them, and the token that each came from."""
    places: list[int] = []
    forms: list[str] = []
    for k, token in enumerate(words):
        for word in uncontracted(token):
            if word == "not" and forms:
                forms[-1] = _STEMS.get(forms[-1], forms[-1])
            places.append(k)
            forms.append("non" if word.startswith("non-") else _LEMMAS.get(word, word))
    return places, forms


def _longest(forms: list[str], at: int) -> int:
    ends = range(min(at + _LONGEST, len(forms)), at, -1) if forms[at] in _FIRST_WORDS else ()
    return next((end for end in ends if tuple(forms[at:end]) in _PHRASES), at)


def _denied(modal: str) -> list[str]:
    return NEGATED_MODALS.get(modal, modal).split(", ")


def _helpers_start(forms: list[str], start: int) -> int:
    """Where "shall not be entitled to" begins, given where "entitled to" does."""
    for helpers in (("be",), ("not", "never"), ("be", "do", "shall", "will")):
        start -= start > 0 and forms[start - 1] in helpers
    return start


def _excepts(forms: list[str], but: int) -> bool:
    """Whether a "but" is that of "every part but the battery"."""
    if "".join(forms[but + 1 : but + 2]) in PRONOUNS - DETERMINERS:
        return False
    for word in reversed(forms[max(but - 4, 0) : but]):
        if word in _UNIVERSALS:
            return True
        if word in AUXILIARIES or word == "longer" or word.endswith("ed") or not word.isalpha():
            break
    return False


def _is_open_class(forms: list[str], start: int, end: int, token: str) -> bool:
    """Whether the words around show another use: "in May", "his will", "No. 5", "not only"."""
    phrase = " ".join(forms[start:end])
    before, after = forms[start - 1] if start else "", "".join(forms[end : end + 1])
    if phrase == "may" and token == "May":
        return before.isalnum() or after[:1].isdigit()
    if phrase in ("will", "can", "might", "following"):
        return before in DETERMINERS and before not in ("this", "that", "these", "those")
    if phrase == "going to":
        return after in DETERMINERS or before not in ("be", "not", "'s")
    if phrase == "no":
        numbered = after == "." and "".join(forms[end + 1 : end + 2]).isdigit()
        return numbered or after in ("matter", "doubt")
    return (phrase, after) in (("not", "only"), ("not", "just")) or [before, phrase] == [
        "not",
        "only",
    ]
