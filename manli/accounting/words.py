"""What can be told of the content words that stand in each other's place."""

import re
from collections.abc import Sequence
from itertools import product

from manli.accounting.letters import is_respelt, is_typo
from manli.accounting.units import Unit
from manli.english import TITLES
from manli.english.grammar import DENYING_PREFIXES
from manli.features.wordnet import Relations, wordnet

_RELATED = 0.3
_PARTY = re.compile(r"(\w{4,})(er|or|ee)s?")


def content(units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.kind == "content"]


def have_one_spelling(old: Sequence[Unit], new: Sequence[Unit]) -> bool:
    """But for a hyphen, a region's spelling or a typo. "Re-sign" is not "resign"."""
    if not (old and new) or any(unit.fact for unit in (*old, *new)):
        return False
    one, other = ("".join(u.key for u in side) for side in (old, new))
    is_hyphenated = one != other and one.replace("-", "") == other.replace("-", "")
    if is_hyphenated and any(map(str.isalpha, one)) and "re-" not in (one[:3], other[:3]):
        return True
    is_one_word = len(old) == len(new) == 1 and not (old[0].is_name or new[0].is_name)
    return is_one_word and (is_respelt(one, other) or is_typo(one, other))


def opposition(old: Sequence[Unit], new: Sequence[Unit]) -> str | None:
    """``negation``, ``antonym`` or ``role``, if one word takes the place of its opposite."""
    if len(old) != 1 or len(new) != 1:
        return None
    short, long = sorted((old[0].key, new[0].key), key=len)
    is_antonym = _relations(old[0], new[0]).antonym > _RELATED
    for prefix in DENYING_PREFIXES:
        if long in (prefix + short, f"{prefix}-{short}") and (
            is_antonym or prefix in ("non", "un")
        ):
            return "negation"
    one, other = (_PARTY.fullmatch(side[0].key) for side in (old, new))
    if one and other and one[1] == other[1] and (one[2] == "ee") != (other[2] == "ee"):
        return "role"
    return "antonym" if is_antonym else None


def are_other_names(old: Sequence[Unit], new: Sequence[Unit]) -> bool:
    if not (
        old and new and all(u.is_name and u.key.rstrip(".") not in TITLES for u in (*old, *new))
    ):
        return False
    one, other = ([unit.key.replace(".", "") for unit in side] for side in (old, new))
    short, long = sorted((one, other), key=lambda words: len("".join(words)))
    is_short_form = "".join(short) == "".join(word[0] for word in long) or (
        len(short) == len(long) and any(unit.key.endswith(".") for unit in (*old, *new))
    )
    return not is_short_form and not are_synonyms(old, new)


def are_synonyms(old: Sequence[Unit], new: Sequence[Unit], *, or_wider: bool = False) -> bool:
    """Whether each new word has the sense of an old one, or with `or_wider` a more general one."""

    def agree(relations: Relations) -> bool:
        return max(relations.synonym, relations.hypernym * or_wider) > _RELATED

    phrases = (" ".join(unit.lemma for unit in side) for side in (old, new))
    if agree(wordnet().relations(*phrases)):
        return True
    alike = [(a, b) for a, b in product(old, new) if agree(_relations(a, b))]
    is_all_kept = or_wider or len({a for a, _ in alike}) == len(old)
    return bool(new) and is_all_kept and len({b for _, b in alike}) == len(new)


def lacks_a_shared_sense(old: Sequence[Unit], new: Sequence[Unit]) -> bool:
    """One word for another of its class, where no dictionary relates their senses.

    A network takes a like spelling or topic for the same sense, so its word alone will not do.
    """
    if len(old) != 1 or len(new) != 1 or old[0].word_class != new[0].word_class:
        return False
    if old[0].kind != "content" or new[0].kind != "content" or old[0].lemma == new[0].lemma:
        return False
    # An adverb has few relations of its own, but its adjective has them.
    roots = (re.sub(r"ily$", "y", side[0].lemma).removesuffix("ly") for side in (old, new))
    found = _relations(old[0], new[0]), wordnet().relations(*roots)
    return not any(each.synonym or each.hypernym or each.hyponym or each.kin for each in found)


def _relations(old: Unit, new: Unit) -> Relations:
    return wordnet().relations(old.lemma, new.lemma)
