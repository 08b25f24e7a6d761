"""The link scorer's evidence as features of edits."""

from collections.abc import Iterable, Iterator

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock, LinkSums, for_short_edits
from manli.errors import ModelError

LINK_NAMES = (
    "scorer:sure_logit",
    "scorer:possible_logit",
    "scorer:sure_probability",
    "scorer:possible_probability",
    "scorer:link",
)
INDEL_NAMES = ("scorer:gap_best_sure", "scorer:gap_best_possible")

# Past this a logit says no more, and one wrong link must not outweigh everything else.
_LARGEST_LOGIT = 8.0


def link_features(candidates: Candidates) -> Iterable[FeatureBlock]:
    """Scores of the links that an edit makes, and of the best link that a DEL or INS gives up."""
    return for_short_edits(_blocks(candidates), candidates)


def _blocks(candidates: Candidates) -> Iterator[FeatureBlock]:
    pair = candidates.pair
    if pair.link_logits is None:
        raise ModelError("the feature 'links' needs a link scorer; start from precise or broad")
    chances = pair.link_probabilities
    logits = pair.link_logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
    tables = np.concatenate([logits, chances, np.ones_like(logits[:1])])
    yield LinkSums(LINK_NAMES, tables, candidates=candidates)
    best = np.concatenate([chances.max(2, initial=0), chances.max(1, initial=0)], axis=1)
    yield Columns(INDEL_NAMES, best, where=np.arange(candidates.indels))
