"""The link scorer's evidence as features of edits."""

from collections.abc import Iterable, Iterator

import numpy as np

from manli.alignment import LinkKind
from manli.core.candidates import Candidates, Pair
from manli.core.columns import Block, Columns, LinkSums, for_short_edits
from manli.core.resources import Resources
from manli.neural.scorer.inference import LinkScorer

LINK_NAMES = (
    "scorer:sure_logit",
    "scorer:possible_logit",
    "scorer:sure_probability",
    "scorer:possible_probability",
    "scorer:link",
)
GAP_NAMES = ("scorer:gap_best_sure", "scorer:gap_best_possible")

# Past this a logit says no more, and one wrong link must not outweigh everything else.
_LARGEST_LOGIT = 8.0


class LinkFeatures:
    """Scores of the links that an edit makes, and of the best link that a DEL or INS gives up."""

    def __init__(self, scorer: LinkScorer, links: LinkKind = "sure") -> None:
        self._scorer = scorer
        self._channel = int(links == "possible")

    @classmethod
    def from_resources(cls, resources: Resources) -> "LinkFeatures":
        return cls(resources.once(LinkScorer.from_resources), resources.links)

    def link_scores(self, pair: Pair) -> np.ndarray:
        """(source tokens, target tokens) probabilities of the kind of link the model aims for."""
        return pair.once(self._scorer).probabilities[self._channel]

    def __call__(self, candidates: Candidates) -> Iterable[Block]:
        return for_short_edits(self._blocks(candidates), candidates)

    def _blocks(self, candidates: Candidates) -> Iterator[Block]:
        evidence = candidates.pair.once(self._scorer)
        chances = evidence.probabilities
        logits = evidence.logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
        tables = np.concatenate([logits, chances, np.ones_like(logits[:1])])
        yield LinkSums(LINK_NAMES, tables, candidates=candidates)
        best = np.concatenate([chances.max(2, initial=0), chances.max(1, initial=0)], axis=1)
        yield Columns(GAP_NAMES, best, where=np.arange(candidates.gaps))
