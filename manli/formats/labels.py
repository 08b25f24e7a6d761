"""What the labels of entailment corpora mean."""

from collections.abc import Mapping, Sequence

from manli.errors import InputError
from manli.formats.columns import listed, plain_name

THREE_WAY = ("entailment", "neutral", "contradiction")
TWO_WAY = ("entailment", "not_entailment")

_WORDS = {
    "entailment": "entails entailed e yes y true 1 supported supports faithful consistent factual",
    "neutral": "unknown notenoughinfo nei",
    "contradiction": "contradicts contradicted contradictory c refutes refuted",
    "not_entailment": "nonentailment noentailment notentailed no false 0 unsupported notsupported "
    "unfaithful inconsistent hallucinated hallucination",
}
_MEANINGS = {
    word: meaning
    for meaning, words in _WORDS.items()
    for word in (plain_name(meaning), *words.split())
}
_UNLABELLED = ("", "-", "-1")
"""SNLI marks so the pairs that its annotators did not agree on."""


def spelling(label: object) -> str:
    """One spelling of a label, whether a table or JSON held it."""
    text = "" if label is None else str(label).strip().lower()
    return text.removesuffix(".0")


def is_labelled(label: object) -> bool:
    return spelling(label) not in _UNLABELLED


def meanings(labels: Sequence[object], given: Mapping[str, str]) -> dict[str, str]:
    """For each spelling among the `labels`, a name from THREE_WAY or, for all, from TWO_WAY."""
    spellings = sorted(set(map(spelling, labels)))
    usual = dict(_MEANINGS)
    if "2" in spellings and set(spellings) <= {"0", "1", "2"}:
        # The numbering of SNLI and MNLI on the Hugging Face hub.
        usual = dict(zip("012", THREE_WAY, strict=True))
    elif "unknown" in spellings:
        # RTE 3's three-way labels.
        usual |= {"no": "contradiction", "false": "contradiction"}
    else:
        # ANLI's e, n and c, or a y and an n.
        usual["n"] = "not_entailment" if "y" in spellings else "neutral"
    found = {word: given.get(word) or usual.get(_key(word), "") for word in spellings}
    if unknown := [word for word, meaning in found.items() if not meaning]:
        raise InputError(
            f"cannot tell what these labels mean: {listed(unknown)}; "
            "say so with --labels, as in --labels good=entailment,bad=not_entailment"
        )
    if "not_entailment" in found.values():
        return {word: two_way(meaning) for word, meaning in found.items()}
    return found


def two_way(verdict: str) -> str:
    return verdict if verdict == "entailment" else "not_entailment"


def _key(word: str) -> str:
    return word if word[-1].isdigit() else plain_name(word)
