"""Whether a revision says the same: it does only if each of its edits is accounted for."""

from manli.accounting.entries import Account, Entry, Item
from manli.accounting.pairing import Pairing
from manli.accounting.revision_rules import items_of
from manli.accounting.roles import put_back
from manli.accounting.showing import revision_alone, rewritten
from manli.alignment import Alignment
from manli.facts import same
from manli.judges.protocol import Judge, judgements, standards_of

_FEW_EDITS = 3


def account_for_revision(alignment: Alignment, judge: Judge) -> Account:
    pairing = Pairing.of(alignment, same)
    items = items_of(pairing)
    items.sort(key=lambda item: (item.new or item.old)[0].chars)
    asked = [item for item in items if item.is_open]
    if any(item.standing == "finding" for item in items):
        # The judge could not change the outcome, so the open edits stay out of the account.
        return Account(tuple(item.entry() for item in items if not item.is_open))
    entries = _judged(alignment, pairing, items, asked, judge) if asked else {}
    return Account(tuple(entries.get(id(item)) or item.entry() for item in items))


def _judged(
    alignment: Alignment, pairing: Pairing, items: list[Item], asked: list[Item], judge: Judge
) -> dict[int, Entry]:
    """A network forgives one changed word in a long sentence, so a few edits are shown alone."""
    is_few = len(asked) <= _FEW_EDITS and not pairing.moved
    single = [item for item in asked if item.gap and is_few]
    views = {id(item): revision_alone(pairing, item.gap) for item in single if item.gap}
    settled = [
        (item.new[0].chars, item.old[0].fact.text)
        for item in items
        if item.standing == "fact" and item.old[0].fact
    ]
    whole = (
        alignment.source.string,
        rewritten(alignment.target.string, put_back(pairing) or settled),
    )
    chosen = [views.get(id(item), whole) for item in asked]
    found = judgements(judge, [way for old, new in chosen for way in ((old, new), (new, old))])
    standards, entries = standards_of(judge), {}
    for item, there, back in zip(asked, found[::2], found[1::2], strict=True):
        chance = min(there.entailment, back.entailment)
        least = standards.likely if item.standing == "likely" else standards.same
        entries[id(item)] = item.entry(chance >= least, chance)
    return entries
