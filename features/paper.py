"""The `paper` feature set, after MacCartney, Galley and Manning (2008), for comparison.

It has no distributional similarity, since their thesaurus is not at hand.
"""

from collections.abc import Iterator

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock
from manli.features.lexical import phrase_matches
from manli.features.phrases import Phrases, equal_phrases
from manli.features.tables import TABLE_NAMES, token_tables

_WORD_TABLES = ("spelling", "synonym", "hypernym", "hyponym", "antonym", "derivation", "similarity")
_WORD_NAMES = tuple(f"SUB {name}" for name in _WORD_TABLES)
_BOX_NAMES = (
    "EQ", "SUB", "EQ size", "SUB size", "not constituents", "best similarity",
    "distortion", "left neighbours", "right neighbours",
)  # fmt: skip


def paper_features(candidates: Candidates) -> Iterator[FeatureBlock]:
    pair, indels = candidates.pair, candidates.indels
    n, m = pair.shape
    deleted = np.arange(indels) < n
    yield Columns(("DEL", "INS"), np.array([deleted, ~deleted], dtype=float), np.arange(indels))
    if not n * m:
        return
    tables = dict(zip(TABLE_NAMES, pair.once(token_tables), strict=True))
    same_lemma = tables["same_lemma"] > 0
    words = np.array([tables[name] * ~same_lemma for name in _WORD_TABLES]).reshape(-1, n * m)
    yield Columns(_WORD_NAMES, words, candidates.singles)

    equal, similarity = np.zeros((2, len(candidates) + 1))  # The last place takes absent boxes.
    equal[candidates.singles] = same_lemma.ravel()
    equal[candidates.find(equal_phrases(same_lemma, candidates.max_phrase))] = 1
    similarity[candidates.singles] = (tables["match"] * ~same_lemma).ravel()
    if multiwords := pair.once(phrase_matches)["multiword"]:
        similarity[candidates.find(np.array(list(multiwords)))] = list(multiwords.values())
    phrases = Phrases(candidates)
    loose = (~phrases.constituent & (phrases.sizes > 1)).astype(float)
    sizes = candidates.phrase_sums(*phrases.sides(phrases.sizes))[indels:]
    equal = equal[indels:-1]
    values = [
        equal,
        1 - equal,
        equal * (sizes / 2 - 1),
        (1 - equal) * (sizes / 2 - 1),
        candidates.phrase_sums(*phrases.sides(loose))[indels:],
        similarity[indels:-1],
        candidates.pairwise(tables["distortion"], *phrases.places(phrases.starts)),
        candidates.pairwise(tables["left"], *phrases.places(phrases.starts)),
        candidates.pairwise(tables["right"], *phrases.places(phrases.ends - 1)),
    ]
    yield Columns(_BOX_NAMES, np.array(values, np.float32), np.arange(indels, len(candidates)))
