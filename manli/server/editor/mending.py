"""Solving a pair again after a correction, and taking from the new answer what helps.

The decoder gives each token one edit, and people's links often have other shapes. So its whole
answer would break about as many links as it mends: `benchmarks/corrections.py` counts that.
"""

from collections.abc import Iterable
from dataclasses import replace

from manli.alignment import Edit, Link
from manli.formats.records import Record
from manli.pipeline.open_pair import OpenPair
from manli.server.editor.drafts import Choice, Draft
from manli.text import tokens_in

_LIKELY = 0.5


def first_draft(pair: OpenPair, record: Record) -> Draft:
    """The record's own links, if it has any. Where they are all the model's, they count as that."""
    found = solved_afresh(pair, Draft())
    if record.sure is None or (record.sure == found.sure and not record.possible):
        return found
    return Draft(record.sure, record.possible, given=record.links("possible"))


def solved_afresh(pair: OpenPair, draft: Draft) -> Draft:
    """The user's choices, and for the rest the decoder's whole answer."""
    possible = draft.possible & draft.chosen
    sure = (_links(solve(pair, draft)) | draft.chosen) - possible
    return replace(draft, sure=sure, possible=possible, given=frozenset(), accepted=False)


def corrected(pair: OpenPair, draft: Draft, choice: Choice) -> Draft:
    """The draft after the choice, and after what the decoder makes of it."""
    chosen = draft.after(choice)
    before, matches = _links(solve(pair, draft)), solve(pair, chosen)
    dropped = (before - _links(matches)) & chosen.sure - chosen.chosen - chosen.given
    if choice.kind != "unlink":
        new = choice.links | _links(matches) - before
        dropped = frozenset(link for link in dropped if _went_to_a_copy(pair, link, new))
    sure = chosen.sure - dropped
    lost, only_adds = draft.sure - sure, choice.kind == "sure" and not choice.only
    for match in matches:
        is_news = not before.issuperset(match.links) or bool(_touching(match, lost))
        # Where the user took a link away, the runner-up is mostly wrong too.
        is_likely = only_adds or match.type == "EQ" or _is_confident(match)
        if is_news and is_likely and _touching(match, sure).issubset(match.links):
            sure |= set(match.links) - chosen.possible
    return replace(chosen, sure=sure)


def solve(pair: OpenPair, draft: Draft) -> list[Edit]:
    """A possible link is no demand, since it often lies beside a sure one of the same word."""
    return pair.matches(draft.chosen & draft.sure, draft.barred(pair.texts.shape))


def _links(matches: Iterable[Edit]) -> frozenset[Link]:
    return frozenset(link for match in matches for link in match.links)


def _touching(match: Edit, links: Iterable[Link]) -> set[Link]:
    sources, targets = set(tokens_in(match.source_parts)), set(tokens_in(match.target_parts))
    return {(i, j) for i, j in links if i in sources or j in targets}


def _is_confident(match: Edit) -> bool:
    return match.confidence is not None and match.confidence >= _LIKELY


def _went_to_a_copy(pair: OpenPair, link: Link, new: Iterable[Link]) -> bool:
    """Whether one of its words is now linked with another copy of the other."""
    source, target = pair.texts.source.lemmas, pair.texts.target.lemmas
    words = source[link[0]], target[link[1]]
    return any((i == link[0] or j == link[1]) and (source[i], target[j]) == words for i, j in new)
