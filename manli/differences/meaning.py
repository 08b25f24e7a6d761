"""Whether an edited passage is only reworded, or changed in meaning."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from scipy.special import softmax

from manli.alignment import Alignment
from manli.core.candidates import Pair
from manli.derived.changes import Change
from manli.differences.facts import changed_fact_kinds
from manli.differences.wording import is_explained
from manli.errors import ResourceError
from manli.rte.checker import shipped_network
from manli.rte.correspondence import Correspondence

if TYPE_CHECKING:
    from manli.neural.entailment import EntailmentNetwork

logger = logging.getLogger("manli")

# How probable it must be that each version follows from the other. A missed change costs a reader
# more than a false alarm, so the network must be sure, unless WordNet already sees only synonyms.
_SURE, _NOT_RULED_OUT = 0.8, 0.2


def meaning_changes(
    alignment: Alignment, changes: Sequence[Change], *, use_network: bool
) -> tuple[str, ...]:
    """The ways in which the meaning changed. There are none for a rewording."""
    pair = Correspondence(alignment)
    if kinds := changed_fact_kinds(pair):
        return kinds
    reordered = any(change.kind == "moved" for change in changes)
    if not reordered and is_explained(pair, changes, synonyms=False):
        return ()
    same = is_explained(pair, changes, synonyms=True)
    if use_network and (network := _network()):
        old, new = alignment.source, alignment.target
        least = _NOT_RULED_OUT if same and not reordered else _SURE
        ways = Pair(old, new), Pair(new, old)
        same = all(softmax(network(way).logits)[0] > least for way in ways)
    return () if same else ("content",)


@cache
def _network() -> "EntailmentNetwork | None":
    try:
        return shipped_network()
    except ResourceError as error:
        logger.warning("judging by rules alone, which call more rewordings changed: %s", error)
        return None
