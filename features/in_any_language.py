"""What the stages ask of a language, answered from the link scorer and the characters alone."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock
from manli.core.geometry import PhrasePair, hull
from manli.core.pair import Pair
from manli.features.linked_groups import linked_groups
from manli.features.spelling import SPELLING_NAMES, spelling_tables
from manli.text import tokens_in

_GAPPED_NAMES = ("gapped: phrase", "gapped: gap size", "gapped: both gapped")


class AnyLanguage:
    def compare_tokens(self, pairs: Sequence[Pair]) -> None:
        for pair in pairs:
            pair.once(spelling_tables)

    def belief(self, pair: Pair, link_scores: np.ndarray | None) -> np.ndarray:
        alike = pair.once(spelling_tables)[SPELLING_NAMES.index("alike")]
        return alike if link_scores is None else link_scores

    def gapped_phrase_pairs(self, pair: Pair) -> Iterable[PhrasePair]:
        return () if pair.link_logits is None else linked_groups(pair.link_probabilities[0])

    def gapped_features(self, candidates: Candidates) -> Iterator[FeatureBlock]:
        if len(where := candidates.gapped):
            facts = np.array(list(map(_gap_facts, candidates.parts_of(where))), np.float32)
            yield Columns(_GAPPED_NAMES, facts.T, where)

    def respelled(self, pair: Pair) -> Sequence[PhrasePair]:
        return ()


def _gap_facts(match: PhrasePair) -> tuple[float, ...]:
    gap = sum(hull(parts)[1] - hull(parts)[0] - len(tokens_in(parts)) for parts in match)
    return 1, np.log(gap) / 2, all(len(parts) > 1 for parts in match)
