"""What stands around an amount and belongs to it: a bound, or an accountant's brackets."""

import re
from dataclasses import replace

from manli.english.numbers import BOUNDS_AFTER, BOUNDS_BEFORE
from manli.facts.context import before, expects_a_figure
from manli.facts.values import Amount, Fact

_BEFORE, _AFTER = (
    {phrase: bound for bound, phrases in table.items() for phrase in phrases.split(", ")}
    for table in (BOUNDS_BEFORE, BOUNDS_AFTER)
)
_BOUND_BEFORE = re.compile(
    "(?i)("
    + "|".join((r"\b" if p[0].isalpha() else "(?<![<>=!+-])") + re.escape(p) for p in _BEFORE)
    + ") ?$"
)
_ALSO_OF_TIME = ("up to", "over", "under")
_ENDINGS = tuple({phrase[-2:] for phrase in _BEFORE})
_BOUND_AFTER = re.compile(
    rf"(?i)(?: of age| old)? ({'|'.join(_AFTER)})\b(?! than| \$?\d)|-plus\b|\+(?![\w+=/-]| ?[\d$])"
)


def with_bounds(facts: list[Fact], text: str) -> list[Fact]:
    """A sign such as "≤" was read as a literal, and gives way to the number that it bounds."""
    done: list[Fact] = []
    for k, fact in enumerate(facts):
        if done and fact.chars[0] < done[-1].chars[1]:
            continue
        is_sign = bool(done) and done[-1].kind == "literal" and done[-1].text in _BEFORE
        kept = len(done) - is_sign
        later = (each.chars[0] for each in facts[k + 1 : k + 3] if each.text != "+")
        fact = _bounded(fact, text, done[kept - 1].chars[1] if kept else 0, next(later, len(text)))
        if is_sign and fact.chars[0] < done[-1].chars[1]:
            done.pop()
        done.append(fact)
    return done


def _bounded(fact: Fact, text: str, free: int, limit: int) -> Fact:
    """It may reach back to `free` and on to `limit`."""
    if fact.bound or not any(isinstance(v, Amount) for v in (fact.ends or (fact,))[0].values):
        return fact
    start, end = fact.chars
    window = text[max(free, start - 32) : start]
    if window.rstrip().lower().endswith(_ENDINGS) and (match := _BOUND_BEFORE.search(window)):
        bound = _BEFORE[match[1].lower()]
        is_year = fact.kind == "date" and not text[end : end + 2].strip().isalpha()
        if not (is_year and match[1].lower() in _ALSO_OF_TIME):
            return replace(fact.spanning(text, start - len(match[0]), end), bound=bound)
    if (match := _BOUND_AFTER.match(text, end)) and match.end() <= limit:
        bound = _AFTER[match[1].lower()] if match[1] else "at least"
        return replace(fact.spanning(text, start, match.end()), bound=bound, vague=False)
    return fact


def with_brackets(fact: Fact, text: str, follows_number: bool) -> Fact:
    """ "Was ($500)" is negative. After most nouns it may as well be an aside."""
    (start, end), amount = fact.chars, fact.values[0]
    if before(text, start, 1) + text[end : end + 1] != "()" or not isinstance(amount, Amount):
        return fact
    is_money = bool(amount.units) and amount.units[0].is_money
    is_item = len(fact.text) <= 2 and fact.text.isdecimal() and len(text) > len(fact.text) + 3
    if is_item or amount.number < 0 or (fact.text[-1].isalpha() and not is_money):
        return fact
    negative = amount._replace(number=-amount.number)
    if expects_a_figure(text, start - 1):
        return replace(fact.spanning(text, start - 1, end + 1), values=(negative,))
    return replace(fact, values=(amount, negative)) if is_money and not follows_number else fact
