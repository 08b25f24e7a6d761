"""What the networks learn from: pairs with whichever labels their corpus has, in batches."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from manli.alignment import Link
from manli.core.candidates import Pair
from manli.features.tables import token_tables
from manli.neural.encoder import Encoder
from manli.neural.scorer.window_arrays import EncodedText, ScorerInputs, window_inputs
from manli.neural.scorer.windows import Window, windows
from manli.text import Text

Annotations = Sequence[Collection[Link]]
"""One set of links for each annotator. None at all means that the kind was not labelled."""
RelatedPhrases = tuple[Sequence[int], Sequence[int], str]
"""Source tokens, target tokens, and what the second are to the first."""

_REVERSED = {"more_general": "more_specific", "more_specific": "more_general"}
_BATCH_WORDS = 460
_MOST_IN_BATCH = 20


@dataclass(frozen=True)
class Lesson:
    source: Text
    target: Text
    links: np.ndarray | None = None
    """(conventions, source tokens, target tokens) from 0 to 1, and NaN where not labelled."""
    verdict: np.ndarray | None = None
    """A probability for each verdict. With NaN in the last two, either of them is right."""
    unsupported: np.ndarray | None = None
    """(target tokens,) from 0 to 1."""
    relations: Sequence[RelatedPhrases] = ()
    window: Window | None = None
    """The part of a long pair that the network reads, and that `links` covers."""

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self._ranges)

    @property
    def _ranges(self) -> Window:
        return self.window or ((0, len(self.source)), (0, len(self.target)))

    def in_windows(self, encoder: Encoder) -> list["Lesson"]:
        """A pair with links alone, cut as the scorer will read it."""
        assert self.links is not None
        rows, columns = (EncodedText.of(text, encoder).sizes for text in (self.source, self.target))
        return [
            replace(self, links=self.links[:, slice(*down), slice(*across)], window=(down, across))
            for down, across in windows(rows, columns)
        ]

    def swapped(self) -> "Lesson":
        """Without the labels that hold in one direction only."""
        return Lesson(
            self.target,
            self.source,
            None if self.links is None else self.links.transpose(0, 2, 1),
            relations=[(b, a, _REVERSED.get(name, name)) for a, b, name in self.relations],
        )

    def capitalised(self) -> "Lesson":
        """For corpora in lower case, so that case does not tell their guidelines apart."""
        return replace(self, source=_capitalised(self.source), target=_capitalised(self.target))

    def inputs(self, encoder: Encoder) -> ScorerInputs:
        sides = EncodedText.of(self.source, encoder), EncodedText.of(self.target, encoder)
        tables = token_tables(Pair(self.source, self.target))
        return window_inputs(encoder, *sides, tables, *self._ranges)


def _capitalised(text: Text) -> Text:
    tokens = tuple(
        token[:1].upper() + token[1:] if number == 0 or kind == "PROPN" else token
        for number, (token, kind) in enumerate(zip(text.tokens, text.classes, strict=True))
    )
    return replace(text, tokens=tokens)


def link_labels(shape: tuple[int, int], sure: Annotations, possible: Annotations) -> np.ndarray:
    """Soft labels that lean to the majority, which is what gold files hold."""
    labels = np.full((2, *shape), np.nan, dtype=np.float32)
    for channel, annotations in zip(labels, (sure, possible), strict=True):
        if annotations:
            share = np.zeros(shape)
            for links in annotations:
                for link in links:
                    share[link] += 1 / len(annotations)
            channel[:] = share**2 / (share**2 + (1 - share) ** 2)
    return labels


def batches(lessons: Sequence[Lesson], encoder: Encoder, rng: random.Random) -> list[list[Lesson]]:
    """Shuffled batches of similar lengths, so that little time goes on padding."""

    def length(lesson: Lesson) -> int:
        return sum(map(len, encoder.subwords(lesson.source.tokens + lesson.target.tokens)))

    found: list[list[Lesson]] = []
    for has_links in (True, False):
        kind = [lesson for lesson in lessons if (lesson.links is not None) == has_links]
        kind.sort(key=lambda lesson: length(lesson) + rng.random())
        while kind:
            size = min(_MOST_IN_BATCH, max(4, _BATCH_WORDS // kind[-1].size))
            found.append(kind[-size:])
            del kind[-size:]
    return rng.sample(found, len(found))
