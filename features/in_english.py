"""What the stages ask of a language, answered from English parses, WordNet and word lists."""

from collections.abc import Iterable, Sequence

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import FeatureBlock
from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.features.dates import equal_dates
from manli.features.gap_proposals import gapped_phrase_pairs
from manli.features.gapped import gapped_features
from manli.features.lexical import lexical_tables, phrase_matches
from manli.features.spelled_numbers import equal_numbers
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.words import pair_words


class English:
    def compare_tokens(self, pairs: Sequence[Pair]) -> None:
        for compute in (pair_words, phrase_matches, lexical_tables, token_tables):
            for pair in pairs:
                if all(pair.shape):
                    pair.once(compute)

    def belief(self, pair: Pair, link_scores: np.ndarray | None) -> np.ndarray:
        belief = pair.once(token_tables)[TABLE_NAMES.index("belief")].copy()
        if link_scores is not None:
            np.maximum(belief, link_scores, out=belief)
        for matches in pair.once(phrase_matches).values():
            for (top, _, left, _), strength in matches.items():
                belief[top, left] = max(belief[top, left], strength / 2)
        return belief

    def gapped_phrase_pairs(self, pair: Pair) -> Iterable[PhrasePair]:
        return pair.once(gapped_phrase_pairs)

    def gapped_features(self, candidates: Candidates) -> Iterable[FeatureBlock]:
        return gapped_features(candidates)

    def respelled(self, pair: Pair) -> Sequence[PhrasePair]:
        return [*equal_dates(pair), *equal_numbers(pair)]
