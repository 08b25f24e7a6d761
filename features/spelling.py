"""What two tokens' characters alone say about a link, in any language."""

import unicodedata
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from manli.core.pair import Pair

# The multilingual scorer depends on this order and on what each table means.
SPELLING_NAMES = ("same", "alike", "same_digits", "other_digits", "both_marks", "one_mark")
_LONGEST_FORM = 40
_LEAST_LIKENESS = 0.4
_SHORT = 4


@lru_cache(maxsize=16384)
def bare_form(token: str) -> str:
    """The token without case or accents, and with the digits of any script as 0 to 9."""
    if len(token) > _LONGEST_FORM:
        token = token[: _LONGEST_FORM // 2] + token[-_LONGEST_FORM // 2 :]
    form = unicodedata.normalize("NFKD", token.casefold())
    kept = (str(unicodedata.decimal(c, c)) for c in form if not _is_ignored(c))
    return "".join(kept) or "?"


def _is_ignored(character: str) -> bool:
    return "\u0300" <= character <= "\u036f" or unicodedata.category(character) in ("Cf", "Cs")


@lru_cache(maxsize=16384)
def _traits(form: str) -> tuple[int, int, bool]:
    """Its length, a number that stands for its digits (0 for none), and whether it is a mark."""
    digits = "".join(filter(str.isdecimal, form))
    return len(form), int(f"1{digits[:15]}") if digits else 0, not any(map(str.isalnum, form))


def spelling_tables(pair: Pair) -> np.ndarray:
    """(SPELLING_NAMES, source tokens, target tokens), each value from 0 to 1."""
    forms = [list(map(bare_form, text.tokens)) for text in (pair.source, pair.target)]
    source, target = (np.array(list(map(_traits, side)), np.int64).reshape(-1, 3) for side in forms)
    (lengths, digits, marks), (other_lengths, other_digits, other_marks) = (
        source.T[:, :, None],
        target.T[:, None],
    )
    alike = cdist(*forms, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_LIKENESS)
    both_numbers = (digits > 0) & (other_digits > 0)
    tables = [
        alike == 1,
        alike * np.minimum(np.minimum(lengths, other_lengths) / _SHORT, 1),
        both_numbers & (digits == other_digits),
        both_numbers & (digits != other_digits),
        marks & other_marks,
        marks ^ other_marks,
    ]
    return np.array(tables, dtype=np.float32)
