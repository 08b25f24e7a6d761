"""spaCy's DocBin. It is one compressed block, so it is read and written whole."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from manli.errors import InputError, LimitError
from manli.formats.rows import RowError, row_error
from manli.labels.docs import doc_sentence, labelled_doc
from manli.labels.sentences import ProjectedOrError, SentenceOrError
from manli.limits import Limits

MAGIC = b"\x78\x9c"
"""How zlib's output starts."""


def read_doc_bin(data: bytes, name: str, limits: Limits) -> Iterator[SentenceOrError]:
    for number, doc in enumerate(_docs(data, name, limits.max_unpacked_bytes), 1):
        place = f"{name}, document {number}"
        try:
            yield doc_sentence(doc, place)
        except InputError as error:
            yield row_error(error, place)


def _docs(data: bytes, name: str, most_bytes: int) -> Iterator[Any]:
    from spacy.tokens import DocBin

    try:
        size = len(zlib.decompressobj().decompress(data, int(most_bytes) + 1))
        if size <= most_bytes:
            yield from DocBin().from_bytes(data).get_docs(_vocab())
    except (zlib.error, ValueError, LookupError, TypeError, AttributeError, AssertionError):
        raise InputError(f"{name} is no DocBin of spaCy's, or is damaged") from None
    if size > most_bytes:
        raise LimitError(
            f"{name} unpacks to more than the limit of {most_bytes:,} bytes; "
            "split it or raise --max-unpacked-bytes"
        )


def _vocab() -> Any:
    """Of no language, since a DocBin does not record one."""
    import spacy

    return spacy.blank("xx").vocab


def write_doc_bin(rows: Iterable[ProjectedOrError], stream: TextIO) -> None:
    from spacy.tokens import Doc, DocBin

    docs, vocab = DocBin(store_user_data=True), _vocab()
    try:
        for row in rows:
            if isinstance(row, RowError):
                docs.add(Doc(vocab, user_data={"error": str(row)}))
            else:
                docs.add(labelled_doc(row))
    finally:
        # When a run stops, the finished documents are kept.
        stream.buffer.write(docs.to_bytes())
