"""From the entities and span groups of a spaCy Doc to another Doc."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from copy import deepcopy
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from manli._util import arguments
from manli.errors import InputError
from manli.formats.rows import RowError
from manli.labels.projecting import DEFAULT_MODEL, project_pairs
from manli.labels.sentences import Label, Placement, Projected, ProjectedOrError, Sentence
from manli.parsing import foreign
from manli.text import Tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from manli.aligner import Aligner

_ENTITIES = "ents"


class ProjectedDoc(NamedTuple):
    doc: "Doc"
    """A new Doc: the target, with the labels that were placed."""
    placements: tuple[Placement, ...]
    """What became of each entity of the source, and then of each span in its groups."""


def project_doc(
    source: "Doc | Span",
    target: "Doc | Span | str | list[str]",
    *,
    aligner: "Aligner | None" = None,
    min_confidence: float = 0.0,
) -> ProjectedDoc:
    """Carry the entities and span groups of `source` to a copy of `target`.

    The `aligner` is by default the model ``multilingual``. A label whose place has less than
    `min_confidence` is left out.
    """
    return next(project_docs([(source, target)], aligner=aligner, min_confidence=min_confidence))


def project_docs(
    pairs: Iterable[tuple[Any, Any]],
    *,
    aligner: "Aligner | None" = None,
    min_confidence: float = 0.0,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Generator[ProjectedDoc, None, None]:
    """`project_doc` for each (source, target), lazily and in order, as `Aligner.align_many` is."""
    from manli.aligner import Aligner

    pairs = arguments.iterable("pairs", pairs, "pairs such as [(source, target)]")
    least = arguments.number("min_confidence", min_confidence, 0, 1)
    chosen = arguments.instance("aligner", aligner or _default_aligner(), Aligner)
    sentences = _pairs(pairs, needs_tags=chosen.model.is_english)
    return _docs(
        project_pairs(sentences, chosen, min_confidence=least, jobs=jobs, scheduler=scheduler)
    )


@cache
def _default_aligner() -> "Aligner":
    from manli.aligner import Aligner

    return Aligner.load(DEFAULT_MODEL)


def _pairs(pairs: Iterable[Any], needs_tags: bool) -> Iterator[tuple[Sentence, Sentence]]:
    for number, pair in enumerate(pairs):
        place = f"pair {number}"
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"{place}: each pair must be (source, target)")
        source, target = pair
        if not foreign.is_doc(source):
            raise arguments.wrong_argument("the source", "a spaCy Doc or Span", source)
        read = partial(doc_sentence, place=place, needs_tags=needs_tags)
        yield read(source), read(target) if foreign.is_doc(target) else Sentence(target, place)


def _docs(rows: Generator[ProjectedOrError, None, None]) -> Generator[ProjectedDoc, None, None]:
    with closing(rows):
        for row in rows:
            if isinstance(row, RowError):
                raise row
            yield ProjectedDoc(labelled_doc(row), row.placements)


def doc_sentence(given: Any, place: str, *, needs_tags: bool = True) -> Sentence:
    doc = given.as_doc() if hasattr(given, "as_doc") else given
    layers = {_ENTITIES: doc.ents} | {_layer(key): group for key, group in doc.spans.items()}
    labels = tuple(
        Label((span.start_char, span.end_char), span.label_, layer, span)
        for layer, spans in layers.items()
        for span in spans
    )
    return Sentence(foreign.from_doc(doc, needs_tags=needs_tags), place, labels, doc)


def labelled_doc(row: Projected) -> "Doc":
    """The target, with what the source says of the whole text and the labels that were placed."""
    from spacy.tokens import SpanGroup

    source, given = row.source.given, row.target.given
    doc = given.copy() if foreign.is_doc(given) else _plain_doc(row.tokens, source.vocab)

    def spans(layer: str) -> list["Span"]:
        return [
            cast(
                "Span",
                doc.char_span(*chars, label.name, label.given.kb_id_, span_id=label.given.id_),
            )
            for chars, label in row.written(layer)
        ]

    # A text that nobody has labelled must not become one that is known to have no entities.
    if source.has_annotation("ENT_IOB"):
        doc.set_ents(spans(_ENTITIES))
    for key, group in source.spans.items():
        doc.spans[key] = SpanGroup(doc, name=key, attrs=group.attrs, spans=spans(_layer(key)))
    doc.cats = source.cats | doc.cats
    for key, value in source.user_data.items():
        if not _is_about_tokens(key):
            doc.user_data.setdefault(key, deepcopy(value))
    return doc


def _layer(key: str) -> str:
    return f"spans.{key}"


def _is_about_tokens(key: object) -> bool:
    """spaCy keeps the extensions of tokens and spans under ("._.", name, start, end, ...)."""
    return isinstance(key, tuple) and len(key) >= 4 and key[0] == "._." and key[2] is not None


def _plain_doc(text: Tokens, vocab: Any) -> "Doc":
    """With exactly the text's characters. spaCy makes a token of all but a single space."""
    from spacy.tokens import Doc

    words: list[str] = []
    spaces: list[bool] = []
    end = 0
    for start, stop in [*text.offsets, (len(text.string), len(text.string))]:
        gap = text.string[end:start]
        if words and gap.startswith(" ") and not spaces[-1]:
            spaces[-1], gap = True, gap[1:]
        pieces = [piece for piece in (gap, text.string[start:stop]) if piece]
        words += pieces
        spaces += [False] * len(pieces)
        end = stop
    return Doc(vocab, words=words, spaces=spaces)
