"""Changes that are never a rewording: of a number, a negation, a modal verb or a name.

The rules of manli.rte ask whether one text follows from the other, so they allow rounding and
leaving things out. Between two versions of a document, the facts must be the same.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product, starmap

from manli.alignment import Alignment
from manli.documents.sentences import word_set
from manli.rte.correspondence import Correspondence
from manli.rte.facts import changed_facts
from manli.rte.figures import Amount, Figure, Moment, find_figures
from manli.rte.statement import Statement
from manli.rte.substitutions import figures_of
from manli.rte.units import convert

_DIGITS = re.compile(r"\d+")
_CONTRACTED_MODALS = {"ca": "can", "wo": "will", "'ll": "will", "sha": "shall", "'d": "would"}
# Words that say with "to" what a modal says alone.
_MODAL_PHRASES = {
    "must": word_set("have has had need needs required obliged"),
    "shall": word_set("required obliged"),
    "should": word_set("ought"),
    "can": word_set("able"),
    "could": word_set("able"),
    "may": word_set("allowed permitted entitled"),
    "will": word_set("going"),
}
_MODALS = word_set("can could may might must shall should will would")
_SAME_NAME = 0.5


def changed_fact_kinds(pair: Correspondence) -> tuple[str, ...]:
    """The kinds of fact that differ, in either direction."""
    old, new = pair.premise, pair.hypothesis
    clashes = [*changed_facts(pair), *changed_facts(_reversed(pair.alignment))]
    # The rule for names below is the stricter one, and is not misled by paraphrase.
    kinds = [clash.kind for clash in clashes if clash.kind != "name"]
    if not {"number", "date", "unit"} & {*kinds} and _numbers_differ(old, new):
        kinds.append("number")
    twins = [(i, j) for i, j in pair.alignment.links if pair.tables["same_lemma"][i, j]]
    # A "not" that went to another clause leaves a word denied on each side only.
    one_sided = {(i in old.negated) - (j in new.negated) for i, j in twins if i in old.content}
    if len(old.negators) != len(new.negators) or one_sided >= {-1, 1}:
        kinds.append("negation")
    if _modals_differ(old, new) or _modals_traded(old, new, twins):
        kinds.append("modal")
    linked = ((old.lemmas[i], new.lemmas[j]) for i, j in pair.alignment.links)
    if _roles_traded(old, new, dict(twins)) or any(starmap(_are_counterparties, linked)):
        kinds.append("role")
    if "date" not in kinds and _names_differ(pair):
        kinds.append("name")
    return tuple(dict.fromkeys(kinds))


def _reversed(alignment: Alignment) -> Alignment:
    edits = tuple(
        replace(
            edit,
            type={"DEL": "INS", "INS": "DEL"}.get(edit.type, edit.type),  # type: ignore[arg-type]
            source=edit.target,
            target=edit.source,
            source_chars=edit.target_chars,
            target_chars=edit.source_chars,
            source_parts=edit.target_parts,
            target_parts=edit.source_parts,
        )
        for edit in alignment.edits
    )
    return Alignment(alignment.target, alignment.source, edits, alignment.score, alignment.optimal)


def _numbers_differ(old: Statement, new: Statement) -> bool:
    (lost, old_digits), (gained, new_digits) = _numbers(old), _numbers(new)
    for figure in list(lost):
        if twin := next((other for other in gained if _same_figure(figure, other)), None):
            # Amounts in another order may now count other things.
            if any(
                twin.is_like(other) for other in gained[: gained.index(twin)] if not other.vague
            ):
                return True
            lost.remove(figure)
            gained.remove(twin)
    # "One" may come and go as an article would, but not turn into "first" or "second".
    counted = any(not figure.vague for figure in (*lost, *gained)) or bool(lost and gained)
    return counted or old_digits != new_digits


def _numbers(statement: Statement) -> tuple[list[Figure], list[str]]:
    """The figures, and the other digits, such as those of "section 2.1.3" or "A4"."""
    rest = statement.text.string
    figures = find_figures(rest)
    for figure in reversed(figures):
        rest = f"{rest[: figure.span[0]]} {rest[figure.span[1] :]}"
    return figures, _DIGITS.findall(rest)


def _same_figure(one: Figure, other: Figure) -> bool:
    if one.bound != other.bound:
        return False
    if one.is_date and other.is_date and len(one.meanings) == len(other.meanings):
        return one.meanings == other.meanings
    return any(_same_value(*values) for values in product(one.meanings, other.meanings))


def _same_value(one: Amount | Moment, other: Amount | Moment) -> bool:
    if isinstance(one, Moment) or isinstance(other, Moment):
        return one == other
    value = convert(one.number, one.unit, other.unit)
    return value is not None and math.isclose(value, other.number, rel_tol=1e-12)


def _modals_differ(old: Statement, new: Statement) -> bool:
    """A modal may give way only to a phrase that says the same, and a phrase to either."""
    before, after = (Counter((_modals(s) | _modal_phrases(s)).values()) for s in (old, new))
    lost, gained = (list(words.elements()) for words in (before - after, after - before))
    for word in lost:
        if not (twin := next((other for other in gained if _say_the_same(word, other)), None)):
            return True
        gained.remove(twin)
    return bool(gained)


def _say_the_same(one: str, other: str) -> bool:
    return any({one, other} <= {modal, *words} for modal, words in _MODAL_PHRASES.items())


def _modals_traded(old: Statement, new: Statement, twins: list[tuple[int, int]]) -> bool:
    """Whether a verb that both texts have is under another modal in each."""
    before, after = (
        {side.text.heads[k]: modal for k, modal in _modals(side).items()} for side in (old, new)
    )
    return any(i in before and j in after and before[i] != after[j] for i, j in twins)


def _modals(statement: Statement) -> dict[int, str]:
    return {
        k: _CONTRACTED_MODALS.get(form, form)
        for k, (form, tag) in enumerate(zip(statement.forms, statement.text.tags, strict=True))
        # In a passage of capitals the tagger takes a modal for a name.
        if tag == "MD"
        or (form in _MODALS and (tag[:2] != "NN" or statement.text.tokens[k].isupper()))
    }


def _modal_phrases(statement: Statement) -> dict[int, str]:
    """The "have" of "have to leave", but not the "going" of "going to Rome"."""
    return {
        k: form
        for k, form in enumerate(statement.forms[:-1])
        if (statement.forms[k + 1], statement.text.tags[k + 1]) == ("to", "TO")
        and any(form in words for words in _MODAL_PHRASES.values())
    }


def _roles_traded(old: Statement, new: Statement, twins: dict[int, int]) -> bool:
    """Whether two subjects or objects each went to the other's place."""
    handovers = {
        (twins[had], new.roles[twin][role])
        for verb, twin in twins.items()
        for role, had in old.roles[verb].items()
        if had in twins and role in new.roles[twin]
    }
    return any(one != other and (other, one) in handovers for one, other in handovers)


def _are_counterparties(one: str, other: str) -> bool:
    """Licensor and licensee, or employer and employee."""
    return one[:-2] == other[:-2] and {one[-2:], other[-2:]} in ({"or", "ee"}, {"er", "ee"})


def _names_differ(pair: Correspondence) -> bool:
    """Whether a name stands where the other text has neither it nor another form of it."""
    tables = pair.tables
    same = tables["same_lemma"] | (tables["in_acronym"] > 0) | (tables["in_compound"] > 0)
    same |= tables["synonym"] > _SAME_NAME
    links = pair.alignment.links
    old, new = pair.premise, pair.hypothesis
    if any(i in old.names and j in new.names and not same[i, j] for i, j in _one_to_one(links)):
        return True
    return any(
        not table[token].any()
        for statement, table in ((old, same), (new, same.T))
        for token in statement.names - _figure_tokens(statement)
    )


def _one_to_one(links: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    old, new = Counter(i for i, _ in links), Counter(j for _, j in links)
    return ((i, j) for i, j in links if old[i] == new[j] == 1)


def compared_tokens(statement: Statement) -> set[int]:
    """The figures, negations and modals, which say the same if no fact has changed."""
    modals = _modals(statement) | _modal_phrases(statement)
    return {*_figure_tokens(statement), *statement.negators, *modals}


def _figure_tokens(statement: Statement) -> set[int]:
    return {token for span in figures_of(statement.text) for token in range(*span)}
