"""Tokens of white space, which a spaCy Doc has and which no link scorer has learnt from.

They keep their places, so that an index means the caller's token. A scorer reads the texts
without them, and a blank is then linked only where the tokens on both its sides are.
"""

import numpy as np

from manli.core.pair import Pair
from manli.text import ROOT, Text

_NEVER, _SURELY = -8.0, 4.0


def without_blanks(pair: Pair) -> Pair:
    """The pair itself, if it has none."""
    if not any(map(str.isspace, pair.source.tokens + pair.target.tokens)):
        return pair
    return Pair(_visible(pair.source), _visible(pair.target))


def with_blanks(logits: np.ndarray, pair: Pair) -> np.ndarray:
    """The logits for `without_blanks(pair)`, spread over all the tokens of the pair."""
    if logits.shape[1:] == pair.shape:
        return logits
    padded = np.pad(logits, ((0, 0), (1, 1), (1, 1)), constant_values=_NEVER)
    padded[:, 0, 0] = padded[:, -1, -1] = _SURELY
    rows, columns = (
        np.array([*map(str.isspace, t.tokens)], bool) for t in (pair.source, pair.target)
    )
    before = padded[:, (~rows).cumsum()][:, :, (~columns).cumsum()]
    after = padded[:, (~rows).cumsum() + rows][:, :, (~columns).cumsum() + columns]
    return np.minimum(before, after)


def _visible(text: Text) -> Text:
    kept = [token for token, word in enumerate(text.tokens) if not word.isspace()]
    places = {token: place for place, token in enumerate(kept)}
    heads = (
        next((places[k] for k in text.ancestors(token) if k in places), ROOT) for token in kept
    )
    columns = {
        name: tuple(getattr(text, name)[token] for token in kept)
        for name in ("tokens", "offsets", "lemmas", "tags", "classes", "relations")
    }
    return Text(text.string, heads=tuple(heads), english=text.english, brackets=(), **columns)
