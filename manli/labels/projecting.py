"""Taking labelled sentences and their translations through an aligner, lazily and in order."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from manli.alignment import Alignment
from manli.derived.projection import Place, Projector
from manli.errors import ManliError, ModelError, ResourceError, UsageError
from manli.formats.rows import RowError, row_error, string_of
from manli.labels.elisions import cut_elisions
from manli.labels.sentences import (
    Label,
    PairOrError,
    Placement,
    Projected,
    ProjectedOrError,
    Sentence,
    Status,
)
from manli.text import Tokens

if TYPE_CHECKING:
    from manli.aligner import Aligner

DEFAULT_MODEL = "multilingual"
DOUBTFUL_BELOW = 0.8


def project_pairs(
    pairs: Iterable[PairOrError],
    aligner: "Aligner",
    *,
    min_confidence: float = 0.0,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Generator[ProjectedOrError, None, None]:
    """A pair that cannot be read or aligned yields its error in its place."""
    waiting: deque[PairOrError] = deque()

    def texts() -> Iterator[tuple[Any, Any]]:
        for pair in pairs:
            waiting.append(pair)
            if isinstance(pair, RowError):
                yield "", ""
            else:
                # Where there is no label, only the target's tokens are needed.
                yield pair[0].text if pair[0].labels else "", pair[1].text

    with closing(aligner.try_align_many(texts(), jobs=jobs, scheduler=scheduler)) as outcomes:
        for number, outcome in enumerate(outcomes, 1):
            pair = waiting.popleft()
            if isinstance(outcome, ModelError | ResourceError | UsageError):
                raise outcome
            if isinstance(pair, RowError):
                pair.id = str(number)
                yield pair
            elif isinstance(outcome, ManliError):
                yield row_error(outcome, pair[0].place, str(number))
            else:
                yield _projected(*pair, outcome, min_confidence)


def _projected(
    source: Sentence, target: Sentence, alignment: Alignment, min_confidence: float
) -> Projected:
    string = string_of(source.text)
    tokens: Tokens = alignment.target
    origins = list(range(len(tokens)))
    if isinstance(target.text, str):
        tokens, origins = cut_elisions(tokens, string)
    places: dict[int, Place | None] = {}
    if source.labels:
        projector = _projector(alignment, tokens, origins)
        for layer in {label.layer for label in source.labels}:
            spans = {k: each.chars for k, each in enumerate(source.labels) if each.layer == layer}
            places.update(zip(spans, projector.places([*spans.values()], chars=True), strict=True))
    placements = tuple(
        _placement(label, places[k], string, tokens, min_confidence)
        for k, label in enumerate(source.labels)
    )
    return Projected(source, target, tokens, placements)


def _projector(alignment: Alignment, tokens: Tokens, origins: list[int]) -> Projector:
    """To `tokens`, each of which has the links of the target's token that it comes from."""
    links = [
        (i, piece)
        for i, j in alignment.links
        for piece in range(bisect_left(origins, j), bisect_right(origins, j))
    ]
    scores = alignment.link_scores
    return Projector(
        alignment.source, tokens, links, None if scores is None else scores[:, origins]
    )


def _placement(
    label: Label, place: Place | None, source: str, target: Tokens, min_confidence: float
) -> Placement:
    words = source[slice(*label.chars)]
    if place is None:
        return Placement(label.name, label.layer, "unplaced", words, label.chars)
    status: Status = "doubtful" if place.confidence < DOUBTFUL_BELOW else "placed"
    return Placement(
        label.name,
        label.layer,
        "withheld" if place.confidence < min_confidence else status,
        words,
        label.chars,
        target.phrase(place.tokens),
        target.chars(place.tokens),
        place.confidence,
    )
