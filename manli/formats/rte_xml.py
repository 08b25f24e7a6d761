"""The XML of the PASCAL RTE challenges: ``<pair><t>...</t><h>...</h></pair>``."""

import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain

from manli.errors import InputError, LimitError
from manli.formats.columns import find_columns, names_texts
from manli.formats.encodings import UNDECODED
from manli.formats.fields import record_of
from manli.formats.opening import InputFile
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, attempt, row_error

_INDENT = re.compile(r"\A[ \t]*\n\s*|(?<![ \t\n])[ \t]*\n\s*\Z")


def read_xml(file: InputFile) -> Iterator[RecordOrError]:
    pairs, chunks = _PairGatherer(file), file.chunks()
    for chunk in chain(filter(None, chain([next(chunks).lstrip()], chunks)), [""]):
        try:
            pairs.feed(chunk)
        finally:
            # The pairs before a fault come out before its error does.
            yield from pairs.done
            pairs.done.clear()
    if pairs.other_elements > 1 and not pairs.count:
        raise InputError(f"{file.name}: no <pair> elements, as the RTE challenges' XML has")


class _PairGatherer:
    """The target of defusedxml's parser, which calls `start`, `data` and `end`."""

    def __init__(self, file: InputFile) -> None:
        from defusedxml.ElementTree import DefusedXMLParser

        self.file = file
        self.count = self.other_elements = 0
        self.done: list[RecordOrError] = []
        self._fields: list[tuple[str, list[str]]] = []
        self._depth = self._size = self._since_event = 0
        self._pair_depth: int | None = None
        self._place = ""
        self._blank_lines = file.head.count("\n", 0, len(file.head) - len(file.head.lstrip()))
        self._parser = DefusedXMLParser(target=self, encoding="utf-8")
        self._expat = self._parser.parser
        # No DTD is loaded, so HTML's entities stand in for those that it would declare.
        self._expat.UseForeignDTD(True)
        self._parser.entity.update((name.rstrip(";"), text) for name, text in html5.items())

    def feed(self, chunk: str) -> None:
        """An empty chunk is the end."""
        from defusedxml import EntitiesForbidden
        from defusedxml.ElementTree import ParseError

        if self._since_event > self.file.options.limits.max_record_bytes:
            raise LimitError(f"{self._here()}: {self.file.size_error()}")
        data = chunk.encode(errors="surrogateescape")
        self._since_event += len(data)
        try:
            self._parser.feed(data) if data else self._parser.close()
        except EntitiesForbidden as error:
            cause = f"the XML declares the entity {error.name!r}; none is expanded"
            raise InputError(f"{self._here()}: {cause}") from None
        except ParseError as error:
            cause = str(error).rpartition(": line")[0] if data else "it ends too soon"
            if "invalid token" in cause:
                cause = "an invalid character; write & as &amp; and < as &lt;"
                cause += ", or give --encoding" if UNDECODED.search(chunk) else ""
            place = self.file.place(error.position[0] + self._blank_lines)
            raise InputError(f"{place}: not well-formed XML: {cause}") from None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._since_event = 0
        if self._depth > (limit := self.file.options.limits.max_nesting):
            raise LimitError(f"{self._here()}: nested past {limit} levels; raise --max-nesting")
        name = tag.rpartition("}")[2]
        if name.lower() == "pair":
            if self._pair_depth is not None:
                raise InputError(f"{self._here()}: a <pair> starts inside another")
            self._pair_depth, self._place, self._size = self._depth, self._here(), 0
            self._fields = [(key, [value]) for key, value in attributes.items()]
        elif self._pair_depth is None:
            self.other_elements += 1
        elif self._depth == self._pair_depth + 1 and self._fits(name):
            self._fields.append((name, []))
        elif name.lower() == "br":
            self.data("\n")

    def data(self, text: str) -> None:
        self._since_event = 0
        if self._pair_depth is not None and self._depth > self._pair_depth and self._fits(text):
            self._fields[-1][1].append(text)

    def end(self, tag: str) -> None:
        if self._depth == self._pair_depth:
            self._pair_depth = None
            self.count += 1
            too_large = row_error(self.file.size_error(), self._place)
            self.done.append(attempt(self._place, self._record) if self._fits("") else too_large)
        self._depth -= 1

    def _here(self) -> str:
        return self.file.place(self._expat.CurrentLineNumber + self._blank_lines)

    def _fits(self, text: str) -> bool:
        self._size += len(text.encode())
        return self._size <= self.file.options.limits.max_record_bytes

    def _record(self) -> Record:
        # RTE 1 calls its label "value".
        has_label = any(name.lower() in ("entailment", "label") for name, _ in self._fields)
        rename = not has_label and self.file.options.label_column is None
        names = ["label" if rename and n.lower() == "value" else n for n, _ in self._fields]
        if self.file.options.source_column is None and not names_texts(names, self.file.options):
            raise InputError("a <pair> needs a <t> and an <h>")
        values = [_INDENT.sub("", "".join(pieces)) for _, pieces in self._fields]
        return record_of(values, find_columns(names, self.file.options), self.file.options)
